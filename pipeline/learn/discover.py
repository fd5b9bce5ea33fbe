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


def discover(texts: Sequence[Texts]) -> list[str] | None:
    """Return each text's topic; None while there is too little text to see topics in."""
    if len(texts) < LEAST_TEXTS:
        return None
    vectors = Reader.of(texts, WHOLE_CONVERSATION).vectors(texts)
    rows = np.flatnonzero(np.diff(vectors.indptr))
    if len(rows) < LEAST_TEXTS or vectors.shape[1] < 2:
        return None
    groups = np.full(len(texts), -1)
    groups[rows] = _group(vectors[rows], min(round(len(rows) ** 0.36), MOST_TOPICS))
    sizes = np.bincount(groups + 1)
    groups[sizes[groups + 1] < SMALLEST_TOPIC] = -1
    names = name_groups([one.opening for one in texts], groups.tolist())
    return [names.get(group, OTHER) for group in groups]


def _group(vectors: csr_array, count: int) -> NDArray[np.int64]:
    # Imported here: it takes over a second, and topics are found only once.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    # Copies of one text leave fewer groups than were asked for, which is right.
    with warnings.catch_warnings(action="ignore"):
        themes = TruncatedSVD(min(count + 5, vectors.shape[1]), random_state=0)
        points = normalize(themes.fit_transform(vectors))
        groups = KMeans(count, n_init=10, random_state=0).fit_predict(points)
    # The themes are a coarse summary. The full vectors move those that it misplaced.
    targets, rows = np.eye(count, dtype=np.float32), np.arange(len(groups))
    importance = np.full(len(groups), 0.3, np.float32)
    for _ in range(ROUNDS):
        groups = scores_from_the_others(vectors, targets[groups], importance, rows).argmax(axis=1)
    return np.asarray(groups, np.int64)
