"""Finds the topics in unlabelled conversations."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from pipeline.learn.classifier import WHOLE_CONVERSATION, Classifier, Reader
from pipeline.learn.clusters import clusters
from pipeline.learn.phrases import name_groups
from pipeline.learn.teach import Example, teach_from_vectors
from pipeline.learn.texts import Texts
from pipeline.model.intent import OTHER

LEAST_TEXTS = 20
MOST_TOPICS = 16
SMALLEST_TOPIC = 3


def discover(
    traffic: Sequence[Texts], corrections: Sequence[Example]
) -> tuple[Classifier, list[str]] | None:
    """A classifier of the topics, and what it makes of each text of the traffic. None while there
    is too little text to see topics in."""
    if len(traffic) < LEAST_TEXTS:
        return None
    texts = [*(text for text, _ in corrections), *traffic]
    reader = Reader.of(texts, WHOLE_CONVERSATION)
    vectors = reader.vectors(texts)
    of_traffic = vectors[len(corrections) :]
    topics = _topics(traffic, of_traffic)
    if set(topics) == {OTHER}:
        return None
    examples = [*corrections, *zip(traffic, topics, strict=True)]
    classifier = teach_from_vectors(reader, vectors, examples)
    return classifier, classifier.classify(of_traffic)


def _topics(texts: Sequence[Texts], vectors: csr_array) -> list[str]:
    groups = clusters(vectors, min(round(len(texts) ** 0.36), MOST_TOPICS))
    sizes = np.bincount(groups + 1)
    groups[sizes[groups + 1] < SMALLEST_TOPIC] = -1
    names = name_groups([one.opening for one in texts], groups.tolist())
    return [names.get(group, OTHER) for group in groups]
