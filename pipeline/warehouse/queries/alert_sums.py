"""The daily sums that alerts are found in. One user's conversations of a day are one cluster."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import (
    ColumnElement,
    Double,
    FromClause,
    Integer,
    Subquery,
    case,
    cast,
    func,
    select,
)

from pipeline.analysis.estimates import SUMS
from pipeline.model.alert import COVERAGE, EVERYTHING, Place, Watched
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.observations import SIGNALS, ratio_sums, signal_value
from pipeline.warehouse.queries.scope import dimension, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts

CELL = ("day", "agent", "model", "opening_intent")

_c, _r = conversation_facts.c, rating_facts.c
_is_verdict = _r.source == "judge", _r.is_primary


class _Term(NamedTuple):
    series: pl.Expr
    score: ColumnElement[Any]
    weight: ColumnElement[Any] | None = None  # 1


def inside(table: FromClause, place: Place, only: Sequence[date] = ()) -> list[ColumnElement[bool]]:
    """An intent is the one that was read from the opening, which the model could not affect.

    With `only`, just these of its days.
    """
    segment = place.segment
    name = "opening_intent" if segment.dimension == "intent" else segment.dimension
    part = [] if name == EVERYTHING else [dimension(table, name) == segment.value]
    days = [table.c.day.in_(only)] if only else []
    return [*within(table, Filters(place.first, place.last)), *part, *days]


def daily_traffic(warehouse: Warehouse, place: Place, only: Sequence[date] = ()) -> pl.DataFrame:
    cell = [dimension(conversation_facts, name) for name in CELL]
    counts = func.count().label("n"), func.count(_c.started_at).label("dated")
    return warehouse.fetch(
        select(*cell, *counts).where(*inside(conversation_facts, place, only)).group_by(*cell)
    )


def watched_sums(
    warehouse: Warehouse,
    watched: Sequence[Watched],
    place: Place,
    due_by: date,
    only: Sequence[date] = (),
) -> pl.DataFrame:
    """By CELL, `judge_order` and `series`, a position in `watched`.

    A cell that is pending counts against the judge's coverage only on days up to `due_by`.
    """
    conversations, ratings = (inside(t, place, only) for t in (conversation_facts, rating_facts))
    signal_values = {s.key: signal_value(s) for s in SIGNALS}
    parts, signals = [], []
    scores: dict[str, dict[str, int]] = defaultdict(dict)  # positions, by source and metric
    choices: dict[str, list[_Term]] = defaultdict(list)  # by metric
    for position, one in enumerate(watched):
        series = pl.lit(position)
        if one == COVERAGE:
            shares = _answered(due_by, conversations, ratings)
            parts.append(_sums(warehouse, shares, [_Term(series, shares.c.share)]))
        elif one.series.source == "signal":
            signals.append(_Term(series, signal_values[one.series.key]))
        elif one.choice:
            got = cast(_r.value == one.choice, Integer)
            choices[one.series.metric].append(_Term(series, got, _r.weight))
        else:
            scores[one.series.source][one.series.metric] = position

    def rated(source: str, metrics: list[str], terms: list[_Term]) -> pl.DataFrame:
        counted = _r.source == source, _r.metric.in_(metrics), _r.weight > 0
        return _sums(warehouse, rating_facts, terms, *counted, *ratings)

    for source, positions in scores.items():
        series = pl.col("metric").replace_strict(positions, return_dtype=pl.Int32)
        parts.append(rated(source, [*positions], [_Term(series, _r.score, _r.weight)]))
    parts += [rated("judge", [metric], terms) for metric, terms in choices.items()]
    if signals:
        parts.append(_sums(warehouse, conversation_facts, signals, *conversations))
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


def _answered(
    due_by: date,
    conversations: Sequence[ColumnElement[bool]],
    ratings: Sequence[ColumnElement[bool]],
) -> Subquery:
    """For each conversation that went to the judge, the `share` of its cells with an answer."""
    keys = _r[(*CELL, "user_key", "conversation_id")]
    answered = cast(_r.status.in_(["scored", "not_applicable"]), Integer)
    # A label on an old conversation asks for a verdict too, which is not late.
    labelled = select(_c.id).where(_c.judge_due == "labelled", *conversations)
    is_late = (_r.day <= due_by) & _r.conversation_id.not_in(labelled)
    return (
        select(*keys, func.avg(answered).label("share"))
        .where(*_is_verdict, (_r.status != "pending") | is_late, *ratings)
        .group_by(*keys)
        .subquery()
    )


def _sums(
    warehouse: Warehouse,
    table: FromClause,
    terms: Sequence[_Term],
    *where: ColumnElement[bool],
) -> pl.DataFrame:
    """All terms are summed in one pass over the table."""
    keys = [dimension(table, name) for name in CELL]
    keys += [_r.metric, _r.judge_order] if table is rating_facts else []
    own = []
    for i, (_, score, weight) in enumerate(terms):
        own.append(func.count(score).label(f"n{i}"))
        if weight is None:
            own.append(func.sum(score).label(f"u{i}"))
        else:
            own.append(func.sum(score * weight).label(f"u{i}"))
            own.append(func.sum(case((score.is_not(None), weight))).label(f"v{i}"))
    users = select(*keys, *own).where(*where).group_by(*keys, table.c.user_key).subquery().c
    groups = [users[key.name] for key in keys]
    sums = [
        total.label(f"{total.name}{i}")
        for i in range(len(terms))
        for total in (
            func.sum(users[f"n{i}"]).label("n"),
            *ratio_sums(users[f"u{i}"], users.get(f"v{i}", cast(users[f"n{i}"], Double))),
        )
    ]
    wide = warehouse.fetch(select(*groups, *sums).group_by(*groups))
    judge = pl.col("judge_order") if "judge_order" in wide else pl.lit(None, pl.Int64)
    return pl.concat(
        wide.select(
            *CELL,
            *(pl.col(f"{name}{i}").cast(pl.Float64).alias(name) for name in ("n", *SUMS)),
            judge_order=judge.fill_null(0),
            series=term.series.cast(pl.Int32),
        ).filter(pl.col("n") > 0)
        for i, term in enumerate(terms)
    )
