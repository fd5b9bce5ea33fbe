"""How closely a judge's answers match people's, from their confusion matrix."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from pipeline.analysis.resampling import Codes, Matrix, group_of, middle, redrawn
from pipeline.model.metric import Metric

FEWEST_FOR_A_VERDICT = 30


@dataclass(frozen=True)
class Agreement:
    """A statistic is None where it has no meaning, as a correlation with a constant has none."""

    n: int
    exact: float
    weighted_kappa: float | None
    kappa_low: float | None
    kappa_high: float | None
    pearson: float | None = None
    spearman: float | None = None
    rmse: float | None = None
    judge_mean: float | None = None
    human_mean: float | None = None
    bias: float | None = None  # the judge's mean minus people's
    bias_low: float | None = None
    bias_high: float | None = None


@dataclass(frozen=True)
class Confusion:
    """`groups[g, i, j]`: in group g of conversations, people gave value i and the judge value j.

    `scores` are the values' numbers. Kappa has quadratic weights, or none for choices, which have
    no scores. `sizes` lets one group stand for several that are alike.
    """

    groups: Matrix = field(repr=False)
    scores: Matrix | None
    sizes: Matrix | None = None

    @property
    def counts(self) -> Matrix:
        sizes = np.ones(len(self.groups)) if self.sizes is None else self.sizes
        return np.tensordot(sizes, self.groups, 1)

    @property
    def clusters(self) -> float:
        return len(self.groups) if self.sizes is None else float(self.sizes.sum())

    @property
    def kappa(self) -> float:
        return float(self._measures(self._terms(self.counts[None]))[0][0])

    def statistics(self) -> Agreement:
        counts, scores = self.counts, self.scores
        n = float(counts.sum())
        kappa, cost, bias = (float(x[0]) for x in self._measures(self._terms(counts[None])))
        kappas, _, biases = self.redraw()
        shared = round(n), float(np.trace(counts) / n)
        kappa_range: tuple[float | None, float | None, float | None] = None, None, None
        if np.isfinite(kappa):
            kappa_range = around(kappa, kappas, self.clusters)
        if scores is None:
            return Agreement(*shared, *kappa_range)
        human, judge = counts.sum(axis=1), counts.sum(axis=0)
        return Agreement(
            *shared,
            *kappa_range,
            _correlation(counts, scores, scores),
            _correlation(counts, _midranks(human), _midranks(judge)),
            cost**0.5,
            float(judge @ scores / n),
            float(human @ scores / n),
            *around(bias, biases, self.clusters),
        )

    def redraw(self, seed: int = 0) -> tuple[Matrix, Matrix, Matrix]:
        """Kappa, the mean cost of a disagreement, and the bias, in each redraw."""
        # A hit and a near miss at each end of the scale.
        imagined = _one_each([0, 0, -1, -1], [0, 1, -1, -2], self.groups.shape[1])
        totals = redrawn(self._terms(self.groups), self._terms(imagined), 1, self.sizes, seed)
        return self._measures(totals)

    @property
    def _cost(self) -> Matrix:
        if self.scores is None:
            return 1 - np.eye(self.groups.shape[1])
        return np.subtract.outer(self.scores, self.scores) ** 2

    def _terms(self, stack: Matrix) -> Matrix:
        """All that the measures need of each matrix: its cost, and its two margins."""
        cost = (stack * self._cost).sum(axis=(1, 2))
        return np.column_stack([cost, stack.sum(axis=2), stack.sum(axis=1)])

    def _measures(self, terms: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        shares = 2 * terms / terms[:, 1:].sum(axis=1, keepdims=True)
        cost, (human, judge) = shares[:, 0], np.split(shares[:, 1:], 2, axis=1)
        bias = np.zeros_like(cost) if self.scores is None else (judge - human) @ self.scores
        with np.errstate(invalid="ignore"):
            return 1 - cost / ((human @ self._cost) * judge).sum(axis=1), cost, bias


def agreement(counts: Matrix, scores: Matrix | None) -> Agreement:
    """From one matrix, people down and the judge across, with one label to a conversation."""
    human, judge = np.nonzero(counts)
    cells = _one_each(human, judge, len(counts))
    return Confusion(cells, scores, counts[human, judge]).statistics()


def confusion(
    conversation: ArrayLike,
    human: Codes,
    judge: Codes,
    metric: Metric,
    weights: ArrayLike = 1.0,
) -> Confusion:
    """One entry for each pair of answers, which are positions among the metric's values."""
    group, values = group_of(conversation), metric.values
    groups = np.zeros((group.max() + 1, len(values), len(values)))
    np.add.at(groups, (group, human, judge), np.asarray(weights))
    return Confusion(groups, None if metric.choices else np.array([*map(metric.score, values)]))


def around(value: float, draws: Matrix, clusters: float) -> tuple[float, float, float]:
    """The value and its interval, which the imagined cases must not push off it."""
    low, high = middle(draws, clusters)
    return value, min(low, value), max(high, value)


def _one_each(human: ArrayLike, judge: ArrayLike, values: int) -> Matrix:
    unit = np.eye(values)
    return np.asarray(unit[np.asarray(human), :, None] * unit[np.asarray(judge), None, :])


def _midranks(totals: Matrix) -> Matrix:
    return np.asarray(np.cumsum(totals) - (totals - 1) / 2)


def _correlation(counts: Matrix, human_values: Matrix, judge_values: Matrix) -> float | None:
    human, judge = counts.sum(axis=1), counts.sum(axis=0)
    if min(np.count_nonzero(human), np.count_nonzero(judge)) < 2:
        return None
    x = human_values - np.average(human_values, weights=human)
    y = judge_values - np.average(judge_values, weights=judge)
    return float(x @ counts @ y / np.sqrt((human @ x**2) * (judge @ y**2)))
