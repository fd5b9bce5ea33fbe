"""Conversations that come in bunches, from a script or a campaign, tell less than their number.

It shows as cells that jump apart from one day to the next, by far more than sampling explains. This
is learned before any incident is cut out, or the search would take the noise for incidents and so
never learn it.
"""

from dataclasses import replace

import numpy as np

from pipeline.analysis.incidents.history import BASELINE_DAYS, Floats, Track
from pipeline.analysis.incidents.residuals import baseline_ends, divided, median, pooled_spread

LEAST_BUNCH = 3  # the usual unrest of days covers less


def unbunched(track: Track) -> Track:
    """With each day's conversations worth as many independent ones as its baseline shows."""
    ends = baseline_ends(np.arange(track.last + 1), track.first, None)
    jumps = divided(_jumps(track), pooled_spread(track, ends))
    # A median, since an incident is such a jump too.
    baselines = ends[:, None] - np.arange(1, BASELINE_DAYS + 1)
    bunch = median(np.append(jumps, np.nan)[baselines.clip(-1)], fewest=3)
    if not (bunch >= LEAST_BUNCH).any():
        return track
    sums = track.sums.copy()
    sums[2:5] *= np.where(bunch >= LEAST_BUNCH, bunch, 1)[track.day]  # the squares
    return replace(track, sums=sums)


def _jumps(track: Track) -> Floats:
    """By day: the variance of one conversation that its cells' changes imply, beyond their mean."""
    u, v, _, _, vv = track.sums[:5]
    change, noise = np.diff(u / v), vv / v**2
    weight = (np.diff(track.cell) == 0) / (noise[1:] + noise[:-1])
    cells, size, total, squares = (
        np.bincount(track.day[1:], term, track.last + 1)
        for term in (weight > 0, weight, weight * change, weight * change**2)
    )
    return np.where(cells > 1, divided(squares - divided(total**2, size), cells - 1), np.nan)
