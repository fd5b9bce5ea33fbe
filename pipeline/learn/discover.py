"""Finds the topics in unlabelled texts, and names each by its most telling words."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.learn.classifier import Classifier
from pipeline.learn.filler import FILLER_STEMS
from pipeline.learn.terms import Vocabulary, terms_of, words_of

LEAST_TEXTS = 20
MOST_TOPICS = 14
LEAST_SIMILARITY = 0.08
NAME_WORDS = 2


def discover(texts: Sequence[str]) -> Classifier | None:
    """Return None while there is too little text to see topics in."""
    words = words_of(texts).filter(~pl.col("stem").is_in(FILLER_STEMS))
    terms = words.select("row", term="stem").unique()
    vocabulary = Vocabulary.of(terms, len(texts), least_texts=max(2, len(texts) // 500))
    vectors = vocabulary.vectors(terms_of(words), len(texts))
    if np.count_nonzero(vectors.sum(axis=1)) < LEAST_TEXTS or len(vocabulary.terms) < 2:
        return None
    # Imported here: it takes over a second, and topics are found only once.
    from sklearn.decomposition import NMF

    count = min(MOST_TOPICS, round((len(texts) / 4) ** 0.5), len(vocabulary.terms))
    topics = (
        NMF(count, init="nndsvda", max_iter=1000, tol=1e-3, random_state=0).fit(vectors).components_
    )
    topics = topics[topics.max(axis=1) > 0]
    topics /= np.linalg.norm(topics, axis=1, keepdims=True)
    usual = words.group_by("stem").agg(pl.col("word").mode().min())
    spelling = dict(usual.iter_rows())
    names = [_name(topic, [spelling[stem] for stem in vocabulary.terms]) for topic in topics]
    return Classifier(vocabulary, names, topics.T.astype(np.float32), LEAST_SIMILARITY)


def _name(topic: NDArray[np.float64], words: Sequence[str]) -> str:
    strongest = np.argsort(-topic, kind="stable")[:NAME_WORDS]
    return ", ".join(words[i] for i in strongest if topic[i] > 0)
