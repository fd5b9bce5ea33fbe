"""Judges against the same labels. Intervals count conversations, since their labels agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.analysis.agreement import around, confusion
from pipeline.analysis.estimates import Estimate, mean, ratio
from pipeline.analysis.resampling import Codes, Matrix, group_of, redrawn
from pipeline.model.metric import Metric

NO_SCORE = -1  # "not applicable", which has no place on a scale
# The lowest confidence of each band. Judges seldom admit to less than the second.
CONFIDENCE_BANDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95)
MOST_REDRAWN_LEVELS = 200  # of confidence, which token probabilities make all different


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

    @property
    def scored(self) -> Matrix:
        return np.asarray((self.human != NO_SCORE) & (self.judge != NO_SCORE), dtype=np.float64)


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


def kappa(pairs: Pairs, metric: Metric) -> Interval | None:
    """As in `agreement`, and only where both gave a score."""
    if not (at := np.flatnonzero(pairs.scored)).size:
        return None
    found = confusion(pairs.conversation[at], pairs.human[at], pairs.judge[at], metric).statistics()
    value = found.weighted_kappa
    return None if value is None else Interval(value, found.kappa_low, found.kappa_high)


def kappa_difference(first: Pairs, other: Pairs, metric: Metric) -> Interval | None:
    """Unscored labels stay in with no weight, so that both are redrawn alike. That pairs them."""
    if not (first.scored.any() and other.scored.any()):
        return None
    a, b = (confusion(p.conversation, p.human, p.judge, metric, p.scored) for p in (first, other))
    return _around(b.kappa - a.kappa, b.redraw()[0] - a.redraw()[0], a.clusters)


def auroc(pairs: Pairs) -> Interval | None:
    """The chance that a right answer has more confidence than a wrong one; ties count half."""
    right, group = pairs.right.astype(int), group_of(pairs.conversation)
    levels, level = np.unique(pairs.confidence, return_inverse=True)
    counts = np.zeros((2, len(levels)))
    np.add.at(counts, (right, level), 1)
    n = min(len(levels), MOST_REDRAWN_LEVELS)
    sums = np.zeros((group.max() + 1, 2 * n))
    np.add.at(sums, (group, right * n + level * n // len(levels)), 1)
    # A wrong answer and a right one at each end of the confidences.
    draws = redrawn(sums, np.eye(2 * n)[[0, n - 1, n, -1]], 1).reshape(-1, 2, n)
    return _around(float(_aurocs(counts[None])[0]), _aurocs(draws), len(sums))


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


def _aurocs(counts: Matrix) -> Matrix:
    """`counts[i]` has the wrong answers and the right ones, by rising confidence."""
    wrong, right = counts[:, 0], counts[:, 1]
    wins = (right * (wrong.cumsum(axis=1) - wrong / 2)).sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.asarray(wins / (right.sum(axis=1) * wrong.sum(axis=1)))


def _around(value: float, draws: Matrix, clusters: float) -> Interval | None:
    return Interval(*around(value, draws, clusters)) if np.isfinite(value) else None
