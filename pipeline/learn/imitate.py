"""Teaches the local judge to imitate people, or the primary judge until people have rated enough.

For each metric, one ridge model learns from the verdicts and another from people. The mix of the
two that best predicts the ratings is kept, so many verdicts help where labels are few.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import nnls
from scipy.sparse import csr_array

from pipeline.learn.classifier import Matrix
from pipeline.learn.conduct import Conduct
from pipeline.learn.local_judge import APPLIES, SCORE, Features, LocalJudge, LocalScores
from pipeline.learn.ridge import fit
from pipeline.learn.skill import FOLDS, Groups, beats, skill
from pipeline.model.local_judge import FEWEST_RATINGS, Calibration, Finding
from pipeline.model.metric import Metric

ENOUGH_FROM_PEOPLE = 100
_IMPORTANCE = 0.25  # ratings are noisier than intents, so each counts for less
_UNSEEN = 1e-6


@dataclass(frozen=True)
class Lesson:
    judge: LocalJudge | None  # None if it abstains on every metric
    findings: list[Finding]
    scores: list[LocalScores]  # of each conversation, by a model that had not seen its ratings


@dataclass(frozen=True)
class _Fitted:
    weights: Matrix  # features × columns
    held_out: Matrix  # conversations × columns


def imitate(
    conducts: Sequence[Conduct],
    groups: Groups,
    ratings: pl.DataFrame,
    metrics: Mapping[str, Metric],
) -> Lesson:
    """`ratings` has the `row` of a conduct, `metric`, `by_people`, `value`, `score` and `weight`.

    The conversations of one group, such as one user's, are never on both sides of a test.
    """
    features = Features.of(conducts)
    vectors = features.vectors(conducts)
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    findings: list[Finding] = []
    columns: list[tuple[str, str]] = []
    kept: list[_Fitted] = []
    for metric in metrics.values():
        its = ratings.filter(metric=metric.name)
        if its.is_empty():
            continue
        finding, fitted = _learn_metric(metric, its, vectors, groups, folds)
        findings.append(finding)
        if fitted and (finding.speaks or finding.calibrates):
            columns += [(metric.name, what) for what in metric.choices or [SCORE]]
            kept.append(fitted)
            if its["value"].has_nulls():
                columns.append((metric.name, APPLIES))
                kept.append(_fit(vectors, _applies(its, len(conducts)), folds))
    if not kept:
        return Lesson(None, findings, [{} for _ in conducts])
    judge = LocalJudge(features, columns, np.hstack([one.weights for one in kept]))
    return Lesson(judge, findings, judge.read(np.hstack([one.held_out for one in kept])))


def _learn_metric(
    metric: Metric, ratings: pl.DataFrame, vectors: csr_array, groups: Groups, folds: Groups
) -> tuple[Finding, _Fitted | None]:
    people, verdicts = (
        _targets(metric, ratings.filter(by_people=side), len(groups)) for side in (True, False)
    )
    from_people, from_judge = (int(_known(side).sum()) for side in (people, verdicts))
    of_people = from_people >= ENOUGH_FROM_PEOPLE or from_judge < FEWEST_RATINGS
    finding = Finding(metric.name, "people" if of_people else "judge", from_people, from_judge)
    rated = people if of_people else verdicts
    if (rows := _known(rated)).sum() < FEWEST_RATINGS:
        return finding, None

    sides = [people, verdicts] if of_people else [verdicts]
    models = [_fit(vectors, side, folds) for side in sides if _known(side).sum() >= FEWEST_RATINGS]
    inputs = np.stack([model.held_out for model in models], axis=-1)
    intercept, slopes, tested = _mix(inputs[rows], rated[rows], folds[rows])
    weights = np.stack([model.weights for model in models], axis=-1) @ slopes
    weights[-1] += intercept
    fitted = _Fitted(weights.astype(np.float32), inputs @ slopes + intercept)
    alone = skill(tested, rated[rows], groups[rows])
    if not alone.beats_constant:
        # The mix is then all but flat, and its order says less than that of the model itself.
        raw = skill(inputs[rows, :, 0], rated[rows], groups[rows])
        alone = replace(alone, pearson=raw.pearson, spearman=raw.spearman)
    finding = replace(finding, alone=alone)

    both = _known(people) & _known(verdicts)
    if of_people and not metric.choices and both.sum() >= FEWEST_RATINGS:
        inputs = np.stack([fitted.held_out[both], verdicts[both]], axis=-1)
        intercept, slopes, tested = _mix(inputs, people[both], folds[both])
        of_local, of_verdict = slopes.tolist()
        with_verdicts = skill(tested, people[both], groups[both])
        helps = beats(tested, fitted.held_out[both], people[both], groups[both])
        finding = replace(
            finding,
            calibration=Calibration(float(intercept[0]), of_local, of_verdict, with_verdicts),
            calibrates=helps and with_verdicts.beats_constant,
        )
    return finding, fitted


def _fit(vectors: csr_array, targets: Matrix, folds: Groups) -> _Fitted:
    """One model on all that is known, and one without each fold."""
    rows = _known(targets)
    mean, width = targets[rows].mean(axis=0), targets.shape[1]
    is_seen = folds[rows, None] != np.arange(FOLDS + 1).repeat(width)
    centred = np.tile(targets[rows] - mean, FOLDS + 1) * is_seen
    weights = fit(vectors[rows], centred, np.where(is_seen, _IMPORTANCE, _UNSEEN))
    weights[-1] += np.tile(mean, FOLDS + 1)
    predictions = (vectors @ weights).reshape(len(folds), FOLDS + 1, width)
    return _Fitted(weights[:, -width:], predictions[np.arange(len(folds)), folds])


def _mix(inputs: Matrix, rated: Matrix, folds: Groups) -> tuple[Matrix, Matrix, Matrix]:
    """The intercept and slopes, and what each row gets from a mix fitted without its fold."""
    tested = np.zeros_like(rated)
    for fold in np.unique(folds):
        others = (folds != fold) | (folds == fold).all()
        intercept, slopes = _line(inputs[others], rated[others])
        tested[folds == fold] = inputs[folds == fold] @ slopes + intercept
    return *_line(inputs, rated), tested


def _line(inputs: Matrix, rated: Matrix) -> tuple[Matrix, Matrix]:
    """No slope is negative: a model that is wrong more often than chance has learned nothing."""
    centre, mean = inputs.mean(axis=0), rated.mean(axis=0)
    slopes, _ = nnls((inputs - centre).reshape(-1, inputs.shape[-1]), (rated - mean).ravel())
    return mean - centre @ slopes, slopes


def _targets(metric: Metric, ratings: pl.DataFrame, size: int) -> Matrix:
    """The mean score of each conversation, or the share of each choice; NaN where it has none."""
    values = [pl.col("value") == choice for choice in metric.choices] or [pl.col("score")]
    return _means(ratings.filter(pl.col("weight") > 0).drop_nulls("value"), values, size)


def _applies(ratings: pl.DataFrame, size: int) -> Matrix:
    return _means(ratings.with_columns(weight=1.0), [pl.col("value").is_not_null()], size)


def _means(ratings: pl.DataFrame, values: Sequence[pl.Expr], size: int) -> Matrix:
    means = ratings.group_by("row").agg(
        ((value * pl.col("weight")).sum() / pl.sum("weight")).alias(str(position))
        for position, value in enumerate(values)
    )
    targets = np.full((size, len(values)), np.nan, np.float32)
    targets[means["row"].to_numpy()] = means.drop("row").to_numpy()
    return targets


def _known(targets: Matrix) -> NDArray[np.bool_]:
    return np.asarray(~np.isnan(targets[:, 0]))
