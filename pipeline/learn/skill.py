"""How well predictions match ratings that they were not learned from."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.learn.classifier import Matrix
from pipeline.model.local_judge import Skill

Groups = NDArray[np.int64]

FOLDS = 5
LEAST_Z = 2.0  # above the usual 1.64, since many metrics are tried again and again
_FEWEST_GROUPS = 10


def skill(predicted: Matrix, rated: Matrix, groups: Groups) -> Skill:
    """Each has one column of scores, or one for each choice."""
    constant = np.broadcast_to(rated.mean(axis=0), rated.shape)
    is_choice = rated.shape[1] > 1
    guess, truth = (x.argmax(axis=1) if is_choice else x[:, 0].round() for x in (predicted, rated))
    pair = pl.DataFrame({"x": predicted[:, 0], "y": rated[:, 0]})
    pearson, spearman = pair.select(
        pearson=pl.corr("x", "y").fill_nan(None),
        spearman=pl.corr("x", "y", method="spearman").fill_nan(None),
    ).row(0)
    return Skill(
        n=len(rated),
        error=float(_squared(predicted, rated).mean() ** 0.5),
        constant_error=float(_squared(constant, rated).mean() ** 0.5),
        beats_constant=beats(predicted, constant, rated, groups),
        exact=float((guess == truth).mean()),
        constant_exact=float(np.unique(truth, return_counts=True)[1].max() / len(truth)),
        pearson=None if is_choice else pearson,
        spearman=None if is_choice else spearman,
    )


def beats(predicted: Matrix, rival: Matrix, rated: Matrix, groups: Groups) -> bool:
    """Whether its squared errors are smaller by more than chance. A group counts once."""
    gains = _squared(rival, rated) - _squared(predicted, rated)
    _, group = np.unique(groups, return_inverse=True)
    deviations = np.bincount(group, gains - gains.mean())
    is_clear = gains.sum() > LEAST_Z * np.sqrt((deviations**2).sum()) + 1e-6
    return bool(len(deviations) >= _FEWEST_GROUPS and is_clear)


def _squared(predicted: Matrix, rated: Matrix) -> Matrix:
    return np.asarray(((predicted - rated) ** 2).sum(axis=1))
