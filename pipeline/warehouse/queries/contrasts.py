"""Sums behind the difference between two sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, FromClause, Integer, Select, and_, cast, func, select

from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.warehouse.queries.observations import observations, ratio_sums
from pipeline.warehouse.queries.scope import dimension, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, tag_facts

BUILT_IN_SIDES = ("model", "agent", "intent")

_c, _t = conversation_facts.c, tag_facts.c


@dataclass(frozen=True)
class Sides:
    by: str  # a built-in dimension, or a tag's name
    a: str
    b: str


def side_values(warehouse: Warehouse, by: str, filters: Filters) -> pl.DataFrame:
    """Each `value` with its `n` and `first_day`, largest first."""
    value, conditions = _side_value(conversation_facts, _c.id, by)
    return warehouse.fetch(
        select(value.label("value"), func.count().label("n"), func.min(_c.day).label("first_day"))
        .where(*conditions, *within(conversation_facts, filters))
        .group_by(value)
        .order_by(func.count().desc(), value)
    )


def tag_names(warehouse: Warehouse) -> list[str]:
    return warehouse.fetch(select(_t.name).distinct().order_by(_t.name))["name"].to_list()


def shared_tasks(warehouse: Warehouse, sides: Sides, filters: Filters) -> dict[str, int]:
    """The number of `tasks` that both sides did, and each side's conversations on them."""
    value, conditions = _side_value(conversation_facts, _c.id, sides.by)
    a, b = (func.count().filter(value == side) for side in (sides.a, sides.b))
    tasks = (
        select(a.label("a"), b.label("b"))
        .where(_c.task_id.is_not(None), *conditions, *within(conversation_facts, filters))
        .group_by(_c.task_id)
        .having(a > 0, b > 0)
        .subquery()
    ).c
    totals = [func.coalesce(func.sum(tasks[side]), 0).label(side) for side in "ab"]
    return warehouse.fetch(select(func.count().label("tasks"), *totals)).row(0, named=True)


def side_sums(
    warehouse: Warehouse,
    series: Sequence[Series],
    sides: Sides,
    filters: Filters,
    by: Sequence[str],
) -> pl.DataFrame:
    """Each side's `n`, `u` and `v` by series, judge and `by`. Side `x` is 0 for A and 1 for B."""
    o = _sided(series, sides, filters).subquery().c
    keys = [o[name] for name in ("series", "judge_order", "x", *by)]
    sums = func.sum(o.weight * o.score).label("u"), func.sum(o.weight).label("v")
    return warehouse.fetch(select(*keys, func.sum(o.one).label("n"), *sums).group_by(*keys))


def contrast_sums(
    warehouse: Warehouse,
    series: Sequence[Series],
    sides: Sides,
    filters: Filters,
    *,
    strata: Sequence[str],
    cluster: str,
    by: Sequence[str],
) -> pl.DataFrame:
    """Sums whose ratio is B − A within strata, by series and `by`.

    It is the weighted regression of the score on the side with one intercept for each stratum, so
    with tasks as strata it is the paired difference. Strata that only one side has drop out, and
    scores of different judges are never set against each other.
    """
    rows = _sided(series, sides, filters)
    names = list(dict.fromkeys(["series", "judge_order", *by, *strata]))
    o = rows.subquery().c
    total = func.sum(o.weight)
    means = (
        select(
            *(o[name] for name in names),
            (func.sum(o.weight * o.x) / total).label("x"),
            (func.sum(o.weight * o.score) / total).label("score"),
            func.count().label("size"),
        )
        .group_by(*(o[name] for name in names))
        .having(func.min(o.x) < func.max(o.x))
        .subquery()
    ).c
    o = rows.subquery().c
    x, y = o.x - means.x, o.score - means.score
    terms = {
        "u": o.weight * x * y,
        "v": o.weight * x * x,
        "n": o.one,
        "weight_a": o.weight * (1 - o.x),
        "weight_b": o.weight * o.x,
        "strata": 1.0 / means.size,
    }
    keys = [o[name] for name in ("series", *by)]
    clusters = (
        select(*keys, *(func.sum(term).label(name) for name, term in terms.items()))
        .where(and_(*(o[name] == means[name] for name in names)))
        .group_by(*keys, o[cluster])
        .subquery()
    ).c
    groups = [clusters[key.name] for key in keys]
    totals = [func.sum(clusters[name]).label(name) for name in terms if name not in ("u", "v")]
    return warehouse.fetch(
        select(*groups, *totals, *ratio_sums(clusters.u, clusters.v)).group_by(*groups)
    )


def _sided(series: Sequence[Series], sides: Sides, filters: Filters) -> Select[Any]:
    rows = observations(series, filters)
    value, conditions = _side_value(rows, rows.c.conversation_id, sides.by)
    x = cast(value == sides.b, Integer).label("x")
    return select(rows, x).where(value.in_([sides.a, sides.b]), *conditions)


def _side_value(
    table: FromClause, id_: ColumnElement[Any], by: str
) -> tuple[ColumnElement[Any], list[ColumnElement[bool]]]:
    """The column that tells the sides apart, and the conditions that join it in."""
    if by in BUILT_IN_SIDES:
        return dimension(table, by), []
    return _t.value, [_t.conversation_id == id_, _t.name == by]
