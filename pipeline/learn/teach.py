"""Learns a classifier from examples, with help from the unlabelled traffic."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from pipeline.learn.classifier import (
    WHOLE_CONVERSATION,
    Classifier,
    Matrix,
    Reader,
    best_classes,
)
from pipeline.learn.ridge import fit, scores_from_the_others
from pipeline.learn.texts import Texts
from pipeline.model.intent import OTHER

Example = tuple[Texts, str]

ROUNDS = 3
ENOUGH_OF_A_CLASS = 50  # with so many examples, one round of guessing is enough
# With so many, "why" and "not" help to tell classes apart. With fewer they make all texts alike.
MANY_EXAMPLES = 500
GUESS_IMPORTANCE = 0.3
BACKGROUND_IMPORTANCE = 0.09
# OTHER is a class too, of whatever is unlike the rest. Being large, it would swallow them.
OTHER_HANDICAP = 0.6
LEAST_SCORE = 0.15
FIRST_SHARE = 0.3


def teach(
    examples: Sequence[Example],
    traffic: Sequence[Texts] = (),
    parts: Mapping[str, float] = WHOLE_CONVERSATION,
) -> Classifier:
    texts = [*(text for text, _ in examples), *traffic]
    reader = Reader.of(texts, parts, with_filler=bool(traffic) and len(examples) >= MANY_EXAMPLES)
    return teach_from_vectors(reader, reader.vectors(texts), examples)


def teach_from_vectors(
    reader: Reader, vectors: csr_array, examples: Sequence[Example]
) -> Classifier:
    """The examples' rows come first. Any that follow are traffic."""
    rows = vectors.shape[0]
    guessed = np.arange(len(examples), rows)
    taught = sorted({name for _, name in examples} - {OTHER})
    classes = [*taught, OTHER]  # last, where -1 points too
    position = {name: i for i, name in enumerate(classes)}
    labels = np.array([*(position[name] for _, name in examples), *[-1] * len(guessed)])
    targets = np.diag([1.0] * len(taught) + [OTHER_HANDICAP]).astype(np.float32)
    importance = np.ones(rows, np.float32)
    # At first the traffic counts faintly as OTHER, so that what all chats share tells nothing.
    importance[guessed] = BACKGROUND_IMPORTANCE * min(3 * len(examples) / rows, 1)
    weights = fit(vectors, targets[labels], importance)
    if len(guessed) and taught:
        scores = vectors[guessed] @ weights[:, :-1]
        labels[guessed] = best_classes(scores, _least_first_score(scores, examples))
        importance[guessed] = GUESS_IMPORTANCE
        for _ in range(ROUNDS if len(examples) < ENOUGH_OF_A_CLASS * len(taught) else 1):
            scores = scores_from_the_others(vectors, targets[labels], importance, guessed)
            labels[guessed] = best_classes(scores, LEAST_SCORE)
        weights = fit(vectors, targets[labels], importance)
    return Classifier(reader, classes, weights, LEAST_SCORE)


def _least_first_score(scores: Matrix, examples: Sequence[Example]) -> float:
    """A share of the best scores. The more classes were taught, the less of the traffic is left."""
    share = FIRST_SHARE / scores.shape[1] ** 0.5
    if all(texts.opening == texts.whole for texts, _ in examples):
        share /= 2  # a written example has few words, so most matches are faint
    return float(share * np.quantile(scores.max(axis=1), 0.99))
