"""The conversations behind a difference."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Integer, Subquery, cast, func, select

from pipeline.model.series import Series
from pipeline.warehouse.queries.contrasts import Scope, sided_observations
from pipeline.warehouse.queries.scope import dimension
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts

_c = conversation_facts.c


@dataclass(frozen=True)
class Scores:
    """One measure on both sides."""

    scope: Scope
    series: Series
    place: tuple[str, str] | None = None  # a column, and the value that it must have


def score_counts(warehouse: Warehouse, scores: Scores) -> pl.DataFrame:
    """The `weight` of each `score` on each side `x`."""
    o = (rated := _rows(scores)).c
    query = select(o.x, o.score, func.sum(o.weight).label("weight")).where(*_placed(scores, rated))
    return warehouse.fetch(query.group_by(o.x, o.score))


def extremes(
    warehouse: Warehouse, scores: Scores, x: int, lowest: bool, rows: range
) -> pl.DataFrame:
    """One side's lowest or highest, the newest first: `id`, `score`, `day` and `opening`."""
    o = (rated := _rows(scores)).c
    query = select(o.id, o.day).where(o.x == x, *_placed(scores, rated))
    score: ColumnElement[Any] = o.score
    if scores.series.source in ("human", "survey"):  # several may have rated one conversation
        query, score = query.group_by(o.id, o.day), func.avg(o.score).label("score")
    order = score if lowest else score.desc(), o.day.desc(), o.id
    found = warehouse.fetch(query.add_columns(score).order_by(*order).slice(rows.start, rows.stop))
    wanted = _c.id.in_(found["id"].to_list()), _c.day.in_(found["day"].to_list())
    openings = warehouse.fetch(select(_c.id, _c.opening).where(*wanted))
    return found.join(openings, on="id", maintain_order="left")


def pair_counts(warehouse: Warehouse, scores: Scores) -> dict[int, int]:
    """The tasks on which B scored higher (1), lower (-1) and the same (0)."""
    sign = _pairs(scores).c.sign
    return dict(warehouse.fetch(select(sign, func.count()).group_by(sign)).iter_rows())


def pair_at(warehouse: Warehouse, scores: Scores, sign: int, position: int) -> pl.DataFrame:
    """The runs of one such task, counting from the widest gap: `task_id`, `x`, `id` and `score`."""
    p, o = _pairs(scores).c, _rows(scores).c
    tasks = select(p.task_id).where(p.sign == sign).order_by(func.abs(p.gap).desc(), p.task_id)
    task = warehouse.fetch(tasks.offset(position).limit(1)).item()
    keys = o["task_id", "x", "id"]
    runs = select(*keys, func.avg(o.score).label("score")).where(o.task_id == task)
    return warehouse.fetch(runs.group_by(*keys).order_by(o.id))


def _pairs(scores: Scores) -> Subquery:
    o = (rows := _rows(scores)).c
    a, b = (func.avg(o.score).filter(o.x == x) for x in (0, 1))
    # As in the estimate, A's run places the task.
    place = scores.place
    placed = [func.min(dimension(rows, place[0])).filter(o.x == 0) == place[1]] if place else []
    sign = cast(b - a > 1e-9, Integer) - cast(a - b > 1e-9, Integer)
    return (
        select(o.task_id, (b - a).label("gap"), sign.label("sign"))
        .where(o.task_id.is_not(None))
        .group_by(o.task_id)
        .having(func.min(o.x) < func.max(o.x), *placed)
        .subquery()
    )


def _rows(scores: Scores) -> Subquery:
    return sided_observations([scores.series], scores.scope)


def _placed(scores: Scores, rows: Subquery) -> list[ColumnElement[bool]]:
    return [dimension(rows, scores.place[0]) == scores.place[1]] if scores.place else []
