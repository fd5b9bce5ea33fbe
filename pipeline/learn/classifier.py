"""A linear classifier of texts. It is stored as plain arrays, which any later release can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pipeline.learn.terms import Vocabulary, terms_of, words_of

OTHER = "other"


@dataclass(frozen=True)
class Classifier:
    vocabulary: Vocabulary
    classes: list[str]
    weights: NDArray[np.float32]  # terms × classes
    least_score: float  # a text whose best class scores no more is OTHER

    def predict(self, texts: Sequence[str]) -> list[str]:
        scores = self.vocabulary.vectors(terms_of(words_of(texts)), len(texts)) @ self.weights
        return [
            self.classes[best] if score > self.least_score else OTHER
            for best, score in zip(scores.argmax(axis=1), scores.max(axis=1), strict=True)
        ]

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        np.savez_compressed(
            buffer,
            terms=np.array(self.vocabulary.terms, dtype=str),
            rarity=self.vocabulary.rarity,
            classes=np.array(self.classes, dtype=str),
            weights=self.weights,
            least_score=self.least_score,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = np.load(BytesIO(stored))
        vocabulary = Vocabulary(arrays["terms"].tolist(), arrays["rarity"])
        classes = arrays["classes"].tolist()
        return cls(vocabulary, classes, arrays["weights"], float(arrays["least_score"]))
