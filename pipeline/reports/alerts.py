"""What got worse, since when and where. Alerts are derived from the history as it now stands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from pipeline.analysis.alerts import COLUMNS, incidents
from pipeline.analysis.judge_steps import pooled, shifted, without_steps
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.view import View
from pipeline.warehouse.queries.scores import daily_sums

EVERYTHING = "all"
# In standard errors. Hundreds of series are watched, so only those that decide get the lower bar.
PRIMARY_THRESHOLD, THRESHOLD = 3.6, 4.6
SAME_INCIDENT_DAYS = 3

_SEGMENTS = {"agent": "agent", "model": "model", "intent": "opening_intent"}


@dataclass(frozen=True)
class Alert:
    series: Series
    segment: str  # EVERYTHING, or such as "agent=billing"
    since: date
    day: date  # on which it fired
    last_day: date
    ongoing: bool
    change: float
    strength: float


def alerts(view: View, filters: Filters) -> list[Alert]:
    """Those that were in force on any of the filter's days, newest first."""
    # People label and answer surveys in bursts, so their series are not watched.
    series = [one for one in view.series if one.source not in ("human", "survey")]
    # The days before the filter's are its baseline.
    sums = daily_sums(view.warehouse, series, replace(filters, first_day=None))
    sums = without_steps(sums, view.judge_offsets(series))
    # Each conversation is set against its own kind, so a shift in traffic mix moves nothing.
    kind = ["series", "agent", "opening_intent"]
    sums = shifted(sums, (pl.sum("u") / pl.sum("v")).over(kind))
    found = [
        alert
        for (position,), own in sums.partition_by("series", as_dict=True).items()
        for alert in _one_per_incident(list(_alerts_of(series[position], own)))
        if filters.first_day is None or alert.last_day >= filters.first_day
    ]
    return sorted(
        found, key=lambda alert: (-alert.day.toordinal(), series.index(alert.series), alert.segment)
    )


def _alerts_of(series: Series, sums: pl.DataFrame) -> Iterator[Alert]:
    first, last = sums.select(pl.min("day"), last=pl.max("day")).row(0)
    bad_sign = {True: -1, False: 1, None: None}[series.higher_is_better]
    for segment, daily in _segments(sums):
        days = np.zeros(((last - first).days + 1, len(COLUMNS)))
        days[(daily["day"] - first).dt.total_days().to_numpy()] = daily.select(COLUMNS).to_numpy()
        threshold = PRIMARY_THRESHOLD if series.primary and segment == EVERYTHING else THRESHOLD
        for found in incidents(days, threshold, bad_sign):
            since, fired, until = (
                first + timedelta(row) for row in (found.since, found.fired, found.last)
            )
            yield Alert(
                series, segment, since, fired, until, found.ongoing, found.change, found.strength
            )


def _segments(sums: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    yield EVERYTHING, pooled(sums, ["day"])
    for name, column in _SEGMENTS.items():
        parts = pooled(sums, [column, "day"]).partition_by(column, as_dict=True)
        if len(parts) > 1:
            yield from ((f"{name}={value}", daily) for (value,), daily in parts.items())


def _one_per_incident(candidates: list[Alert]) -> list[Alert]:
    """One fault shows in every segment that it touches. Keep the one where it shows best."""
    kept: list[Alert] = []
    for alert in sorted(candidates, key=lambda alert: -alert.strength):
        if not any(_same_incident(alert, other) for other in kept):
            kept.append(alert)
    return kept


def _same_incident(one: Alert, other: Alert) -> bool:
    # Two agents share no conversations, so each has an incident of its own.
    if one.segment.partition("=")[0] == other.segment.partition("=")[0]:
        return False
    starts_together = abs((one.since - other.since).days) <= SAME_INCIDENT_DAYS
    return starts_together or (one.since <= other.since <= one.day <= other.last_day)
