"""Finds a project's incidents in the order in which they fired.

Each one's days are then cut out of every series that it moved. So it fires once, and stays out of
the baseline. The piece that was cut out is watched on its own, for a further fall.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from pipeline.analysis.incidents.course import MEASURED_DAYS, Course, follow, share_in
from pipeline.analysis.incidents.evidence import Evidence
from pipeline.analysis.incidents.history import (
    LEAST_CHANGE,
    WEEK,
    WHOLE,
    Floats,
    Incident,
    Layout,
    Shift,
    Track,
)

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


def incidents(tracks: Sequence[Track], layout: Layout) -> Iterator[Incident]:
    tracks = [track for track in tracks if track.outlasts_a_week]
    limits = _limits(tracks, layout)
    watched = {track: _first_firing(track, layout, limits) for track in tracks}
    while firings := [(track, firing) for track, firing in watched.items() if firing]:
        lead, firing = min(firings, key=lambda pair: (pair[1].day, pair[1].chance))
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
                    watched[part] = _first_firing(part, layout, limits)


def _with_the_rest(
    course: Course, lead: Track, own: Shift, tracks: Sequence[Track], layout: Layout, fired: int
) -> tuple[Course, dict[Track, Shift]]:
    """Every track that may have moved. The one that shows the incident best tells its course."""

    def shares(course: Course) -> dict[Track, Shift]:
        return {t: shift for t in tracks if (shift := share_in(course, t, layout))}

    shifts = {lead: own} | {t: shift for t, shift in shares(course).items() if t is not lead}
    best = max(shifts, key=lambda track: shifts[track].z - LUCK * (track is lead))
    if best is not lead and shifts[best].z >= CLEARLY_MOVED and fired >= best.day.min() + WEEK:
        sign = int(np.sign(shifts[best].change))
        better, shift = follow(best, layout, fired, course.segment, sign)
        if lead in (moved := shares(better)):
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


def _first_firing(track: Track, layout: Layout, limits: dict[bool, Floats]) -> _Firing | None:
    evidence = Evidence(track, layout)
    limit = limits[track.is_primary] / (1 if track.bad_sign else 2)
    is_ready = (evidence.days.size > 0) & (
        evidence.baseline_days[:, [WHOLE]] >= FEWEST_BASELINE_DAYS
    )
    is_ready[: evidence.first + WEEK] = False
    day, segment = (np.tile(axis, len(WINDOWS)) for axis in np.nonzero(is_ready & (limit > 0)))
    start = (day + 1 - np.repeat(WINDOWS, len(day) // len(WINDOWS))).clip(evidence.first + WEEK)
    change, variance = evidence.changes(start, day + 1, segment)
    could = np.abs(change) > -ndtri(limit)[segment] * np.sqrt(variance)
    start, day, segment = start[could], day[could], segment[could]
    span = evidence.span(start, day + 1, segment)
    least = np.maximum(LEAST_CHANGE * np.sqrt(span.spread), track.least_change)
    chance = span.chance
    firing = np.flatnonzero((chance <= limit[segment]) & (np.abs(span.change) >= least))
    if not firing.size:
        return None
    i = firing[np.lexsort((chance[firing], day[firing]))[0]]
    return _Firing(int(day[i]), float(chance[i]), int(segment[i]), int(np.sign(span.change[i])))


def _cut(track: Track, layout: Layout, course: Course, fired: int, sign: int) -> list[Track]:
    """What is left, and the piece. In that, a move back is a recovery and no new incident."""
    is_in = layout.holds(course.segment)[track.cell]
    is_in &= (track.day >= course.since) & (track.day <= course.last)
    rest = replace(track.only(~is_in), cuts=(*track.cuts, (course.segment, course.last)))
    # The start is an estimate, so only the later days are surely at the new level.
    piece = track.only(is_in & (track.day > fired))
    scope = course.segment or track.scope
    return [rest, replace(piece, bad_sign=track.bad_sign or sign, scope=scope)]
