"""Means and differences with 95% intervals, from sums that the query engine computed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from scipy.special import stdtr, stdtrit

Verdict = Literal["higher", "lower", "unclear"]

LEVEL = 0.95
FEWEST_TO_TELL = 5
# Each estimate is a ratio Σu / Σv over independent clusters; the other three sums give its error.
SUMS = ("u", "v", "uu", "uv", "vv")


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None  # None, like `high`, from a single conversation
    high: float | None
    n: int
    error: float | None
    clusters: float  # the number of equally weighted, independent units that it is worth

    @property
    def too_few(self) -> bool:
        return round(self.clusters) < FEWEST_TO_TELL

    @property
    def p_value(self) -> float:
        """Two-sided, against zero."""
        if self.too_few or self.error is None or self.value == 0:
            return 1.0
        if self.error == 0:
            return 0.0
        return 2 * float(stdtr(self.clusters - 1, -abs(self.value) / self.error))


def ratio(sums: Mapping[str, Any], step: float, inflation: float = 1.0) -> Estimate:
    """The ratio with its cluster-robust error.

    A few equal values show no spread, yet prove little: the variance also gets what one
    observation, a `step` away from the rest, would add.
    """
    value, clusters = sums["u"] / sums["v"], sums["v"] ** 2 / sums["vv"]
    if clusters < 1.5:
        return Estimate(value, None, None, sums["n"], None, clusters)
    spread = max(sums["uu"] - 2 * value * sums["uv"] + value**2 * sums["vv"], 0) / sums["v"] ** 2
    variance = spread * inflation * clusters / (clusters - 1) + (step / clusters) ** 2
    return with_t_interval(value, variance, sums["n"], clusters)


def mean(
    sums: Mapping[str, Any], step: float, bounds: tuple[float, float] | None, is_rate: bool
) -> Estimate:
    estimate = ratio(sums, 0 if is_rate else step)
    if estimate.low is None or estimate.high is None:
        return estimate
    if is_rate:
        return _with_wilson_interval(estimate, ratio(sums, step).error)
    low, high = bounds or (-math.inf, math.inf)
    clipped = max(estimate.low, low), min(estimate.high, high)
    return Estimate(estimate.value, *clipped, estimate.n, estimate.error, estimate.clusters)


def difference(before: Estimate, after: Estimate, extra_variance: float = 0.0) -> Estimate:
    """After minus before, for separate conversations."""
    value, n = after.value - before.value, before.n + after.n
    clusters = min(before.clusters, after.clusters)
    if before.error is None or after.error is None:
        return Estimate(value, None, None, n, None, clusters)
    return with_t_interval(value, before.error**2 + after.error**2 + extra_variance, n, clusters)


def verdicts(differences: Sequence[Estimate], chance: float = 1 - LEVEL) -> list[Verdict]:
    """Benjamini–Hochberg: of the changes called, at most this share is expected to be chance."""
    p_values = [estimate.p_value for estimate in differences]
    ranked = enumerate(sorted(p_values), 1)
    limit = max((p for rank, p in ranked if p <= chance * rank / len(p_values)), default=-1)
    return [
        "unclear" if p > limit else "higher" if estimate.value > 0 else "lower"
        for estimate, p in zip(differences, p_values, strict=True)
    ]


def critical_t(clusters: float, level: float = LEVEL) -> float:
    return float(stdtrit(max(clusters - 1, 1), (1 + level) / 2))


def with_t_interval(value: float, variance: float, n: int, clusters: float) -> Estimate:
    error = math.sqrt(variance)
    margin = critical_t(clusters) * error
    return Estimate(value, value - margin, value + margin, n, error, clusters)


def wilson(p: float, n: float, z: float) -> tuple[float, float]:
    """Wilson's interval holds near 0% and 100%."""
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * math.sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return max(min(centre - margin, p), 0.0), min(max(centre + margin, p), 1.0)


def _with_wilson_interval(rate: Estimate, error: float | None) -> Estimate:
    """Its n is what the weighted sample is worth."""
    p = min(max(rate.value, 0.0), 1.0)
    n = p * (1 - p) / rate.error**2 if rate.error and 1e-9 < p < 1 - 1e-9 else rate.clusters
    low, high = wilson(p, min(n, rate.n), critical_t(rate.clusters))
    return Estimate(p, low, high, rate.n, error, rate.clusters)
