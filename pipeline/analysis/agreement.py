"""How closely a judge's answers match people's, from their confusion matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

BOOTSTRAP_DRAWS = 1_000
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

    @property
    def in_words(self) -> str:
        if self.n < FEWEST_FOR_A_VERDICT:
            return f"Too few labels to tell: about {FEWEST_FOR_A_VERDICT} are the least that can."
        if self.weighted_kappa is None or self.kappa_low is None or self.kappa_high is None:
            return "Nearly all answers are the same, so agreement cannot be told from chance."
        if self.kappa_low >= 0.6:
            return "The judge agrees well with people."
        if self.kappa_high < 0.4:
            return "The judge agrees poorly with people. Do not rely on it for this metric."
        if self.kappa_low >= 0.4:
            return (
                "The judge agrees with people fairly well: trust trends more than single verdicts."
            )
        return "It is not yet clear that the judge can be trusted. More labels would tell."


def agreement(counts: Matrix, scores: Matrix | None) -> Agreement:
    """`counts[i, j]`: people gave value i and the judge value j. `scores`: the values' numbers.

    Kappa has quadratic weights, or none for choices, which have no scores.
    """
    n = int(counts.sum())
    cost = 1 - np.eye(len(counts)) if scores is None else np.subtract.outer(scores, scores) ** 2
    draws = np.random.default_rng(0).multinomial(n, counts.ravel() / n, BOOTSTRAP_DRAWS)
    kappas = _kappa(draws.reshape(-1, *counts.shape).astype(np.float64), cost)
    defined = kappas[np.isfinite(kappas)]
    low, high = np.quantile(defined, [0.025, 0.975]) if defined.size else (np.nan, np.nan)
    shared = (
        n,
        float(np.trace(counts) / n),
        _number(_kappa(counts, cost)),
        _number(low),
        _number(high),
    )
    if scores is None:
        return Agreement(*shared)
    human, judge = counts.sum(axis=1), counts.sum(axis=0)
    return Agreement(
        *shared,
        pearson=_correlation(counts, scores, scores),
        spearman=_correlation(counts, _midranks(human), _midranks(judge)),
        rmse=float(np.sqrt((counts * cost).sum() / n)),
        judge_mean=float(judge @ scores / n),
        human_mean=float(human @ scores / n),
    )


def _kappa(counts: Matrix, cost: Matrix) -> Matrix:
    """For one matrix or a stack of them."""
    n = counts.sum(axis=(-2, -1))
    by_chance = np.einsum("...i,...j,ij", counts.sum(axis=-1), counts.sum(axis=-2), cost) / n
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - (counts * cost).sum(axis=(-2, -1)) / by_chance)


def _midranks(totals: Matrix) -> Matrix:
    return np.asarray(np.cumsum(totals) - (totals - 1) / 2)


def _correlation(counts: Matrix, human_values: Matrix, judge_values: Matrix) -> float | None:
    human, judge = counts.sum(axis=1), counts.sum(axis=0)
    if min(np.count_nonzero(human), np.count_nonzero(judge)) < 2:
        return None
    x = human_values - np.average(human_values, weights=human)
    y = judge_values - np.average(judge_values, weights=judge)
    return float(x @ counts @ y / np.sqrt((human @ x**2) * (judge @ y**2)))


def _number(value: Matrix | float) -> float | None:
    return float(value) if np.isfinite(value) else None
