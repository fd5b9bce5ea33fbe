"""The alerts that the published facts hold. They are found once for each publishing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import polars as pl

from pipeline.analysis.estimates import SUMS
from pipeline.analysis.incidents.alerts import findings
from pipeline.analysis.incidents.history import WEEK
from pipeline.analysis.judge_steps import offsets, pooled
from pipeline.jobs.alert_cache import remembered
from pipeline.model.alert import CONVERSATIONS, COVERAGE, Finding, Place, Watched
from pipeline.model.series import Series
from pipeline.reports.summary import trend_points
from pipeline.reports.view import View
from pipeline.warehouse.queries.alert_examples import worst_conversations
from pipeline.warehouse.queries.alert_sums import choice_steps, daily_traffic, watched_sums

# People label and answer surveys in bursts, and the local judge changes with their labels.
WATCHED_SOURCES = ("judge", "outcome", "signal")
# A batch takes up to a day, so the newest verdicts may fairly be still to come.
DAYS_TO_JUDGE = 2
CAME_BACK = "came_back", "signal"
SHOWN_BEFORE, SHOWN_AFTER = timedelta(28), timedelta(14)


@dataclass(frozen=True)
class History:
    findings: list[Finding]
    days: dict[str, int]  # with data, for each series that is watched, by its name
    days_with_traffic: int


def history(view: View) -> History:
    return remembered(
        view.project, view.warehouse.manifest, "history", History, lambda: _derive(view)
    )


def days_around(view: View, found: Finding) -> pl.DataFrame:
    """Its first move's days, as `summary.trend` gives them. For the volume, `day` and `n`."""
    move = found.moves[0]
    place = Place(move.segment, found.since - SHOWN_BEFORE, found.last_day + SHOWN_AFTER)
    traffic = daily_traffic(view.warehouse, place)
    if move.watched == CONVERSATIONS:
        return traffic.group_by("day").agg(n=pl.sum("dated")).sort("day")
    sums = pooled(_sums(view, [move.watched], place, traffic), ["day"])
    return trend_points(move.watched.series, sums.rename({"day": "period"}))


def _derive(view: View) -> History:
    traffic = daily_traffic(view.warehouse, Place())
    if (day_count := traffic["day"].n_unique()) <= WEEK:
        return History([], {}, day_count)
    watched = _watched(view)
    sums = _sums(view, watched, Place(), traffic)
    days = dict(sums.group_by("series").agg(pl.n_unique("day")).iter_rows())
    inputs = sums, _judge_offsets(view, watched), traffic
    # A saved label publishes anew, but seldom changes these. Their last digits vary by run.
    source = watched, [f.cast({pl.Float64: pl.Float32}).hash_rows().sum() for f in inputs]
    found = remembered(
        view.project, source, "findings", list[Finding], lambda: findings(watched, *inputs)
    )
    return History(
        [
            replace(one, examples=tuple(worst_conversations(view.warehouse, one)["id"]))
            for one in found
        ],
        {one.name: days.get(i, 0) for i, one in enumerate(watched)},
        day_count,
    )


def _watched(view: View) -> list[Watched]:
    judged = set(view.judges["metric"])
    shares = [
        Watched(Series(m.name, "judge", m.definition, is_rate=True, bounds=(0, 1)), choice)
        for m in view.project.metrics.values()
        for choice in m.choices
        if m.name in judged
    ]
    own = [
        # Any gap in the data makes fewer users seem to come back, so only a rise counts.
        Watched(replace(one, higher_is_better=False) if one.key == CAME_BACK else one)
        for one in view.series
        if one.source in WATCHED_SOURCES
    ]
    return [*own, *shares, *[COVERAGE] * bool(judged)]


def _judge_offsets(view: View, watched: Sequence[Watched]) -> pl.DataFrame:
    parts = [view.judge_offsets([one.series for one in watched if not one.choice])]
    for position, one in enumerate(watched):
        if one.choice:
            versions = view.judges.filter(metric=one.series.metric)
            steps = choice_steps(view.warehouse, one.series.metric, one.choice)
            number = pl.lit(position, pl.Int32)
            parts.append(offsets(*(f.with_columns(series=number) for f in (versions, steps))))
    return pl.concat(parts)


def _sums(
    view: View, watched: Sequence[Watched], place: Place, traffic: pl.DataFrame
) -> pl.DataFrame:
    due_by = traffic["day"].sort()[-1] - timedelta(DAYS_TO_JUDGE)
    sums = watched_sums(view.warehouse, watched, place, due_by)
    if COVERAGE not in watched:
        return sums
    # Imported verdicts that stop coming leave no pending cells, only days without any.
    position, day = watched.index(COVERAGE), pl.col("day")
    judged = sums.filter(series=position)
    has_verdicts = day.is_in(judged["day"].implode())
    unjudged = traffic.filter(day > judged["day"].min(), day <= due_by, ~has_verdicts)
    # Only the usual share of such a day was due: a thin sample misses a day by chance.
    n = pl.col("n") * judged["n"].sum() / max(traffic.filter(has_verdicts)["n"].sum(), 1)
    none_answered = {**dict.fromkeys(SUMS, pl.lit(0.0)), "n": n, "v": n, "vv": n}
    rows = unjudged.with_columns(**none_answered, judge_order=0, series=position)
    return pl.concat([sums, rows.select(sums.columns)], how="vertical_relaxed")
