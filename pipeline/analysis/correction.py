"""What people would have said of all traffic, from many verdicts and a few random labels.

This is prediction-powered inference with a tuned weight (PPI++; Angelopoulos, Duchi and Zrnic):
the labels' mean, less a multiple of how far the judge finds the labelled conversations from usual.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.estimates import Estimate
from pipeline.analysis.resampling import DRAWS, Codes, Matrix, group_of, middle, redrawn

FEWEST_LABELS = 20
# Above 1, unlike PPI++'s: a judge that hedges toward the middle of a scale needs stretching.
MOST_TRUST = 2.0
IMAGINED_LABELS = 2  # for a rate, Jeffreys' prior: half of a label in each of the four cases


@dataclass(frozen=True)
class Labelled:
    """One entry for each randomly drawn conversation."""

    label: Matrix  # people's mean; NaN where they found that the metric does not apply
    surprise: Matrix  # the verdict minus the judge's mean over all traffic; 0 without a verdict
    weight: Matrix  # the conversations that it stands for
    user: Codes


def corrected_mean(
    labelled: Labelled,
    judged: float,
    error: float,
    bounds: tuple[float, float],
    outside_sample: int = 0,
) -> Estimate | None:
    """`judged` is the judge's mean over all traffic, and `error` its standard error.

    `outside_sample` of the labelled conversations had no part in that mean. The more there are
    beside those that had, the less it can tell about them.
    """
    applies = np.isfinite(labelled.label)
    if (n := int(applies.sum())) < FEWEST_LABELS:
        return None
    weight, group = labelled.weight / labelled.weight.mean(), group_of(labelled.user)
    sums = np.zeros((group.max() + 1, 7))
    np.add.at(sums, group, weight[:, None] * _terms(labelled.label, labelled.surprise))
    clusters = float(sums[:, 1].sum() ** 2 / (sums[:, 1] @ sums[:, 1]))
    noise = outside_sample * error**2
    value = float(np.clip(_estimate(sums.sum(axis=0, keepdims=True), noise)[0], *bounds))
    if clusters < 1.5:
        return Estimate(value, None, None, n, None, clusters)
    shift = np.random.default_rng(1).normal(0, error, DRAWS)
    draws = _estimate(redrawn(sums, _imagined(judged, *bounds), IMAGINED_LABELS), noise, shift)
    low, high = middle(draws.clip(*bounds), clusters)
    return Estimate(value, min(low, value), max(high, value), n, float(draws.std()), clusters)


def _terms(label: Matrix, surprise: Matrix) -> Matrix:
    applies, y, z = np.isfinite(label), np.nan_to_num(label), surprise
    return np.stack([np.ones_like(y), applies, y, z, z * z, y * z, applies * z], axis=1)


def _imagined(judged: float, lowest: float, highest: float) -> Matrix:
    """The judge is a point off in each direction, at each end. For a rate, that is every case."""
    labels = np.array([lowest, lowest + 1, highest - 1, highest], float)
    verdicts = np.array([lowest + 1, lowest, highest, highest - 1], float)
    if highest - lowest == 1:
        verdicts[:2] = labels[:2]
    return _terms(labels, verdicts - judged)


def _estimate(totals: Matrix, noise: float, shift: Matrix | float = 0.0) -> Matrix:
    """For each row of summed `_terms`. `shift` is how far the judge's mean is off."""
    _, applies, y, z, zz, yz, az = (totals / totals[:, :1]).T
    mean = y / applies
    # A judge that tells nothing about the labels gets no weight, which leaves their own mean.
    trust = np.clip((yz - mean * az) / (zz - z**2 + noise + 1e-12), 0, MOST_TRUST)
    return np.asarray(mean - trust * (z - shift) / applies)
