"""Ridge regression of each class against the rest.

With no intercept, a text unlike every example scores near zero for all classes, so it can be set
aside even when only one class was taught.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.learn.classifier import Matrix
from pipeline.learn.threads import side_by_side

RIDGE = 0.3
FOLDS = 4
_MOST_STEPS = 40
_TOLERANCE = 0.02


def fit(vectors: csr_array, targets: Matrix, importance: Matrix) -> Matrix:
    """Conjugate gradients on all columns at once: scipy's take one at a time, far more slowly.

    `importance` is of each row, or of each target.
    """
    by_column, transposed = vectors.tocsc(), vectors.T  # scipy multiplies that form fastest
    slack = (RIDGE / importance).reshape(len(targets), -1).astype(np.float32)
    dual, residual = np.zeros_like(targets), targets.copy()
    direction = residual / (1 + slack)
    size = first_size = (residual * direction).sum(axis=0) + 1e-20
    for _ in range(_MOST_STEPS):
        moved = by_column @ (transposed @ direction) + slack * direction
        step = size / ((direction * moved).sum(axis=0) + 1e-20)
        dual += step * direction
        residual -= step * moved
        scaled = residual / (1 + slack)
        size, previous = (residual * scaled).sum(axis=0), size + 1e-20
        if (size <= _TOLERANCE**2 * first_size).all():
            break
        direction = scaled + size / previous * direction
    return np.asarray(transposed @ dual, np.float32)


def scores_from_the_others(
    vectors: csr_array, targets: Matrix, importance: Matrix, rows: NDArray[np.int64]
) -> Matrix:
    """Score `rows` with models that did not see them, which would only repeat their targets."""
    scores = np.zeros((len(rows), targets.shape[1]), np.float32)

    def score(fold: int) -> None:
        seen = np.setdiff1d(np.arange(len(targets)), rows[fold::FOLDS])
        weights = fit(vectors[seen], targets[seen], importance[seen])
        scores[fold::FOLDS] = vectors[rows[fold::FOLDS]] @ weights

    side_by_side(score, range(min(FOLDS, len(rows))))
    return scores
