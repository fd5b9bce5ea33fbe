"""Finds a project's incidents in the order in which they fired.

Each one's days are then cut out of every series that it moved. So it fires once, and stays out of
the baseline. The piece that was cut out is watched on its own, for a further fall.

A track that was cut is read on only as far as the search has come, since it may soon be cut again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from pipeline.analysis.incidents.bunching import unbunched
from pipeline.analysis.incidents.course import MEASURED_DAYS, Course, follow, shares_in
from pipeline.analysis.incidents.evidence import Evidence
from pipeline.analysis.incidents.history import (
    BASELINE_DAYS,
    LEAST_CHANGE,
    MEMORY_DAYS,
    WEEK,
    WHOLE,
    Floats,
    Incident,
    Layout,
    Shift,
    Track,
)
from pipeline.analysis.incidents.residuals import divided

WINDOWS = (1, 2, 3, 5, 7, 14)  # a sharp fall shows in a day; a slight one needs two weeks
FEWEST_BASELINE_DAYS = 5
# In standard errors: from which a series is named in another's alert, and by how much the one that
# fired looks clearer than it is.
CLEARLY_MOVED, LUCK = 3.0, 1.5
WITHDRAWN_BELOW = 2.0

# The chance allowed to one window on one day, summed over the whole project. The benchmark shows
# what this comes to in false alarms a quarter.
ALLOWANCE = 0.002
# Its shares: primary series overall; these in segments and the others overall; all the rest.
SHARES = (0.6, 0.3, 0.1)
MOST_FOR_ONE = 0.0004  # or a project with a single primary series would spend it all on that


@dataclass(frozen=True)
class _Firing:
    day: int
    chance: float
    segment: int
    sign: int


@dataclass(frozen=True)
class _Unread:
    """The days of a track that are next to be searched."""

    day: int
    days: int
    chance = -1.0  # before any firing of its day


def incidents(tracks: Sequence[Track], layout: Layout) -> Iterator[Incident]:
    tracks = unbunched([track for track in tracks if track.outlasts_a_week], len(layout.traffic))
    limits = _limits(tracks, layout)
    watched: dict[Track, _Firing | _Unread | None]
    watched = dict.fromkeys(tracks, _Unread(0, len(layout.traffic)))
    while firings := [(track, firing) for track, firing in watched.items() if firing]:
        lead, firing = min(firings, key=lambda pair: (pair[1].day, pair[1].chance))
        if isinstance(firing, _Unread):
            watched[lead] = _read_on(lead, layout, limits, firing)
            continue
        watched = {t: due for t, due in watched.items() if t.last >= firing.day - MEMORY_DAYS}
        course, shift = follow(lead, layout, firing.day, firing.segment, firing.sign)
        shifts = {lead: shift}
        if firing.sign != -lead.bad_sign:
            course, shifts = _with_the_rest(course, lead, shift, list(watched), layout, firing.day)
            if named := _named(shifts):
                yield Incident(course.since, firing.day, course.last, course.ongoing, named)
        elif course.last - course.since >= MEASURED_DAYS:
            # A change for the better is no incident. Once it has held, to lose it again is one.
            course = replace(course, last=len(layout.traffic) - 1)
        for track, shift in shifts.items():
            del watched[track]
            for part in _cut(track, layout, course, firing.day, int(np.sign(shift.change))):
                if part.outlasts_a_week:
                    watched[part] = _Unread(course.since, BASELINE_DAYS)


def _with_the_rest(
    course: Course, lead: Track, own: Shift, tracks: Sequence[Track], layout: Layout, fired: int
) -> tuple[Course, dict[Track, Shift]]:
    """Every track that may have moved. The one that shows the incident best tells its course."""
    shares = shares_in(course, tracks, layout)
    shifts = {lead: own} | {track: shift for track, shift in shares.items() if track is not lead}
    best = max(shifts, key=lambda track: shifts[track].z - LUCK * (track is lead))
    if best is not lead and shifts[best].z >= CLEARLY_MOVED and fired >= best.first + WEEK:
        sign = int(np.sign(shifts[best].change))
        better, shift = follow(best, layout, fired, course.segment, sign)
        moved = shares if better == course else shares_in(better, tracks, layout)
        if lead in moved:
            return better, {best: shift} | moved
    return course, shifts


def _named(shifts: dict[Track, Shift]) -> tuple[Shift, ...]:
    """None, if the days since it fired have left no change that stands out from chance."""
    large = [shift for track, shift in shifts.items() if abs(shift.change) >= track.least_change]
    clear = tuple(shift for shift in large if shift.z >= CLEARLY_MOVED)
    return clear or tuple(shift for shift in large[:1] if shift.z >= WITHDRAWN_BELOW)


def _limits(tracks: Sequence[Track], layout: Layout) -> dict[bool, Floats]:
    """The chance at which a segment fires, for primary series and for the others."""
    primary, others = (len({t.series for t in tracks if t.is_primary == p}) for p in (True, False))
    segments = int(layout.is_watched.sum()) - 1
    tests = np.array([primary, primary * segments + others, others * segments])
    tiers = np.minimum(ALLOWANCE * np.array(SHARES) / tests.clip(1), MOST_FOR_ONE)
    is_segment = np.arange(len(layout.is_watched)) != WHOLE
    return {p: tiers[is_segment + int(not p)] * layout.is_watched for p in (True, False)}


def _read_on(
    track: Track, layout: Layout, limits: dict[bool, Floats], unread: _Unread
) -> _Firing | _Unread | None:
    """The first firing on these days, else the days after them, if it has any."""
    day, end = max(unread.day, track.first + WEEK), track.last + 1
    if day >= end:
        return None
    start, stop = track.remembered_from(day - WINDOWS[-1]), min(day + unread.days, end)
    evidence = Evidence(track.during(start, stop), layout.during(start, stop))
    limit = limits[track.is_primary] / (1 if track.bad_sign else 2)
    if firing := _first_firing(evidence, day - start, limit, track.least_change):
        return replace(firing, day=firing.day + start)
    return _Unread(stop, 4 * unread.days)


def _first_firing(
    evidence: Evidence, earliest: int, limit: Floats, least_change: float
) -> _Firing | None:
    days = np.arange(earliest, len(evidence.change))
    starts = (days + 1 - np.array(WINDOWS)[:, None]).clip(evidence.first + WEEK)
    change, spread, variance = evidence.changes(starts, days[None] + 1)
    is_ready = (evidence.days.size[days] > 0) & (limit > 0)
    is_ready &= evidence.baseline_days[days, WHOLE, None] >= FEWEST_BASELINE_DAYS
    is_large = np.abs(change) >= np.maximum(LEAST_CHANGE * np.sqrt(spread), least_change)
    could = is_ready & is_large & (divided(np.abs(change), np.sqrt(variance)) > -ndtri(limit))
    window, day, segment = np.nonzero(could)
    span = evidence.span(starts[window, day], days[day] + 1, segment)
    chance = span.chance
    firing = np.flatnonzero(chance <= limit[segment])
    if not firing.size:
        return None
    i = firing[np.lexsort((chance[firing], day[firing]))[0]]
    sign = int(np.sign(span.change[i]))
    return _Firing(int(days[day[i]]), float(chance[i]), int(segment[i]), sign)


def _cut(track: Track, layout: Layout, course: Course, fired: int, sign: int) -> list[Track]:
    """What is left, and the piece. In that, a move back is a recovery and no new incident."""
    is_in = layout.holds(course.segment)[track.cell]
    is_in &= (track.day >= course.since) & (track.day <= course.last)
    rest = replace(track.only(~is_in), cuts=(*track.cuts, (course.segment, course.last)))
    # The start is an estimate, so only the later days are surely at the new level.
    piece = track.only(is_in & (track.day > fired))
    scope = course.segment or track.scope
    until = course.last if course.last + 1 < len(layout.traffic) else track.until
    return [rest, replace(piece, bad_sign=track.bad_sign or sign, scope=scope, until=until)]
