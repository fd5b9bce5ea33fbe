"""The daily sums that alerts are found in. One user's conversations of a day are one cluster."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Double, FromClause, Integer, case, cast, func, select

from pipeline.analysis.estimates import SUMS
from pipeline.model.alert import COVERAGE, EVERYTHING, Place, Watched
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.observations import SIGNALS, ratio_sums, signal_value
from pipeline.warehouse.queries.scope import dimension, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts

CELL = ("day", "agent", "model", "opening_intent")

_c, _r = conversation_facts.c, rating_facts.c
_Terms = tuple[ColumnElement[Any], ColumnElement[Any]]
_is_verdict = _r.source == "judge", _r.is_primary


def inside(table: FromClause, place: Place) -> list[ColumnElement[bool]]:
    """An intent is the one that was read from the opening, which the model could not affect."""
    segment = place.segment
    name = "opening_intent" if segment.dimension == "intent" else segment.dimension
    part = [] if name == EVERYTHING else [dimension(table, name) == segment.value]
    return [*within(table, Filters(place.first, place.last)), *part]


def daily_traffic(warehouse: Warehouse, place: Place) -> pl.DataFrame:
    cell = [dimension(conversation_facts, name) for name in CELL]
    counts = func.count().label("n"), func.count(_c.started_at).label("dated")
    return warehouse.fetch(
        select(*cell, *counts).where(*inside(conversation_facts, place)).group_by(*cell)
    )


def watched_sums(
    warehouse: Warehouse, watched: Sequence[Watched], place: Place, due_by: date
) -> pl.DataFrame:
    """By CELL, `judge_order` and `series`, a position in `watched`.

    A cell that is pending counts against the judge's coverage only on days up to `due_by`.
    """
    signals = {s.key: signal_value(s) for s in SIGNALS}
    of_conversations: dict[int, _Terms] = {}
    parts = []
    for position, one in enumerate(watched):
        if one == COVERAGE:
            parts.append(_coverage(warehouse, position, place, due_by))
        elif one.series.source == "signal":
            of_conversations[position] = signals[one.series.key], cast(1, Double)
        else:
            score = cast(_r.value == one.choice, Integer) if one.choice else _r.score
            counted = _r.source == one.series.source, _r.metric == one.series.metric, _r.weight > 0
            terms = {position: (score, _r.weight)}
            parts.append(
                _sums(warehouse, rating_facts, terms, *counted, *inside(rating_facts, place))
            )
    if of_conversations:
        where = inside(conversation_facts, place)
        parts.append(_sums(warehouse, conversation_facts, of_conversations, *where))
    return pl.concat(parts, how="vertical_relaxed")


def choice_steps(warehouse: Warehouse, metric: str, choice: str) -> pl.DataFrame:
    """As `scores.judge_steps`, for the share that got one choice."""
    later, earlier = (
        select(_r.conversation_id, _r.judge_order, cast(_r.value == choice, Integer).label("got"))
        .where(_r.source == "judge", _r.metric == metric)
        .subquery()
        .c
        for _ in range(2)
    )
    step, keys = (
        later.got - earlier.got,
        (later.judge_order, earlier.judge_order.label("earlier_order")),
    )
    stats = func.avg(step).label("mean"), func.var_samp(step).label("variance")
    return warehouse.fetch(
        select(*keys, func.count(step).label("n"), *stats)
        .where(later.conversation_id == earlier.conversation_id)
        .where(later.judge_order > earlier.judge_order)
        .group_by(*keys)
    )


def _coverage(warehouse: Warehouse, position: int, place: Place, due_by: date) -> pl.DataFrame:
    keys = _r[(*CELL, "user_key", "conversation_id")]
    answered = cast(_r.status.in_(["scored", "not_applicable"]), Integer)
    conversations = (
        select(*keys, func.avg(answered).label("share"))
        .where(*_is_verdict, (_r.status != "pending") | (_r.day <= due_by))
        .where(*inside(rating_facts, place))
        .group_by(*keys)
        .subquery()
    )
    return _sums(warehouse, conversations, {position: (conversations.c.share, cast(1, Double))})


def _sums(
    warehouse: Warehouse,
    table: FromClause,
    terms: Mapping[int, _Terms],
    *where: ColumnElement[bool],
) -> pl.DataFrame:
    """Each of `terms` is a score and its weight. All are summed in one pass over the table."""
    keys = [dimension(table, name) for name in CELL]
    keys += [table.c.judge_order] if "judge_order" in table.c else []
    own = []
    for i, (score, weight) in terms.items():
        weights = case((score.is_not(None), weight))
        own += [func.count(score).label(f"n{i}"), func.sum(score * weight).label(f"u{i}")]
        own.append(func.sum(weights).label(f"v{i}"))
    users = select(*keys, *own).where(*where).group_by(*keys, table.c.user_key).subquery().c
    groups = [users[key.name] for key in keys]
    sums = [
        total.label(f"{total.name}{i}")
        for i in terms
        for total in (
            func.sum(users[f"n{i}"]).label("n"),
            *ratio_sums(users[f"u{i}"], users[f"v{i}"]),
        )
    ]
    wide = warehouse.fetch(select(*groups, *sums).group_by(*groups))
    judge = pl.col("judge_order") if "judge_order" in wide else pl.lit(None, pl.Int64)
    return pl.concat(
        wide.select(
            *CELL,
            *(pl.col(f"{name}{i}").cast(pl.Float64).alias(name) for name in ("n", *SUMS)),
            judge_order=judge.fill_null(0),
            series=pl.lit(i, pl.Int32),
        ).filter(pl.col("n") > 0)
        for i in terms
    )
