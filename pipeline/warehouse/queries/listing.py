"""The conversations that meet some conditions, in an order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Select, column, false, func, select

from pipeline.model.condition import Condition
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.conditions import meets, scores_of
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts

_c = conversation_facts.c
_SHOWN = _c[
    "id", "started_at", "day", "agent", "model", "intent", "turns", "opening", "flag_reasons"
]
_NEWEST = _c.day.desc(), _c.started_at.desc().nulls_last(), _c.id
_ORDERS: dict[str, Sequence[ColumnElement[Any]]] = {
    "flagged": (_c.severity.desc(), *_NEWEST),
    "newest": _NEWEST,
    "oldest": (_c.day, _c.started_at.asc().nulls_last(), _c.id),
    "longest": (_c.turns.desc(), *_NEWEST),
}
ORDERS, SCORE_ORDERS = tuple(_ORDERS), ("lowest", "highest")


@dataclass(frozen=True)
class Selection:
    filters: Filters
    conditions: tuple[Condition, ...] = ()
    order: str = ORDERS[0]
    without: frozenset[str] = frozenset()
    among: tuple[str, ...] | None = None
    days: frozenset[date] = frozenset()  # theirs, if known: it spares the engine work

    @property
    def scored(self) -> Condition | None:
        """The condition whose scores can order the list."""
        return next((one for one in self.conditions if one.has_scores), None)


def count_selected(warehouse: Warehouse, selection: Selection) -> tuple[int, int]:
    """How many there are, and how many of them are flagged."""
    counts = select(func.count().label("n"), func.count().filter(_c.flagged).label("flagged"))
    found, flagged = warehouse.fetch(counts.where(*_where(selection))).row(0)
    return found, flagged


def selected_flags(warehouse: Warehouse, selection: Selection) -> pl.DataFrame:
    """Every `id`, in no order, and whether it is `flagged`."""
    return warehouse.fetch(select(_c.id, _c.flagged).where(*_where(selection)))


def first_ids(warehouse: Warehouse, selection: Selection, size: int) -> pl.DataFrame:
    return warehouse.fetch(_ordered(select(_c.id, _c.day), selection).limit(size))


def selected_rows(
    warehouse: Warehouse, selection: Selection, start: int, size: int, metrics: Sequence[str] = ()
) -> pl.DataFrame:
    """With the judge's value of each of the metrics, and the `list_score` that orders them."""
    verdicts: list[Any] = [column(name) for name in metrics]
    query = _ordered(select(*_SHOWN, *verdicts), selection, with_score=True)
    return warehouse.fetch(query.limit(size).offset(start))


def _ordered(query: Select[Any], selection: Selection, with_score: bool = False) -> Select[Any]:
    scored = selection.scored
    if selection.order not in SCORE_ORDERS or scored is None:
        order = _ORDERS.get(selection.order, _ORDERS["flagged"])
        return query.where(*_where(selection)).order_by(*order)
    source, score = scores_of(scored, selection.filters)
    if source is not conversation_facts:  # the join leaves only those that meet it
        others = tuple(one for one in selection.conditions if one != scored)
        selection = replace(selection, conditions=others)
    query = query.where(*_where(selection))
    first = score.asc() if selection.order == "lowest" else score.desc()
    query = query.add_columns(score.label("list_score")) if with_score else query
    return query.select_from(source).order_by(first.nulls_last(), *_ORDERS["flagged"])


def _where(selection: Selection) -> list[ColumnElement[bool]]:
    where = within(conversation_facts, selection.filters)
    where += [meets(condition, selection.filters) for condition in selection.conditions]
    if selection.without:
        where.append(_c.id.not_in(sorted(selection.without)))
    if selection.among is not None:
        where.append(_c.id.in_(selection.among) if selection.among else false())
    if selection.days:
        where.append(_c.day.in_(sorted(selection.days)))
    return where
