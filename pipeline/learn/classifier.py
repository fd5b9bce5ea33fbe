"""A linear classifier of conversations. It is stored as plain arrays, which any release reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from io import BytesIO
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from pipeline.learn.terms import Vocabulary, unit_rows
from pipeline.learn.texts import Texts
from pipeline.model.intent import OTHER

Matrix = NDArray[np.float32]

# The parts that a classifier reads, each with its weight.
WHOLE_CONVERSATION = {"lead": 0.75, "whole": 1.0}
OPENING_ONLY = {"opening": 1.0}

# Among fewer texts, a term that only one of them has may be all that there is to go by.
_MANY_TEXTS = 200


@dataclass(frozen=True)
class Reader:
    """Turns the named parts of each text into one vector."""

    parts: Mapping[str, float]
    vocabularies: Mapping[str, Vocabulary]

    @classmethod
    def of(
        cls, texts: Sequence[object], parts: Mapping[str, float], *, with_filler: bool = False
    ) -> Self:
        least = 2 if len(texts) >= _MANY_TEXTS else 1
        return cls(
            parts,
            {
                part: Vocabulary.of(_part(texts, part), least, with_filler=with_filler)
                for part in parts
            },
        )

    def vectors(self, texts: Sequence[object]) -> csr_array:
        blocks = [
            self.vocabularies[part].vectors(_part(texts, part)) * np.float32(weight)
            for part, weight in self.parts.items()
        ]
        return unit_rows(hstack(blocks, format="csr"))

    def to_bytes(self, **learned: Any) -> bytes:
        """With the arrays that were learned on its vectors."""
        arrays: dict[str, Any] = {
            f"{part}.{field.name}": getattr(vocabulary, field.name)
            for part, vocabulary in self.vocabularies.items()
            for field in fields(vocabulary)
        }
        np.savez(  # learned weights hardly compress
            buffer := BytesIO(),
            parts=list(self.parts),
            part_weights=list(self.parts.values()),
            **arrays,
            **learned,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> tuple[Self, Mapping[str, Any]]:
        arrays = np.load(BytesIO(stored))
        parts = dict(zip(arrays["parts"].tolist(), arrays["part_weights"].tolist(), strict=True))
        vocabularies = {
            part: Vocabulary(
                arrays[f"{part}.stems"].tolist(),
                arrays[f"{part}.next_stems"].tolist(),
                arrays[f"{part}.rarity"],
            )
            for part in parts
        }
        return cls(parts, vocabularies), arrays


@dataclass(frozen=True)
class Classifier:
    reader: Reader
    classes: list[str]
    weights: Matrix  # terms × classes
    least_score: float  # a text whose best class scores no more is OTHER

    def predict(self, texts: Sequence[Texts]) -> list[str]:
        return self.classify(self.reader.vectors(texts))

    def classify(self, vectors: csr_array) -> list[str]:
        best = best_classes(vectors @ self.weights, self.least_score)
        names = [*self.classes, OTHER]
        return [names[position] for position in best]

    def to_bytes(self) -> bytes:
        return self.reader.to_bytes(
            classes=self.classes, weights=self.weights, least_score=self.least_score
        )

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        reader, arrays = Reader.from_bytes(stored)
        classes, least_score = arrays["classes"].tolist(), float(arrays["least_score"])
        return cls(reader, classes, arrays["weights"], least_score)


def best_classes(scores: Matrix, least_score: float) -> NDArray[np.int64]:
    """Each row's best column, or -1 where that is doubtful."""
    return np.where(scores.max(axis=1) > least_score, scores.argmax(axis=1), -1)


def _part(texts: Sequence[object], part: str) -> list[str]:
    return [getattr(one, part) for one in texts]
