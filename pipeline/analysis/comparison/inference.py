"""A difference's interval and test, and what an unclear one leaves open."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scipy.special import ndtri

from pipeline.analysis.estimates import (
    FEWEST_TO_TELL,
    Estimate,
    critical_t,
    wilson,
    with_t_interval,
)

POWER = 0.8
SMALL_IN_DEVIATIONS = 0.1
SMALL_IN_STEPS = 0.01

Sums = Mapping[str, float]  # a row of `contrast_sums`


@dataclass(frozen=True)
class Reach:
    detectable: float  # a true change of this size is called four times in five
    target: float  # the size in question: what was seen, or the least that would matter
    more: int  # scored conversations that would show it; 0 if any change is smaller already


def contrast(
    sums: Sums, clusterings: Sequence[str], step: float, is_rate: bool, doubt: float = 0.0
) -> Estimate:
    """`doubt` is variance from elsewhere. The error is the test's, which is the more cautious."""
    n = int(sums["n_a"] + sums["n_b"])
    # Rounding must not pass for a difference where every score is the same.
    value = 0.0 if abs(sums["value"]) < 1e-9 * abs(sums["mean_a"]) else sums["value"]
    variance, df = _variance(sums, clusterings)
    clusters = min(df + 1, n)
    if (smaller := min(sums["n_a"], sums["n_b"])) < FEWEST_TO_TELL:
        clusters = min(clusters, smaller)
    if clusters < 1.5:
        return Estimate(value, None, None, n, None, clusters)

    worth_a, worth_b = sums["worth_a"], sums["worth_b"]
    # A few equal values prove little: allow for one more that is a step away.
    floor = (step / min(worth_a, worth_b)) ** 2
    simple = sums["spread_a"] / worth_a + sums["spread_b"] / worth_b + floor
    design = (variance + floor) / simple if simple else 1.0
    # If nothing changed, a small side that shows no spread has that of the large one.
    pooled = design * (_spread(sums) * (1 / worth_a + 1 / worth_b) + floor)
    error = math.sqrt(max(variance + floor, pooled) + doubt)
    if not is_rate:
        # Times and costs have long tails, which a small side may not have met yet.
        own = variance + floor + doubt if step else error**2
        return replace(with_t_interval(value, own, n, clusters), error=error)
    t = critical_t(clusters)
    below, above = (math.hypot(m, t * doubt**0.5) for m in _rate_margins(sums, design, t))
    error = max(error, (below if value > 0 else above) / t)
    return Estimate(value, max(value - below, -1), min(value + above, 1), n, error, clusters)


def small_change(sums: Sums, step: float) -> float:
    """The least that is taken to matter: a tenth of the spread between conversations."""
    return max(SMALL_IN_DEVIATIONS * math.sqrt(_spread(sums)), SMALL_IN_STEPS * step)


def reach(estimate: Estimate, small: float, chance: float) -> Reach | None:
    """For a test that is held to `chance`. The need grows as one over the size squared."""
    if estimate.too_few or estimate.error is None or estimate.low is None or estimate.high is None:
        return None
    detectable = (critical_t(estimate.clusters, 1 - chance) + float(ndtri(POWER))) * estimate.error
    target = max(abs(estimate.value), small)
    if max(-estimate.low, estimate.high) <= small or target == 0:
        return Reach(detectable, target, 0)
    more = max(estimate.n * ((detectable / target) ** 2 - 1), 1)
    unit = 10 ** max(int(math.log10(more)) - 1, 0)  # two digits are all that it has
    return Reach(detectable, target, math.ceil(more / unit) * unit)


def _variance(sums: Sums, clusterings: Sequence[str]) -> tuple[float, float]:
    """The first clustering's, plus what each other shows beyond independent conversations."""
    first, *others = ((sums[f"{c}_variance"], sums[f"{c}_df"]) for c in clusterings)
    variance, df = first
    for own, own_df in others:
        if round(own_df + 1) >= FEWEST_TO_TELL:
            # Few clusters may show no excess by luck, so they set the degrees of freedom anyway.
            variance, df = variance + max(own - sums["independent"], 0), min(df, own_df)
    return variance, df


def _spread(sums: Sums) -> float:
    worth_a, worth_b = sums["worth_a"], sums["worth_b"]
    return (sums["spread_a"] * worth_a + sums["spread_b"] * worth_b) / (worth_a + worth_b)


def _rate_margins(sums: Sums, design: float, t: float) -> tuple[float, float]:
    """Newcombe's interval, from each side's Wilson interval, so that it holds for rare events."""
    below, above = {}, {}
    for side in "ab":
        rate = min(max(sums[f"mean_{side}"], 0.0), 1.0)
        low, high = wilson(rate, sums[f"worth_{side}"] / max(design, 1), t)
        below[side], above[side] = rate - low, high - rate
    gain = math.sqrt(min(design, 1))  # from pairs and strata
    return gain * math.hypot(below["b"], above["a"]), gain * math.hypot(above["b"], below["a"])
