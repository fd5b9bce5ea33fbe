"""k-means. scikit-learn's takes longer to import than all the clustering of a run takes to do."""

import numpy as np
from numpy.typing import NDArray

from pipeline.learn.classifier import Matrix

_MOST_STEPS = 100


def k_means(points: Matrix, count: int, seed: int, tries: int = 1) -> NDArray[np.int64]:
    """Each row's group, from the try that fits best. Copies of a row may leave groups empty."""
    dice = np.random.default_rng(seed)
    fits = (_settled(points, _spread_out(points, count, dice)) for _ in range(tries))
    return min(fits, key=lambda fit: fit[0])[1]


def _spread_out(points: Matrix, count: int, dice: np.random.Generator) -> Matrix:
    """Greedy k-means++: each centre is the best of a few, drawn from far off the earlier ones."""
    chosen = [dice.integers(len(points))]
    lengths = _lengths(points)
    nearest = (lengths + _remoteness(points, points[chosen])[0]).clip(0)
    for _ in range(count - 1):
        odds = nearest.astype(np.float64) + 1e-12
        drawn = dice.choice(len(points), 2 + int(np.log(count)), p=odds / odds.sum())
        with_each = (lengths + _remoteness(points, points[drawn])).clip(0, nearest)
        best = with_each.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = with_each[best]
    return points[chosen]


def _settled(points: Matrix, centres: Matrix) -> tuple[float, NDArray[np.int64]]:
    """Lloyd's steps. Return how badly the groups fit, and the groups."""
    groups = np.full(len(points), -1)
    for _ in range(_MOST_STEPS):
        remoteness = _remoteness(points, centres)
        before, groups = groups, remoteness.argmin(axis=0)
        if (groups == before).all():
            break
        members = (groups == np.arange(len(centres))[:, None]).astype(np.float32)
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, members @ points / sizes.clip(1), centres)
    return float(remoteness.min(axis=0).sum()), groups


def _remoteness(points: Matrix, centres: Matrix) -> Matrix:
    """Centres × points: the squared distance, less the point's own squared length."""
    return _lengths(centres)[:, None] - 2 * centres @ points.T


def _lengths(rows: Matrix) -> Matrix:
    return np.asarray(np.square(rows).sum(axis=1))
