"""Counts of conversations."""

from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, func, select

from pipeline.model.filters import Filters
from pipeline.warehouse.queries.scope import dimension, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts

_c = conversation_facts.c


def conversation_count(warehouse: Warehouse, filters: Filters) -> int:
    query = select(func.count()).select_from(conversation_facts)
    return int(warehouse.fetch(query.where(*within(conversation_facts, filters))).item())


def span(warehouse: Warehouse, filters: Filters) -> tuple[date, date] | None:
    """The first and last day that have conversations."""
    days = counts_by(warehouse, filters, "day")["day"].sort()
    return (days[0], days[-1]) if len(days) else None


def totals(warehouse: Warehouse, filters: Filters) -> dict[str, Any]:
    figures: dict[str, ColumnElement[Any]] = {
        "conversations": func.count(),
        "flagged": func.count().filter(_c.flagged),
        "undated": func.count() - func.count(_c.started_at),
        "judge_due": func.count(_c.judge_due),
        "first_day": func.min(_c.day),
        "last_day": func.max(_c.day),
        "tool_calls_mean": func.avg(_c.tool_calls),
        "duration_seconds_mean": func.avg(_c.duration_seconds),
        "user_message_chars": func.sum(_c.user_chars) / func.nullif(func.sum(_c.user_messages), 0),
        "assistant_message_chars": func.sum(_c.assistant_chars)
        / func.nullif(func.sum(_c.assistant_messages), 0),
    }
    query = select(*(figure.label(name) for name, figure in figures.items()))
    return warehouse.fetch(query.where(*within(conversation_facts, filters))).row(0, named=True)


def counts_by(warehouse: Warehouse, filters: Filters, *names: str) -> pl.DataFrame:
    """The number of conversations, `n`, for each combination of these facts, largest first."""
    keys = [dimension(conversation_facts, name) for name in names]
    return warehouse.fetch(
        select(*keys, func.count().label("n"))
        .where(*within(conversation_facts, filters))
        .group_by(*keys)
        .order_by(func.count().desc(), *keys)
    )


def facts_of(warehouse: Warehouse, id_: str) -> dict[str, Any] | None:
    found = warehouse.fetch(select(conversation_facts).where(_c.id == id_))
    return found.row(0, named=True) if found.height else None
