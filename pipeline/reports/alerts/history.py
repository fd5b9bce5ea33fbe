"""The alerts that the published facts hold. They are found anew only if the daily sums change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import cast

import polars as pl

from pipeline.analysis.estimates import SUMS
from pipeline.analysis.incidents.alerts import findings
from pipeline.analysis.incidents.history import WEEK
from pipeline.analysis.judge_steps import offsets, pooled
from pipeline.jobs.alert_cache import remembered, remembered_by_day
from pipeline.model.alert import CONVERSATIONS, COVERAGE, Finding, Place, Watched
from pipeline.model.series import RETURN_DAYS, Series
from pipeline.reports.summary import trend_points
from pipeline.reports.view import View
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
    source = view.warehouse.manifest, view.project.settings.better
    return remembered(view.project, source, "history", History, lambda: _derive(view))


def days_around(view: View, found: Finding) -> pl.DataFrame:
    """Its first move's days, as `summary.trend` gives them. For the volume, `day` and `n`."""
    move = found.moves[0]
    place = Place(move.segment, found.since - SHOWN_BEFORE, found.last_day + SHOWN_AFTER)
    traffic = daily_traffic(view.warehouse, place)
    if move.watched == CONVERSATIONS:
        return traffic.group_by("day").agg(n=pl.sum("dated")).sort("day")
    sums = watched_sums(view.warehouse, [move.watched], place, _due_by(traffic))
    sums = pooled(_with_unjudged_days(sums, [move.watched], traffic), ["day"])
    return trend_points(move.watched.series, sums.rename({"day": "period"}))


def _derive(view: View) -> History:
    manifest, read = view.warehouse.manifest, partial(daily_traffic, view.warehouse, Place())
    traffic = remembered_by_day(view.project, manifest.recipe, "traffic", manifest.stamps, read)
    if (day_count := traffic["day"].n_unique()) <= WEEK:
        return History([], {}, day_count)
    watched = _watched(view)
    sums = _with_unjudged_days(_daily_sums(view, watched, traffic), watched, traffic)
    days = dict(sums.group_by("series").agg(pl.n_unique("day")).iter_rows())
    inputs = sums, _judge_offsets(view, watched), traffic
    # A saved label publishes anew, but changes none of these. Their last digits vary by run.
    source = watched, [f.cast({pl.Float64: pl.Float32}).hash_rows().sum() for f in inputs]
    found = remembered(
        view.project, source, "findings", list[Finding], lambda: findings(watched, *inputs)
    )
    return History(found, {one.name: days.get(i, 0) for i, one in enumerate(watched)}, day_count)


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


def _daily_sums(view: View, watched: Sequence[Watched], traffic: pl.DataFrame) -> pl.DataFrame:
    """Only the days that were published anew are read, and those that are still settling."""
    manifest, newest = view.warehouse.manifest, _newest(traffic)
    settled = max(RETURN_DAYS + 1, DAYS_TO_JUDGE)
    states = {
        day: f"{stamp} {min((newest - day).days, settled)}"
        for day, stamp in manifest.stamps.items()
    }
    source = manifest.recipe, [one.name for one in watched]
    read = partial(watched_sums, view.warehouse, watched, Place(), _due_by(traffic))
    return remembered_by_day(view.project, source, "sums", states, read)


def _newest(traffic: pl.DataFrame) -> date:
    return cast(date, traffic["day"].max())


def _due_by(traffic: pl.DataFrame) -> date:
    return _newest(traffic) - timedelta(DAYS_TO_JUDGE)


def _with_unjudged_days(
    sums: pl.DataFrame, watched: Sequence[Watched], traffic: pl.DataFrame
) -> pl.DataFrame:
    if COVERAGE not in watched:
        return sums
    # Imported verdicts that stop coming leave no pending cells, only days without any.
    position, day = watched.index(COVERAGE), pl.col("day")
    judged = sums.filter(series=position)
    has_verdicts = day.is_in(judged["day"].implode())
    unjudged = traffic.filter(day > judged["day"].min(), day <= _due_by(traffic), ~has_verdicts)
    # Only the usual share of such a day was due: a thin sample misses a day by chance.
    n = pl.col("n") * judged["n"].sum() / max(traffic.filter(has_verdicts)["n"].sum(), 1)
    none_answered = {**dict.fromkeys(SUMS, pl.lit(0.0)), "n": n, "v": n, "vv": n}
    rows = unjudged.with_columns(**none_answered, judge_order=0, series=position)
    return pl.concat([sums, rows.select(sums.columns)], how="vertical_relaxed")
