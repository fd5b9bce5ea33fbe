"""The verdicts that say that a conversation fell short."""

from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, func, select

from pipeline.model.filters import Filters
from pipeline.model.metric import Metric
from pipeline.model.series import Series
from pipeline.warehouse.queries.observations import is_series
from pipeline.warehouse.queries.scope import has_text, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import rating_facts

_r = rating_facts.c


def shortfall_totals(warehouse: Warehouse, metric: Metric, filters: Filters) -> dict[str, Any]:
    """Their number, `n`, and the `conversations` of all traffic that they stand for."""
    sums = func.count().label("n"), func.coalesce(func.sum(_r.weight), 0).label("conversations")
    return warehouse.fetch(select(*sums).where(*_falls_short(metric, filters))).row(0, named=True)


def sample_of_shortfalls(
    warehouse: Warehouse, metric: Metric, filters: Filters, limit: int
) -> pl.DataFrame:
    query = select(*_r["conversation_id", "judge_version", "weight"])
    query = query.where(has_text(_r.conversation_id, filters))
    by_hash = func.md5(_r.conversation_id)
    return warehouse.fetch(
        query.where(*_falls_short(metric, filters)).order_by(by_hash).limit(limit)
    )


def _falls_short(metric: Metric, filters: Filters) -> list[ColumnElement[bool]]:
    is_judged = is_series(Series(metric.name, "judge"))
    return [is_judged, _r.value.in_(metric.shortfalls), *within(rating_facts, filters)]
