"""Once a series has fired: since when, where, until when, and what else moved with it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self

import numpy as np

from pipeline.analysis.incidents.evidence import Evidence, Span
from pipeline.analysis.incidents.history import (
    BASELINE_DAYS,
    LEAST_CHANGE,
    SAME_START_DAYS,
    WEEK,
    WHOLE,
    Layout,
    Shift,
    Track,
)
from pipeline.analysis.incidents.residuals import divided

MEASURED_DAYS = 14  # a long incident is measured on its first days
LONGEST_UNSEEN_DAYS = 21
# How much better, in squared standard errors, an explanation must fit to be preferred.
NARROWER_BY, LATER_BY = 4, 12
RECOVERED_AT = 7  # the log of the odds that it is back to usual
MAY_HAVE_MOVED = 1.5  # standard errors


@dataclass(frozen=True)
class Course:
    segment: int
    since: int
    last: int
    ongoing: bool

    @property
    def measured_until(self) -> int:
        return min(self.last + 1, self.since + MEASURED_DAYS)

    def later_by(self, days: int) -> Self:
        return replace(self, since=self.since + days, last=self.last + days)


def follow(
    track: Track, layout: Layout, fired: int, segment: int, sign: int
) -> tuple[Course, Shift]:
    """On the days around it alone, or each incident would cost a whole history."""
    start, stop = track.remembered_from(fired - LONGEST_UNSEEN_DAYS), fired + 2 * MEASURED_DAYS
    while True:
        near = track.during(start, stop), layout.during(start, stop)
        if found := _follow(*near, fired - start, segment, sign, stop >= len(layout.traffic)):
            return found[0].later_by(start), found[1]
        stop += 2 * (stop - start)


def shares_in(course: Course, tracks: Iterable[Track], layout: Layout) -> dict[Track, Shift]:
    """The tracks' moves in the same place and days, where they may have made one."""
    start, stop = max(course.since - BASELINE_DAYS, 0), course.measured_until
    here = course.later_by(-start), layout.during(start, stop)
    return {
        track: shift
        for track in tracks
        if track.last >= course.since and (shift := _share(track.during(start, stop), *here))
    }


def _follow(
    track: Track, layout: Layout, fired: int, segment: int, sign: int, is_to_date: bool
) -> tuple[Course, Shift] | None:
    """None, if it takes later days to tell."""
    running, frozen_at = Evidence(track, layout), cache(partial(Evidence, track, layout))
    is_here = layout.holds(segment)
    ends = [end for cut, end in track.cuts if end < fired and is_here[layout.holds(cut)].any()]
    earliest = max(fired - LONGEST_UNSEEN_DAYS, track.first + WEEK, *(end + 1 for end in ends))
    starts = np.arange(earliest, fired + 1)
    stop = fired + 1
    # The days after it fired sharpen the start and the place, which in turn sharpen the end.
    for _ in range(2):
        begins = starts[running.days.size[starts, segment] > 0]
        begins = begins if begins.size else starts
        since = int(begins[(sign * running.span(begins, stop, segment).fit).argmax()])
        frozen = frozen_at(since)
        segment = _place(frozen, layout, since, fired, stop, sign)
        last = _last_bad_day(frozen, segment, since, fired)
        if last is None and track.until is not None and track.until < len(layout.traffic):
            last = max(track.until, fired)  # a further fall ends with the incident around it
        if last is None and not is_to_date:
            return None
        course = _course(layout, segment, since, fired, last)
        stop = max(course.measured_until, fired + 1)
    measured = frozen.span(np.array([since]), course.measured_until, segment)
    return course, _shift(track, measured, segment)


def _share(track: Track, course: Course, layout: Layout) -> Shift | None:
    since, stop = course.since, course.measured_until
    is_in = layout.holds(course.segment)[track.cell] & (track.day >= since)
    if not is_in.any() or since < track.first + WEEK:
        return None
    evidence = Evidence(track, layout, frozen_at=since)
    span = evidence.span(np.arange(since, stop), stop, course.segment)
    sign = track.bad_sign or np.sign(span.change[0])
    z, fit = sign * span.z[0], sign * span.fit
    if z < MAY_HAVE_MOVED:
        return None
    # One that clearly began days later is an incident of its own.
    if (z * fit[SAME_START_DAYS + 1 :].max(initial=0) / fit[0]) ** 2 > z**2 + LATER_BY:
        return None
    return _shift(track, span, course.segment)


def _place(frozen: Evidence, layout: Layout, since: int, fired: int, stop: int, sign: int) -> int:
    """The segment that explains most of the change; all traffic, unless one clearly does better.

    It goes by sampling error alone, since a bad day is bad in every segment.
    """
    size = frozen.days.size[since:stop]
    total = (size * frozen.change[since:stop]).sum(axis=0)
    spread = divided((size * frozen.spread[since:stop]).sum(axis=0), size.sum(axis=0))
    fit = divided((sign * total).clip(0) ** 2, size.sum(axis=0) * spread[WHOLE])
    fit[WHOLE] += NARROWER_BY
    had_begun = frozen.days.size[since : fired + 1].sum(axis=0) > 0
    return int((fit * layout.is_watched * had_begun).round(6).argmax())


def _last_bad_day(frozen: Evidence, segment: int, since: int, fired: int) -> int | None:
    """It lasts until the days are back at the level from before it, however long that takes."""
    first = frozen.span(since, fired + 1, segment)
    later = np.arange(fired + 1, len(frozen.change))
    days = frozen.span(later, later + 1, segment)
    # The first reading overstates the change: it fired by being extreme.
    size = max(abs(first.change) * 2 / 3, 1.5 * LEAST_CHANGE * np.sqrt(first.spread))
    level = np.sign(first.change) * size
    # A rare event's absence says little, so no day is taken to be steadier than the first ones.
    unsteady = divided(frozen.spread[fired, segment], frozen.days.size[later, segment])
    odds = divided(level * (level / 2 - days.change), np.maximum(days.variance, unsteady))
    last, total = fired, 0.0
    for day, gain, n in zip(later, odds, days.n, strict=True):
        total = max(total + gain, 0)
        if total >= RECOVERED_AT:
            return last
        if n and not total:
            last = int(day)
    return None


def _course(layout: Layout, segment: int, since: int, fired: int, last: int | None) -> Course:
    if last is not None:
        return Course(segment, since, last, False)
    # A model that was withdrawn cannot recover, but its trouble is over.
    last_used = int(np.flatnonzero(layout.traffic[:, segment])[-1])
    days_gone = layout.traffic[last_used + 1 :, WHOLE].astype(bool).sum()
    if days_gone >= WEEK:
        return Course(segment, since, max(last_used, fired), False)
    return Course(segment, since, len(layout.traffic) - 1, True)


def _shift(track: Track, span: Span, segment: int) -> Shift:
    """Over the first of the span's runs of days."""
    usual, change, variance, n = (
        float(a[0]) for a in (span.usual, span.change, span.variance, span.n)
    )
    return Shift(track.series, segment or track.scope, usual, change, variance**0.5, round(n))
