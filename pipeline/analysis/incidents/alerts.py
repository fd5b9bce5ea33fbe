"""From a project's daily sums to its alerts. The benchmark comes in here, as the reports do."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

import numpy as np
import polars as pl

from pipeline.analysis.incidents.history import (
    COLUMNS,
    DIMENSIONS,
    WEEK,
    WHOLE,
    Floats,
    Incident,
    Layout,
    Shift,
    Track,
)
from pipeline.analysis.incidents.merging import merged
from pipeline.analysis.incidents.residuals import totals_by
from pipeline.analysis.incidents.search import incidents
from pipeline.analysis.incidents.volume import VOLUME, partial_days, volume_incidents
from pipeline.analysis.judge_steps import without_steps
from pipeline.model.alert import CONVERSATIONS, COVERAGE, Finding, Move, Segment, Watched

FEWEST_IN_SEGMENT = 20
MOST_SEGMENTS = 100  # of each dimension; smaller ones count only toward all traffic
LONGEST_GAP_DAYS = 9 * WEEK
LEAST_COVERAGE_CHANGE = 0.1

_SEGMENT_NAMES = {"agent": "agent", "opening_intent": "intent", "model": "model"}


def findings(
    watched: Sequence[Watched], sums: pl.DataFrame, offsets: pl.DataFrame, traffic: pl.DataFrame
) -> list[Finding]:
    """Oldest first.

    `traffic` has `n` and, of those, the `dated` conversations, by day and DIMENSIONS. `sums` has
    `analysis.estimates.SUMS` and `n` by these, judge_order and series, a position in `watched`.
    """
    if traffic["day"].n_unique() <= WEEK:
        return []
    days = _numbered_days(traffic["day"])
    cells, segments = _numbered_cells(traffic.join(days, on="day"))

    def numbered(frame: pl.DataFrame) -> pl.DataFrame:
        named = frame.lazy().join(cells.lazy().select(*DIMENSIONS, "cell"), on=DIMENSIONS)
        return named.join(days.lazy(), on="day").drop("day", *DIMENSIONS).collect()

    traffic = numbered(traffic)
    layout, dated = _layout(traffic, cells, segments)
    is_partial = np.flatnonzero(partial_days(layout.traffic[:, WHOLE]))
    # Scores are given as the newest judge would give them.
    offsets = offsets.with_columns(pl.col("offset") - pl.col("offset").last().over("series", "era"))
    rows = numbered(sums).filter(pl.col("v") > 0, ~pl.col("row").is_in(is_partial))
    tracks = list(_tracks(watched, rows, offsets))
    found = [*incidents(tracks, layout), *volume_incidents(dated, layout)]
    calendar = _calendar(days)
    subjects = {**dict(enumerate(watched)), VOLUME: CONVERSATIONS}
    return [_finding(one, subjects, segments, calendar) for one in merged(found, layout)]


def _numbered_days(days: pl.Series) -> pl.DataFrame:
    """A mistyped year must not make a million rows, so long gaps lose whole weeks."""
    gap = pl.col("day").diff().dt.total_days().fill_null(0)
    short = pl.when(gap > LONGEST_GAP_DAYS).then(LONGEST_GAP_DAYS + gap % WEEK).otherwise(gap)
    return days.unique().sort().to_frame().with_columns(row=short.cum_sum())


def _calendar(days: pl.DataFrame) -> list[date]:
    ends = [*days["row"][1:], days["row"][-1] + 1]
    return [
        day + timedelta(ahead)
        for (day, row), end in zip(days.iter_rows(), ends, strict=True)
        for ahead in range(end - row)
    ]


def _numbered_cells(traffic: pl.DataFrame) -> tuple[pl.DataFrame, list[Segment | None]]:
    """The cells with their segments' numbers; and the segments, None for those not watched."""
    cells = traffic.group_by(DIMENSIONS).agg(pl.sum("n"), pl.min("row")).sort(DIMENSIONS)
    segments: list[Segment | None] = [Segment()]
    for column, name in _SEGMENT_NAMES.items():
        sizes = cells.group_by(column).agg(pl.sum("n")).sort("n", column, descending=True)
        large = sizes.filter(pl.col("n") >= FEWEST_IN_SEGMENT, pl.len() > 1).head(MOST_SEGMENTS)
        numbers = {value: len(segments) + i for i, value in enumerate(large[column])}
        segments += [*(Segment(name, value) for value in numbers), None]
        number = pl.col(column).replace_strict(
            numbers, default=len(segments) - 1, return_dtype=pl.Int64
        )
        cells = cells.with_columns(number.alias(f"{column}_number"))
    return cells.with_columns(
        cell=pl.int_range(pl.len()),
        kind=pl.struct("agent", "opening_intent").rle_id().cast(pl.Int64),
        model_since=pl.min("row").over("model"),
    ), segments


def _layout(
    traffic: pl.DataFrame, cells: pl.DataFrame, segments: Sequence[Segment | None]
) -> tuple[Layout, Floats]:
    """With the dated conversations by day and segment."""
    numbers = cells.select(f"{column}_number" for column in DIMENSIONS).to_numpy().T
    day, cell = traffic["row"].to_numpy(), traffic["cell"].to_numpy()
    places = (day * len(segments) + np.stack([np.full_like(day, WHOLE), *numbers[:, cell]])).ravel()
    shape = day.max() + 1, len(segments)
    counts, dated = (
        totals_by(places, np.resize(traffic[name], len(places)), shape[0] * shape[1]).reshape(shape)
        for name in ("n", "dated")
    )
    is_watched = np.array([segment is not None for segment in segments])
    kind, model_since = cells["kind"].to_numpy(), cells["model_since"].to_numpy()
    return Layout(kind, numbers, model_since, counts, is_watched), dated


def _tracks(
    watched: Sequence[Watched], rows: pl.DataFrame, offsets: pl.DataFrame
) -> Iterator[Track]:
    """Judges whose step was never measured cannot be compared, so each era starts afresh."""
    parts = without_steps(rows, offsets).partition_by("series", "era", as_dict=True)
    for (position, _), own in sorted(parts.items(), key=lambda part: (part[0][0], part[0][1] or 0)):
        one, day, cell = watched[position], own["row"].to_numpy(), own["cell"].to_numpy()
        order = np.argsort(cell * (day.max() + 1) + day)
        yield Track(
            position,
            {True: -1, False: 1, None: 0}[one.series.higher_is_better],
            one.series.primary,
            day[order],
            cell[order],
            np.stack([own[name].cast(pl.Float64).to_numpy()[order] for name in COLUMNS]),
            LEAST_COVERAGE_CHANGE * (one == COVERAGE),
        )


def _finding(
    incident: Incident,
    subjects: Mapping[int, Watched],
    segments: Sequence[Segment | None],
    calendar: Sequence[date],
) -> Finding:
    def order(shift: Shift) -> tuple[bool, int, bool]:
        is_primary, is_narrow = subjects[shift.series].series.primary, shift.segment != WHOLE
        return not is_primary, list(subjects).index(shift.series), is_narrow

    moves = [
        Move(subjects[s.series], segments[s.segment] or Segment(), s.usual, s.change, s.error, s.n)
        for s in sorted(incident.shifts, key=order)
    ]
    since, day, last_day = (calendar[d] for d in (incident.since, incident.fired, incident.last))
    return Finding(since, day, last_day, incident.ongoing, tuple(moves))
