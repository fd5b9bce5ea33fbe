"""How each weekday differs from the others, as the weeks before it show."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.incidents.history import WEEK, WHOLE, Floats, Ints
from pipeline.analysis.incidents.residuals import Residuals, divided, in_baseline

# Before its own history says, in standard deviations of one conversation: by how much a weekday
# may differ, and by how much more in a segment than in all traffic.
WEEKDAY_EFFECT, OWN_EFFECT = 0.2, 0.1


class Rhythm(NamedTuple):
    """By day and segment. The errors are variances, per unit of one conversation's."""

    effect: Floats
    error: Floats
    error_per_unrest: Floats


def weekly_rhythm(days: Residuals, spread: Floats, weight: Floats, ends: Ints) -> Rhythm:
    weighted = weight * days.change
    terms = np.stack([weight, weighted, divided(weight**2, days.size), weight**2], axis=2)
    size, total, sampling, unrest = np.moveaxis(in_baseline(terms, ends, WEEK), -1, 0)
    # Against the other weekdays, so that an earlier change of level is no weekday's effect.
    total = total - size * divided(in_baseline(weighted, ends), in_baseline(weight, ends))

    def shrunk(toward: Floats | float, variance: Floats | float) -> Rhythm:
        precision = size + 1 / variance
        return Rhythm(
            (total + toward / variance) / precision,
            (sampling + 1 / variance) / precision**2,
            unrest / precision**2,
        )

    alone = shrunk(0, WEEKDAY_EFFECT**2)
    scale = np.sqrt(spread / spread[:, [WHOLE]])
    rhythm = shrunk(alone.effect[:, [WHOLE]] * scale, OWN_EFFECT**2 + alone.error[:, [WHOLE]])
    for borrowed, own in zip(rhythm, alone, strict=True):
        borrowed[:, WHOLE] = own[:, WHOLE]
    return rhythm
