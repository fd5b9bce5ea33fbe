"""Conversations that come in bunches, from a script or a campaign, tell less than their number.

It shows as cells that jump apart from one day to the next, by far more than sampling explains. This
is learned before any incident is cut out, or the search would take the noise for incidents and so
never learn it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pipeline.analysis.incidents.history import BASELINE_DAYS, Floats, Track
from pipeline.analysis.incidents.residuals import (
    baseline_ends,
    divided,
    median,
    pooled_spread,
    totals_by,
)

LEAST_BUNCH = 3  # the usual unrest of days covers less
TOO_RARE_BELOW = 0.1  # far less than sampling gives: on most days, nothing happened


def unbunched(tracks: Sequence[Track], days: int) -> list[Track]:
    """With each day's conversations worth as many independent ones as its baseline shows."""
    if not tracks:
        return []
    own = np.stack([_bunch(track, days) for track in tracks])
    # A median understates it for rare events, which most of the other series are.
    borrows = (own < TOO_RARE_BELOW) | np.array([[not track.is_primary] for track in tracks])
    bunches = np.where(borrows, np.fmax(own, median(own.T, fewest=1)), own)
    return [_discounted(track, bunch) for track, bunch in zip(tracks, bunches, strict=True)]


def _discounted(track: Track, bunch: Floats) -> Track:
    if not (bunch >= LEAST_BUNCH).any():
        return track
    sums = track.sums.copy()
    sums[2:5] *= np.where(bunch >= LEAST_BUNCH, bunch, 1)[track.day]  # the squares
    return replace(track, sums=sums)


def _bunch(track: Track, days: int) -> Floats:
    """By day: how many conversations are worth one. A median, since an incident is a jump too."""
    ends = baseline_ends(np.arange(days), track.first, None)
    jumps, spread = _jumps(track, days), pooled_spread(track, ends)
    ratios = np.append(divided(jumps, spread), np.nan)
    return median(ratios[(ends[:, None] - np.arange(1, BASELINE_DAYS + 1)).clip(-1)], fewest=3)


def _jumps(track: Track, days: int) -> Floats:
    """By day: the variance of one conversation that its cells' changes imply, beyond their mean."""
    u, v, _, _, vv = track.sums[:5]
    change, noise = np.diff(u / v), vv / v**2
    weight = (np.diff(track.cell) == 0) / (noise[1:] + noise[:-1])
    cells, size, total, squares = (
        totals_by(track.day[1:], term, days)
        for term in (weight > 0, weight, weight * change, weight * change**2)
    )
    return np.where(cells > 1, divided(squares - divided(total**2, size), cells - 1), np.nan)
