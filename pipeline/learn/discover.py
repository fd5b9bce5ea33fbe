"""Finds the topics in unlabelled conversations."""

from collections.abc import Sequence

import numpy as np

from pipeline.learn.classifier import WHOLE_CONVERSATION, Reader
from pipeline.learn.clusters import clusters
from pipeline.learn.phrases import name_groups
from pipeline.learn.texts import Texts
from pipeline.model.intent import OTHER

LEAST_TEXTS = 20
MOST_TOPICS = 16
SMALLEST_TOPIC = 3


def discover(texts: Sequence[Texts]) -> list[str] | None:
    """Return each text's topic; None while there is too little text to see topics in."""
    if len(texts) < LEAST_TEXTS:
        return None
    vectors = Reader.of(texts, WHOLE_CONVERSATION).vectors(texts)
    groups = clusters(vectors, min(round(len(texts) ** 0.36), MOST_TOPICS))
    sizes = np.bincount(groups + 1)
    groups[sizes[groups + 1] < SMALLEST_TOPIC] = -1
    names = name_groups([one.opening for one in texts], groups.tolist())
    return [names.get(group, OTHER) for group in groups]
