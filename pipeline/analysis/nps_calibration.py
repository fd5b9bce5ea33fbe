"""Learns from surveys what users answer when the judge predicts each score.

A prediction becomes a spread of answers, not one answer: a judge hedges toward the middle while
people answer at the ends, and no map from score to score can give their shape back.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pipeline.analysis.estimates import Estimate, with_t_interval
from pipeline.analysis.nps import SCORES, WORTH, Nps, sums_by_user
from pipeline.analysis.resampling import Codes, Matrix

FEWEST_SURVEYS = 60
# Each prediction also gets this many answers from its neighbours, so that a rare one has some.
BORROWED = 2.0


@dataclass(frozen=True)
class HeldOut:
    """The newer half of the surveys, against a calibration that saw only the older half.

    A distance is the share of answers that would have to move to make two shapes the same.
    """

    n: int
    raw_distance: float
    calibrated_distance: float
    chance_distance: float  # what a perfect calibration would leave, with so few surveys
    nps: dict[str, float]  # these two: "predicted", "calibrated" and "survey"
    shares: dict[str, list[float]]

    @property
    def helps(self) -> bool:
        return self.calibrated_distance < self.raw_distance


@dataclass(frozen=True)
class Calibration:
    pairs: pl.DataFrame  # `user_key`, `predicted` and `survey`
    table: Matrix  # for each prediction, the chance of each answer
    held_out: HeldOut

    @property
    def worth(self) -> tuple[float, ...]:
        """The NPS to expect of each prediction."""
        return tuple(self.table @ WORTH)

    def apply(self, predicted: Nps, sampled: Estimate) -> Nps:
        """`sampled` is the mean `worth` of the predictions. What was learned adds its own error."""
        mix = np.array([predicted.shares.get(score, 0) for score in SCORES])
        given, answer = _columns(self.pairs)
        seen = np.bincount(given, minlength=len(SCORES))
        pull = mix / (seen + BORROWED)
        misses = np.take(WORTH, answer) - np.take(self.worth, given)
        sums = sums_by_user(self.pairs, pl.lit(pl.Series(pull[given] * misses)))
        # A borrowed answer could be anything, so it counts as a whole step off.
        variance = sums["uu"] + (sampled.error or 0) ** 2 + BORROWED * pull @ pull * 100**2 / 2
        clusters = min(sampled.clusters, sums["v"] ** 2 / sums["vv"])
        e = with_t_interval(sampled.value, variance, sampled.n, clusters)
        low, high = max(e.low or 0, -100), min(e.high or 0, 100)
        return Nps(e.n, e.value, low, high, e.too_few, dict(enumerate((mix @ self.table).tolist())))


def calibrate(pairs: pl.DataFrame) -> Calibration | None:
    """From a row for each survey: `day`, `user_key`, `predicted` and `survey`."""
    if pairs.height < FEWEST_SURVEYS:
        return None
    ordered, half = pairs.sort("day", "user_key", "predicted", "survey"), pairs.height // 2
    return Calibration(pairs, _table(pairs), _held_out(ordered[:half], ordered[half:]))


def _table(pairs: pl.DataFrame) -> Matrix:
    counts = np.zeros((len(SCORES),) * 2)
    np.add.at(counts, _columns(pairs), 1)
    nearby = np.exp(-2.0 * np.abs(np.subtract.outer(SCORES, SCORES))) @ counts
    counts += BORROWED * nearby / nearby.sum(axis=1, keepdims=True)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _held_out(older: pl.DataFrame, newer: pl.DataFrame) -> HeldOut:
    # By time, not by folds: averaged over folds, any calibration gives back the shape it was shown.
    raw, survey = (np.bincount(x, minlength=len(SCORES)) / newer.height for x in _columns(newer))
    table = _table(older)
    calibrated = raw @ table
    shapes = {"predicted": raw, "calibrated": calibrated, "survey": survey}
    noise = raw @ (table * (1 - table)) * (1 / older.height + 1 / newer.height)
    return HeldOut(
        newer.height,
        float(np.abs(raw - survey).sum() / 2),
        float(np.abs(calibrated - survey).sum() / 2),
        float(np.sqrt(2 / np.pi * noise).sum() / 2),
        {name: float(shape @ WORTH) for name, shape in shapes.items()},
        {name: shape.tolist() for name, shape in shapes.items()},
    )


def _columns(pairs: pl.DataFrame) -> tuple[Codes, Codes]:
    return pairs["predicted"].cast(int).to_numpy(), pairs["survey"].cast(int).to_numpy()
