"""Filters as SQL."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, FromClause, func, literal_column, select

from pipeline.model.filters import Filters
from pipeline.warehouse.tables import HAS_TEXT, conversation_facts

NOT_GIVEN = "(not given)"


def dimension(table: FromClause, name: str, picked: Sequence[str] = ()) -> ColumnElement[Any]:
    """Conversations without an agent or a model form a group too, which can be picked.

    If only others are `picked`, the bare column serves, and is faster.
    """
    if name in ("agent", "model") and (not picked or NOT_GIVEN in picked):
        # Not a parameter: the engine must see the same expression in SELECT and in GROUP BY.
        return func.coalesce(table.c[name], literal_column(f"'{NOT_GIVEN}'")).label(name)
    return table.c[name]


def has_text(id_: ColumnElement[str], filters: Filters | None = None) -> ColumnElement[bool]:
    """For the tables other than `conversation_facts`. The filters only spare the engine work."""
    expired = ~HAS_TEXT, *within(conversation_facts, filters or Filters())
    return id_.not_in(select(conversation_facts.c.id).where(*expired).correlate(None))


def within(table: FromClause, filters: Filters) -> list[ColumnElement[bool]]:
    picks = {"agent": filters.agents, "model": filters.models, "intent": filters.intents}
    conditions: list[ColumnElement[bool]] = [
        dimension(table, name, values).in_(values) for name, values in picks.items() if values
    ]
    if filters.first_day:
        conditions.append(table.c.day >= filters.first_day)
    if filters.last_day:
        conditions.append(table.c.day <= filters.last_day)
    return conditions
