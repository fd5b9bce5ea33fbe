"""The shapes that detection works on. Days, cells and segments are numbers here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

WEEK = 7
BASELINE_DAYS = 8 * WEEK
# No earlier day bears on a day's evidence. Unrest, rhythm and level each look one baseline further
# back, and a spell one day.
MEMORY_DAYS = 3 * BASELINE_DAYS + 1
SAME_START_DAYS = 2  # starts that lie this close cannot be told apart
# In standard deviations of one conversation. With enough traffic, any drift would be "significant".
LEAST_CHANGE = 0.08
WHOLE = 0  # the segment of all traffic
DIMENSIONS = ("agent", "opening_intent", "model")
# `analysis.estimates.SUMS`, then the variance of the judge's steps, overall and within a segment.
COLUMNS = ("u", "v", "uu", "uv", "vv", "n", "era_doubt", "segment_doubt")


@dataclass(frozen=True)
class Layout:
    """A cell is one agent, opening intent and model. Its kind is the first two."""

    kind: Ints  # by cell
    segments: Ints  # by dimension and cell
    model_since: Ints  # by cell: its model's first day
    traffic: Floats  # conversations by day and segment
    is_watched: Flags  # by segment

    def holds(self, segment: int) -> Flags:
        """By cell."""
        inside: Flags = (self.segments == segment).any(axis=0) | (segment == WHOLE)
        return inside

    def during(self, start: int, stop: int) -> Self:
        """These days, numbered from 0."""
        return replace(self, traffic=self.traffic[start:stop], model_since=self.model_since - start)


@dataclass(frozen=True, eq=False)
class Track:
    """A stretch of one series that can be set against itself: its rows, by cell and then day."""

    series: int
    bad_sign: int  # the direction that counts; 0 for both
    is_primary: bool
    day: Ints
    cell: Ints
    sums: Floats  # by COLUMNS and row
    least_change: float = 0.0
    scope: int = WHOLE  # the segment that all its rows lie in
    cuts: tuple[tuple[int, int], ...] = ()  # the segment and last day of each incident taken out
    until: int | None = None  # for the piece of an incident that is over: that one's last day

    def only(self, rows: Flags) -> Self:
        kept = np.flatnonzero(rows)
        return replace(self, day=self.day[kept], cell=self.cell[kept], sums=self.sums.take(kept, 1))

    def during(self, start: int, stop: int) -> Self:
        """These days, numbered from 0."""
        near = self.only((self.day >= start) & (self.day < stop))
        cuts = tuple((segment, last - start) for segment, last in self.cuts if last >= start)
        until = None if self.until is None else self.until - start
        return replace(near, day=near.day - start, cuts=cuts, until=until)

    def remembered_from(self, day: int) -> int:
        """The days before this change nothing in the evidence from `day` on."""
        return int(self.day.max(where=self.day <= day - MEMORY_DAYS, initial=self.first))

    @cached_property
    def first(self) -> int:
        return int(self.day.min())

    @cached_property
    def last(self) -> int:
        return int(self.day.max())

    @property
    def outlasts_a_week(self) -> bool:
        return bool(self.day.size and self.last - self.first >= WEEK)


@dataclass(frozen=True)
class Shift:
    """One series' move in one segment."""

    series: int
    segment: int
    usual: float
    change: float
    error: float
    n: int

    @property
    def z(self) -> float:
        return abs(self.change) / self.error if self.error else 0.0


@dataclass(frozen=True)
class Incident:
    since: int
    fired: int
    last: int  # the last day before it recovered, or the newest day
    ongoing: bool
    shifts: tuple[Shift, ...]  # first the one that shows it best
