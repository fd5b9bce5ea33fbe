"""Judges against the same labels. Intervals count conversations, since their labels agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pipeline.analysis.agreement import BOOTSTRAP_DRAWS, Matrix
from pipeline.analysis.estimates import Estimate, mean, ratio

Codes = NDArray[np.int64]

NO_SCORE = -1  # "not applicable", which has no place on a scale
# The lowest confidence of each band. Judges seldom admit to less than the second.
CONFIDENCE_BANDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Pairs:
    """One entry for each label. Values are positions among the metric's values, or NO_SCORE."""

    conversation: Codes  # numbered from 0, with no gaps
    human: Codes
    judge: Codes
    confidence: Matrix

    @property
    def right(self) -> Matrix:
        return np.asarray(self.human == self.judge, dtype=np.float64)


@dataclass(frozen=True)
class Interval:
    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Band:
    confidence: float  # the mean within the band
    n: int
    exact: Interval


def exact(pairs: Pairs) -> Interval:
    return _rate(pairs.conversation, pairs.right)


def exact_difference(first: Pairs, other: Pairs) -> Estimate:
    """Other minus first, on the same labels."""
    return ratio(_sums(first.conversation, other.right - first.right), step=1)


def kappa(pairs: Pairs, is_ordered: bool) -> Interval | None:
    """As in `agreement`: quadratic weights on a scale, and only where both gave a score."""
    return _percentiles(_kappas(pairs, is_ordered))


def kappa_difference(first: Pairs, other: Pairs, is_ordered: bool) -> Interval | None:
    """Both are computed on the same resamples, which is what pairs them."""
    return _percentiles(_kappas(other, is_ordered) - _kappas(first, is_ordered))


def auroc(pairs: Pairs) -> Interval | None:
    """The chance that a right answer has more confidence than a wrong one; ties count half."""
    order = np.argsort(pairs.confidence)
    _, starts = np.unique(pairs.confidence[order], return_index=True)
    weights = _resamples(int(pairs.conversation.max()) + 1)[:, pairs.conversation[order]]
    right = np.add.reduceat(weights * pairs.right[order], starts, axis=1)
    wrong = np.add.reduceat(weights, starts, axis=1) - right
    wins = (right * (wrong.cumsum(axis=1) - wrong / 2)).sum(axis=1)
    with np.errstate(invalid="ignore"):
        return _percentiles(wins / (right.sum(axis=1) * wrong.sum(axis=1)))


def by_confidence(pairs: Pairs) -> list[Band]:
    bands = np.digitize(pairs.confidence, CONFIDENCE_BANDS)
    return [
        Band(
            float(pairs.confidence[within].mean()),
            int(within.sum()),
            _rate(pairs.conversation[within], pairs.right[within]),
        )
        for within in (bands == band for band in np.unique(bands))
    ]


def make_pairs(rows: Sequence[tuple[str, int, int, float]]) -> Pairs:
    """From each label's conversation, its value, the judge's value and the judge's confidence."""
    ids, human, judge, confidence = map(np.array, zip(*rows, strict=True))
    return Pairs(np.unique(ids, return_inverse=True)[1], human, judge, confidence)


def _rate(conversation: Codes, right: Matrix) -> Interval:
    estimate = mean(_sums(conversation, right), step=1, bounds=None, is_rate=True)
    return Interval(estimate.value, estimate.low, estimate.high)


def _sums(conversation: Codes, values: Matrix) -> dict[str, float]:
    u, v = np.bincount(conversation, values), np.bincount(conversation)
    sums = {"u": u.sum(), "v": v.sum(), "uu": u @ u, "uv": u @ v, "vv": v @ v}
    return {"n": len(values), **{name: float(total) for name, total in sums.items()}}


def _kappas(pairs: Pairs, is_ordered: bool) -> Matrix:
    """For each of `_resamples`."""
    scored = (pairs.human != NO_SCORE) & (pairs.judge != NO_SCORE)
    conversation, human, judge = (x[scored] for x in (pairs.conversation, pairs.human, pairs.judge))
    n, values = int(pairs.conversation.max()) + 1, max(pairs.human.max(), pairs.judge.max(), 0) + 1
    distance = np.subtract.outer(np.arange(values), np.arange(values))
    cost = distance**2 if is_ordered else distance != 0
    weights, margins = _resamples(n), []
    for answers in (human, judge):
        counts = np.zeros((n, values))
        np.add.at(counts, (conversation, answers), 1)
        margins.append(weights @ counts)
    observed = weights @ np.bincount(conversation, cost[human, judge], minlength=n)
    by_chance = ((margins[0] @ cost) * margins[1]).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(1 - observed * margins[0].sum(axis=1) / by_chance)


@lru_cache(maxsize=2)
def _resamples(n: int) -> Matrix:
    """How often each conversation is drawn, in each row. The first row is the sample itself."""
    draws = np.random.default_rng(0).integers(n, size=(BOOTSTRAP_DRAWS, n))
    return np.array([np.ones(n), *(np.bincount(row, minlength=n) for row in draws)])


def _percentiles(statistics: Matrix) -> Interval | None:
    value, draws = float(statistics[0]), statistics[1:][np.isfinite(statistics[1:])]
    if not np.isfinite(value):
        return None
    low, high = np.quantile(draws, [0.025, 0.975])
    return Interval(value, float(low), float(high))
