"""Groups texts that are alike."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from pipeline.learn.classifier import Matrix
from pipeline.learn.kmeans import k_means
from pipeline.learn.ridge import scores_from_the_others

ROUNDS = 4
OPINIONS = 12
_SPARE_THEMES = 10
_POWER_STEPS = 6


def clusters(vectors: csr_array, most: int) -> NDArray[np.int64]:
    """Each row's group, or -1 for a row with no known term."""
    groups, rows = np.full(vectors.shape[0], -1), np.flatnonzero(np.diff(vectors.indptr))
    count = min(most, len(rows) // 2)
    if count < 2 or vectors.shape[1] < 2:
        groups[rows] = 0
    else:
        groups[rows] = _refined(vectors[rows], _consensus(vectors[rows], count))
    return groups


def _consensus(vectors: csr_array, count: int) -> NDArray[np.int64]:
    """Group the texts that several clusterings keep together: any one is partly luck."""
    with threadpool_limits(1):  # on so few rows, threads cost more than they save
        themes = _themes(vectors, 2 * count + 6)
        opinions = []
        for seed, used in enumerate(np.linspace(count + 2, 2 * count + 6, OPINIONS, dtype=int)):
            clusters = count + seed % 4 * count // 4
            lengths = np.linalg.norm(themes[:, :used], axis=1, keepdims=True).clip(1e-9)
            found = k_means(themes[:, :used] / lengths, clusters, seed)
            opinions.append(np.eye(clusters, dtype=np.float32)[found])
        return k_means(np.hstack(opinions), count, seed=0, tries=5)


def _themes(vectors: csr_array, most: int) -> Matrix:
    """The rows along their main directions, by the randomised SVD of Halko and others (2011)."""
    shape = vectors.shape[0], most + _SPARE_THEMES
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(vectors @ (vectors.T @ basis)).Q
    by_term = vectors.T @ basis
    variances, turn = np.linalg.eigh(by_term.T @ by_term)
    return np.asarray(basis @ turn * np.sqrt(variances.clip(0)))[:, ::-1][:, :most]


def _refined(vectors: csr_array, groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Themes are a coarse summary. The full vectors move the texts that it misplaced."""
    rows, importance = np.arange(len(groups)), np.full(len(groups), 0.3, np.float32)
    for _ in range(ROUNDS):
        # Small groups get a head start, or the large ones would swallow them.
        targets = np.diag(np.bincount(groups).clip(1) ** -0.4).astype(np.float32)
        groups = scores_from_the_others(vectors, targets[groups], importance, rows).argmax(axis=1)
    return groups
