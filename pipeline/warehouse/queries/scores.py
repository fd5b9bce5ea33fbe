"""Sums behind means, trends, distributions and coverage."""

from collections.abc import Sequence
from typing import Literal

import polars as pl
from sqlalchemy import Date, case, cast, func, literal_column, select

from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.warehouse.queries.observations import (
    is_of_random,
    is_series,
    observations,
)
from pipeline.warehouse.queries.scope import dimension, within
from pipeline.warehouse.queries.users import Users
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import rating_facts

Grain = Literal["day", "week", "month"]

_r = rating_facts.c


def series_present(
    warehouse: Warehouse, series: Sequence[Series], filters: Filters
) -> set[tuple[str, str]]:
    """The keys of the rated series that have a score within the filters."""
    # Said apart, the sources let the engine skip the local judge's many rows unread.
    sources = _r.source.in_(sorted({one.source for one in series}))
    counted = sources, _r.weight > 0, _r.score.is_not(None), *within(rating_facts, filters)
    keys = _r["metric", "source", "is_random"]
    found = warehouse.fetch(select(*keys).distinct().where(*counted)).rows()
    return {
        one.key
        for one in series
        if (*one.key, True) in found or ((*one.key, False) in found and not is_of_random(one))
    }


def mean_sums(
    warehouse: Warehouse,
    series: Sequence[Series],
    filters: Filters,
    grain: Grain | None = None,
    by: str | None = None,
    worth: Sequence[float] = (),
) -> pl.DataFrame:
    """By `series`, `judge_order`, `by` and, with a grain, `period`. Each user is one cluster.

    With `worth`, the scores 0, 1, 2… count as these numbers instead.
    """
    rows, users = observations(series, filters), Users.within(warehouse, filters)
    o = rows.c
    score = case(dict(enumerate(map(float, worth))), value=o.score) if worth else o.score
    keys = [o.series, o.judge_order, *([dimension(rows, by)] if by else [])]
    if grain:
        keys.append(
            cast(func.date_trunc(literal_column(f"'{grain}'"), o.day), Date).label("period")
        )
    totals = select(
        *keys,
        func.sum(o.one).label("n"),
        func.sum(o.weight * score).label("u"),
        func.sum(o.weight).label("v"),
    )
    return users.sums(warehouse, totals, o.user_key)


def daily_sums(warehouse: Warehouse, series: Series, filters: Filters) -> pl.DataFrame:
    """`n`, `u` and `v` by judge, day, agent and model."""
    o = (rows := observations([series], filters)).c
    keys = [dimension(rows, name) for name in ("day", "agent", "model", "judge_order")]
    sums = {"n": o.one, "u": o.weight * o.score, "v": o.weight}
    query = select(*keys, *(func.sum(term).label(name) for name, term in sums.items()))
    return warehouse.fetch(query.group_by(*keys))


def distribution(
    warehouse: Warehouse, series: Series, filters: Filters, by: str | None = None
) -> pl.DataFrame:
    """For each `value` and its `score`: `n`, and the sums of weights, `v`, and of their squares."""
    weight, keys = _r.weight, [_r.value, _r.score, *([_r[by]] if by else [])]
    sums = (
        func.count().label("n"),
        func.sum(weight).label("v"),
        func.sum(weight * weight).label("vv"),
    )
    return warehouse.fetch(
        select(*keys, *sums)
        .where(is_series(series), _r.status == "scored", *within(rating_facts, filters))
        .group_by(*keys)
        .order_by(_r.score, _r.value)
    )


def cell_counts(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """The primary judge's cells by `metric`, `status` and `value`, with their weight, `v`."""
    keys = _r["metric", "status", "value"]
    counts = func.count().label("n"), func.count().filter(_r.weight > 0).label("in_sample")
    return warehouse.fetch(
        select(*keys, *counts, func.sum(_r.weight).label("v"))
        .where(_r.source == "judge", _r.is_primary, *within(rating_facts, filters))
        .group_by(*keys)
    )


def judge_versions(warehouse: Warehouse) -> pl.DataFrame:
    """Each judge that feeds a metric's trend: `judge_order`, `rater` and its `first_day`."""
    keys = _r["metric", "judge_order", "rater"]
    return warehouse.fetch(
        select(*keys, func.min(_r.day).label("first_day"))
        .where(_r.source == "judge", _r.weight > 0)
        .group_by(*keys)
        .order_by(_r.judge_order)
    )


def judge_steps(warehouse: Warehouse) -> pl.DataFrame:
    """The paired differences between each two judges that scored the same conversations."""
    # Of two verdicts, one is not the primary. Few days have such, which spares a large join.
    days = select(_r.day).distinct().where(_r.source == "judge", ~_r.is_primary)
    verdicts = select(*_r["conversation_id", "metric", "judge_order", "score"]).where(
        _r.source == "judge", _r.day.in_(sorted(warehouse.fetch(days)["day"]))
    )
    later, earlier = verdicts.subquery().c, verdicts.subquery().c
    step = later.score - earlier.score
    keys = later.metric, later.judge_order, earlier.judge_order.label("earlier_order")
    stats = func.avg(step).label("mean"), func.var_samp(step).label("variance")
    return warehouse.fetch(
        select(*keys, func.count(step).label("n"), *stats)
        .where(
            later.conversation_id == earlier.conversation_id,
            later.metric == earlier.metric,
            later.judge_order > earlier.judge_order,
        )
        .group_by(*keys)
    )
