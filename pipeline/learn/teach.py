"""Learns a classifier from examples."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.linalg import lsqr

from pipeline.learn.classifier import Classifier
from pipeline.learn.filler import without_filler
from pipeline.learn.terms import Vocabulary, terms_of, words_of

RIDGE = 1.0
LEAST_SCORE = 0.05


def teach(examples: Sequence[tuple[str, str]]) -> Classifier:
    """Ridge regression of each class against the rest, from pairs of text and class.

    With no intercept, a text unlike every example scores near zero for all classes, so it can be
    set aside even when only one class was taught.
    """
    texts = [text for text, _ in examples]
    labels = np.array([label for _, label in examples])
    terms = without_filler(terms_of(words_of(texts)))
    vocabulary = Vocabulary.of(terms, len(texts))
    vectors = vocabulary.vectors(terms, len(texts)).astype(np.float64)
    classes = sorted(set(labels.tolist()))
    weights = [lsqr(vectors, (labels == name) * 1.0, damp=RIDGE**0.5)[0] for name in classes]
    return Classifier(vocabulary, classes, np.array(weights, dtype=np.float32).T, LEAST_SCORE)
