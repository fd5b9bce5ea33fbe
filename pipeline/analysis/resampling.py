"""Intervals from few labels: a Bayesian bootstrap over clusters.

Thirty labels often hold no example of a rare mistake, and a plain bootstrap is then sure that it
never happens. So each redraw also holds a few imagined cases, worth a label or two.
They shape the interval only, never the estimate.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, stdtrit

from pipeline.analysis.estimates import LEVEL

Matrix = NDArray[np.float64]
Codes = NDArray[np.int64]

DRAWS = 2_000
# More clusters are merged at random. The groups are as independent, and cost no more to redraw.
MOST_GROUPS = 400


def group_of(clusters: ArrayLike) -> Codes:
    """For each entry, a number from 0 that its whole cluster shares."""
    distinct, positions = np.unique(clusters, return_inverse=True)
    return np.random.default_rng(0).permutation(len(distinct))[positions] % MOST_GROUPS


def redrawn(
    sums: Matrix, imagined: Matrix, worth: float, sizes: Matrix | None = None, seed: int = 0
) -> Matrix:
    """The totals of each column of `sums`, in each redraw. A row stands for `sizes` groups.

    The rows of `imagined` are together `worth` this many labels.
    """
    rng = np.random.default_rng(seed)
    if sizes is None:
        seen = _group_weights(seed)[: len(sums)].T
    else:
        seen = rng.standard_gamma(sizes, (DRAWS, len(sums)))
    return (
        seen @ sums + rng.standard_gamma(worth / len(imagined), (DRAWS, len(imagined))) @ imagined
    )


@lru_cache(4)
def _group_weights(seed: int) -> Matrix:
    """Drawn once, since a page redraws dozens of samples."""
    return np.random.default_rng([seed, 1]).standard_exponential((MOST_GROUPS, DRAWS))


def middle(draws: Matrix, clusters: float, level: float = LEVEL) -> tuple[float, float]:
    """Percentiles, moved outward as a t interval is for few clusters (Hesterberg's expansion)."""
    freedom = max(clusters - 1, 1)
    tail = ndtr(stdtrit(freedom, (1 - level) / 2) * np.sqrt((clusters + 1) / freedom))
    low, high = np.quantile(draws, [tail, 1 - tail], method="weibull")
    return float(low), float(high)
