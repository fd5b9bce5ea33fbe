"""Whether to trust a judge, label more, or recalibrate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
import polars as pl

from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT, Agreement, Confusion, confusion
from pipeline.analysis.resampling import middle
from pipeline.model.metric import Metric

Finding = Literal["trust", "trends", "more_labels", "no_variety", "poor", "unclear_metric", "fell"]

GOOD_KAPPA, FAIR_KAPPA = 0.6, 0.4
LEAST_FALL = 0.1
FALSE_FALLS = 0.02  # the chance of calling one in a history that has none
# A kappa right on a threshold would need endless labels.
FINEST_GAP = 0.05
MOST_STRETCHES = 10


@dataclass(frozen=True)
class Fall:
    since: date
    of_labelling: bool  # `since` is when the labels were given, not when the conversations were
    before: float
    after: float


@dataclass(frozen=True)
class Trust:
    finding: Finding
    more_labels: int = 0
    fall: Fall | None = None


def trust(
    found: Agreement, conversations: int, people: Agreement | None, fall: Fall | None
) -> Trust:
    """`people` is their agreement with each other."""
    if fall:
        return Trust("fell", fall=fall)
    if conversations < FEWEST_FOR_A_VERDICT:
        return Trust("more_labels", FEWEST_FOR_A_VERDICT - conversations)
    kappa, low, high = found.weighted_kappa, found.kappa_low, found.kappa_high
    if kappa is None or low is None or high is None:
        return Trust("no_variety")
    if low >= FAIR_KAPPA:
        return Trust("trust" if low >= GOOD_KAPPA else "trends")
    if high < FAIR_KAPPA:
        no_better = people and people.kappa_high is not None and people.kappa_high < FAIR_KAPPA
        return Trust("unclear_metric" if no_better else "poor")
    # The interval shrinks with the root of the labels, until it is clear of the threshold.
    margin = kappa - low if kappa >= FAIR_KAPPA else high - kappa
    needed = conversations * (margin / max(abs(kappa - FAIR_KAPPA), FINEST_GAP)) ** 2
    return Trust("more_labels", _round_up(max(needed - conversations, 10)))


def confusion_of(pairs: pl.DataFrame, metric: Metric) -> Confusion:
    """From `conversation`, `human` and `judge`."""
    conversation, human, judge = (pairs[c].to_numpy() for c in ("conversation", "human", "judge"))
    return confusion(conversation, human, judge, metric)


def over_time(pairs: pl.DataFrame, metric: Metric) -> list[tuple[date, Agreement]]:
    """By the first `day` of each stretch of days. Each has about as many labels, and enough."""
    stretches = min(pairs["conversation"].n_unique() // FEWEST_FOR_A_VERDICT, MOST_STRETCHES)
    stretch = (pl.col("day").rank("average") - 1) * stretches // pl.len()
    parts = pairs.sort("day").with_columns(stretch=stretch).partition_by("stretch")
    return [(part["day"][0], confusion_of(part, metric).statistics()) for part in parts]


def find_fall(samples: Sequence[pl.DataFrame], metric: Metric) -> Fall | None:
    """Whether the newest labels agree less than those before them, and still do.

    Each sample is set against itself: hard cases after random ones are no fall. Traffic drifts by
    the `day` of conversations, and what people mean by good drifts by the day `labelled_on`.
    """
    cuts = [
        (pairs, clock, days)
        for pairs in samples
        for clock in ("day", "labelled_on")
        if (days := _cut_days(pairs, clock))
    ]
    level = 1 - 2 * FALSE_FALLS / max(sum(len(days) for *_, days in cuts), 1)
    falls = []
    for pairs, clock, days in cuts:
        newest = None
        for day in days:
            is_late = pl.col(clock) >= day
            early, late = (confusion_of(pairs.filter(side), metric) for side in (~is_late, is_late))
            (kappas, costs, _), (late_kappas, late_costs, _) = early.redraw(1), late.redraw(2)
            newest = np.median(late_kappas) if newest is None else newest
            drops = kappas - late_kappas
            least, _ = middle(drops, min(early.clusters, late.clusters), level)
            # Kappa also falls when failures grow rare, with no more mistakes than before.
            more_mistakes = np.mean(late_costs > costs) > 0.95
            if least > 0 and more_mistakes and np.median(kappas) - newest >= LEAST_FALL:
                before, after = (side.statistics().weighted_kappa or 0.0 for side in (early, late))
                fall = Fall(day, clock == "labelled_on", before, after)
                falls.append((drops.mean() / drops.std(), fall))
    return max(falls, key=lambda found: found[0])[1] if falls else None


def _cut_days(pairs: pl.DataFrame, clock: str) -> list[date]:
    """The first days of the newest 30, 60, 120… conversations, with as many before them."""
    days = pairs.unique(["conversation", clock])[clock].sort(descending=True)
    cuts, size = [], FEWEST_FOR_A_VERDICT
    while size < len(days):
        if (days < days[size - 1]).sum() >= FEWEST_FOR_A_VERDICT:
            cuts.append(days[size - 1])
        size *= 2
    return list(dict.fromkeys(cuts))


def _round_up(number: float) -> int:
    unit = 10 ** max(int(math.log10(number)) - 1, 1)
    return int(math.ceil(number / unit) * unit)
