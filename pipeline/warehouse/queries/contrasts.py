"""Sums behind the difference between two sides. Side `x` is 0 for A and 1 for B."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import (
    ColumnElement,
    FromClause,
    Integer,
    Select,
    Subquery,
    cast,
    func,
    literal,
    select,
)

from pipeline.model.comparison import BUILT_IN_SIDES, PERIOD, TAG_PREFIX, Sides
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.warehouse.queries.observations import observations, ratio_sums, signal_value
from pipeline.warehouse.queries.scope import NOT_GIVEN, dimension, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts, tag_facts

_c, _r, _t = conversation_facts.c, rating_facts.c, tag_facts.c


@dataclass(frozen=True)
class Scope:
    """The conversations of both sides, and how they are grouped."""

    sides: Sides
    filters: Filters
    phase_starts: tuple[date, ...] = ()  # the first day of each `phase` but the first
    user_groups: int | None = None  # `user` is one of so many random groups of users


def side_values(warehouse: Warehouse, by: str, filters: Filters) -> pl.DataFrame:
    """Each `value` with its `n` and `first_day`, largest first."""
    value, conditions = side_value(conversation_facts, _c.id, by)
    return warehouse.fetch(
        select(value.label("value"), func.count().label("n"), func.min(_c.day).label("first_day"))
        .where(*conditions, *within(conversation_facts, filters))
        .group_by(value)
        .order_by(func.count().desc(), value)
    )


def tag_names(warehouse: Warehouse) -> list[str]:
    """As `Sides.by` takes them."""
    names = warehouse.fetch(select(_t.name).distinct().order_by(_t.name))["name"]
    return [TAG_PREFIX * (name in (*BUILT_IN_SIDES, PERIOD)) + name for name in names]


def side_days(warehouse: Warehouse, scope: Scope) -> pl.DataFrame:
    """For each `day`: the conversations of `a` and of `b`, and those `with_task`."""
    o = sided(conversation_facts, scope).subquery().c
    counts = *_side_counts(o.x), func.count(o.task_id).label("with_task")
    return warehouse.fetch(select(o.day, *counts).group_by(o.day).order_by(o.day))


def shared_tasks(warehouse: Warehouse, scope: Scope) -> dict[str, int]:
    """The `tasks` that both sides did, each side's conversations on them, and `all_tasks`."""
    o = sided(conversation_facts, scope).subquery().c
    tasks = (
        select(*_side_counts(o.x)).where(o.task_id.is_not(None)).group_by(o.task_id).subquery().c
    )
    shared = tasks.a * tasks.b > 0
    totals = [func.coalesce(func.sum(tasks[side]).filter(shared), 0).label(side) for side in "ab"]
    counts = func.count().filter(shared).label("tasks"), func.count().label("all_tasks")
    return warehouse.fetch(select(*counts, *totals)).row(0, named=True)


def signal_cells(
    warehouse: Warehouse, signals: Sequence[Series], scope: Scope, keys: Sequence[str]
) -> list[pl.DataFrame]:
    """For each signal, `n` and the ratio sums by side and `keys`. One scan serves them all."""
    values = [signal_value(one).label(f"y{i}") for i, one in enumerate(signals)]
    o = sided(conversation_facts, scope, *values).subquery().c
    groups, sums = o["x", *keys], list[ColumnElement[Any]]()
    for i, one in enumerate(signals):
        y = o[f"y{i}"]
        sums += func.count(y).label(f"n{i}"), func.sum(y).label(f"u{i}")
        sums += [] if one.is_rate else [func.sum(y * y).label(f"uu{i}")]
    wide = _grouped(warehouse, groups, sums)
    cells = []
    for i, one in enumerate(signals):
        u, v = pl.col(f"u{i}"), pl.col(f"n{i}").cast(pl.Float64)
        uu = u if one.is_rate else pl.col(f"uu{i}")
        cells.append(wide.filter(v > 0).select("x", *keys, n=f"n{i}", u=u, v=v, uu=uu, uv=u, vv=v))
    return cells


def rating_cells(
    warehouse: Warehouse, series: Sequence[Series], scope: Scope, keys: Sequence[str]
) -> pl.DataFrame:
    """`n` and the ratio sums by position in `series`, judge, side and `keys`."""
    o = sided_observations(series, scope).c
    groups = o["series", "judge_order", "x", *keys]
    sums = func.sum(o.one).label("n"), *ratio_sums(o.weight * o.score, o.weight)
    return _grouped(warehouse, groups, sums)


def _grouped(warehouse: Warehouse, groups: Iterable[Any], sums: Iterable[Any]) -> pl.DataFrame:
    """A missing agent is named afterwards: the engine groups by a bare column much faster."""
    found = warehouse.fetch(select(*groups, *sums).group_by(*groups))
    return found.with_columns(pl.selectors.by_name("agent", require_all=False).fill_null(NOT_GIVEN))


def choice_sources(warehouse: Warehouse, metrics: Sequence[str]) -> pl.DataFrame:
    """Each `metric` and `source` with answers, and whether it `has_random` ones."""
    return warehouse.fetch(
        select(_r.metric, _r.source, func.bool_or(_r.is_random).label("has_random"))
        .where(_r.metric.in_(metrics), _r.source.in_(["judge", "human"]), _r.weight > 0)
        .group_by(_r.metric, _r.source)
        .order_by(_r.source.desc(), _r.metric)
    )


def sided_observations(series: Sequence[Series], scope: Scope) -> Subquery:
    rows = observations(series, scope.filters)
    columns = rows.c["series", "judge_order", "score", "weight", "one"]
    return sided(rows, replace(scope, filters=Filters()), *columns).subquery()


def sided(table: FromClause, scope: Scope, *columns: ColumnElement[Any]) -> Select[Any]:
    """The rows of both sides: `x`, `id`, what they can be grouped by, and `columns`."""
    c, sides = table.c, scope.sides
    id_ = c.id if table is conversation_facts else c.conversation_id
    conditions: list[ColumnElement[bool]] = []
    is_a: ColumnElement[bool]
    is_b: ColumnElement[bool]
    if sides.by == PERIOD:
        is_a, is_b = (c.day.between(*period) for period in sides.periods())
    else:
        value, conditions = side_value(table, id_, sides.by, (sides.a, sides.b))
        is_a, is_b = value == sides.a, value == sides.b
    phase = sum((cast(c.day >= start, Integer) for start in scope.phase_starts), literal(0))
    user = c.user_key % scope.user_groups if scope.user_groups else c.user_key
    return select(
        cast(is_b, Integer).label("x"),
        id_.label("id"),
        phase.label("phase"),
        user.label("user"),
        *c["agent", "opening_intent", "task_id", "day"],
        *columns,
    ).where(is_a | is_b, *conditions, *within(table, scope.filters))


def _side_counts(x: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    return [func.sum(1 - x).label("a"), func.sum(x).label("b")]


def side_value(
    table: FromClause, id_: ColumnElement[Any], by: str, picked: Sequence[str] = ()
) -> tuple[ColumnElement[Any], list[ColumnElement[bool]]]:
    """The column that tells the sides apart, and the conditions that join it in."""
    if by in BUILT_IN_SIDES:
        return dimension(table, by, picked), []
    return _t.value, [_t.conversation_id == id_, _t.name == by.removeprefix(TAG_PREFIX)]
