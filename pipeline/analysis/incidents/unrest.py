"""Days differ by more than sampling explains, and a good or bad spell may outlast a day.

A few weeks do not say by exactly how much. So a chance is averaged over these cases, each weighted
by how well it fits the baseline.
"""

import numpy as np

from pipeline.analysis.incidents.history import Floats

TYPICAL_UNREST = 0.04  # in standard deviations of one conversation
# For each case: the variance of a day's own level, and its correlation with the day before.
UNRESTS, _SPELLS = (a.ravel() for a in np.meshgrid((0.015 * 1.6 ** np.arange(9)) ** 2, (0.2, 0.7)))
LOG_PRIOR = -1.5 * np.log1p(UNRESTS / TYPICAL_UNREST**2 / 2)


def log_likelihood(change: Floats, sampling: Floats, per_unrest: Floats, spread: Floats) -> Floats:
    """Of each day's change, given that of the day before. By day, segment and case."""
    variance = sampling[..., None] + per_unrest[..., None] * UNRESTS
    scaled = change[..., None] / np.sqrt(variance)
    # The share of a day's scaled change that is its own level. Days without data have none.
    share = np.sqrt(spread[..., None] * UNRESTS / variance) * (change != 0)[..., None]
    correlation = _SPELLS * share * np.roll(share, 1, axis=0)
    correlation[0] = 0
    left = 1 - correlation**2
    surprise = (scaled - correlation * np.roll(scaled, 1, axis=0)) ** 2 / left
    likelihood: Floats = -(np.log(variance * left) + surprise) / 2
    return likelihood


def over_days(days: Floats) -> Floats:
    """Each case's unrest, times what its spells add to the variance of a mean of so many days."""
    count, spell = days.clip(1)[..., None], _SPELLS
    factor = (1 + spell) / (1 - spell) - 2 * spell * (1 - spell**count) / (count * (1 - spell) ** 2)
    unrest: Floats = UNRESTS * factor
    return unrest
