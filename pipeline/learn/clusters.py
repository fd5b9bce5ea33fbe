"""Groups texts that are alike."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from pipeline.learn.ridge import scores_from_the_others

ROUNDS = 4
OPINIONS = 12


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
    # Imported here: it takes over a second, and most commands group nothing.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    # Copies of one text leave fewer groups than were asked for, which is right.
    # On so few rows, threads cost more than they save.
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        most = min(2 * count + 6, vectors.shape[1])
        themes = TruncatedSVD(most, random_state=0).fit_transform(vectors)
        opinions = []
        for seed, used in enumerate(np.linspace(count + 2, 2 * count + 6, OPINIONS, dtype=int)):
            clusters = count + seed % 4 * count // 4
            found = KMeans(clusters, random_state=seed).fit_predict(normalize(themes[:, :used]))
            opinions.append(np.eye(clusters)[found])
        groups = KMeans(count, n_init=5, random_state=0).fit_predict(np.hstack(opinions))
    return np.asarray(groups, np.int64)


def _refined(vectors: csr_array, groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Themes are a coarse summary. The full vectors move the texts that it misplaced."""
    rows, importance = np.arange(len(groups)), np.full(len(groups), 0.3, np.float32)
    for _ in range(ROUNDS):
        # Small groups get a head start, or the large ones would swallow them.
        targets = np.diag(np.bincount(groups).clip(1) ** -0.4).astype(np.float32)
        groups = scores_from_the_others(vectors, targets[groups], importance, rows).argmax(axis=1)
    return groups
