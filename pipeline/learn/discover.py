"""Finds the topics in unlabelled conversations."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.learn.classifier import WHOLE_CONVERSATION, Reader
from pipeline.learn.phrases import name_groups
from pipeline.learn.ridge import scores_from_the_others
from pipeline.learn.texts import Texts
from pipeline.model.intent import OTHER

LEAST_TEXTS = 20
MOST_TOPICS = 16
SMALLEST_TOPIC = 3
ROUNDS = 4
OPINIONS = 12


def discover(texts: Sequence[Texts]) -> list[str] | None:
    """Return each text's topic; None while there is too little text to see topics in."""
    if len(texts) < LEAST_TEXTS:
        return None
    vectors = Reader.of(texts, WHOLE_CONVERSATION).vectors(texts)
    rows = np.flatnonzero(np.diff(vectors.indptr))
    if len(rows) < LEAST_TEXTS or vectors.shape[1] < 2:
        return None
    count = min(round(len(rows) ** 0.36), MOST_TOPICS)
    groups = np.full(len(texts), -1)
    groups[rows] = _refined(vectors[rows], _consensus(vectors[rows], count))
    sizes = np.bincount(groups + 1)
    groups[sizes[groups + 1] < SMALLEST_TOPIC] = -1
    names = name_groups([one.opening for one in texts], groups.tolist())
    return [names.get(group, OTHER) for group in groups]


def _consensus(vectors: csr_array, count: int) -> NDArray[np.int64]:
    """Group the texts that several clusterings keep together: any one is partly luck."""
    # Imported here: it takes over a second, and topics are found only once.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    # Copies of one text leave fewer groups than were asked for, which is right.
    with warnings.catch_warnings(action="ignore"):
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
