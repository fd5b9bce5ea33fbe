"""The local judge: a linear model of each metric, stored as plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from pipeline.learn.classifier import Matrix, Reader
from pipeline.learn.conduct import PARTS, Conduct

LocalScores = dict[str, str]  # by metric: an unrounded number, or a choice

# What a column of weights predicts, where it is not the probability of a choice.
SCORE, APPLIES = "", " applies"

_NUMBERS_WEIGHT = 0.55  # beside the text, which has a length of 1
_MOST_DEVIATIONS = 3


@dataclass(frozen=True)
class Features:
    reader: Reader
    centre: Matrix
    spread: Matrix

    @classmethod
    def of(cls, conducts: Sequence[Conduct]) -> Self:
        numbers = _numbers(conducts)
        spread = numbers.std(axis=0)
        spread[spread < 1e-4] = np.inf  # what never varied says nothing
        return cls(Reader.of(conducts, PARTS, with_filler=True), numbers.mean(axis=0), spread)

    def vectors(self, conducts: Sequence[Conduct]) -> csr_array:
        """The last column is a constant."""
        standard = (_numbers(conducts) - self.centre) / self.spread
        standard = standard.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        weighted = standard * _NUMBERS_WEIGHT / len(self.centre) ** 0.5
        dense = np.column_stack([weighted, np.ones(len(conducts))]).astype(np.float32)
        return hstack([self.reader.vectors(conducts), csr_array(dense)], format="csr")


@dataclass(frozen=True)
class LocalJudge:
    features: Features
    columns: Sequence[tuple[str, str]]  # a metric, and SCORE, APPLIES or one of its choices
    weights: Matrix

    def score(self, conducts: Sequence[Conduct]) -> list[LocalScores]:
        return self.read(self.features.vectors(conducts) @ self.weights)

    def read(self, predictions: Matrix) -> list[LocalScores]:
        """A metric that is unlikely to apply to a conversation is left out of its scores."""
        by_metric: dict[str, dict[str, Matrix]] = {}
        for (metric, what), column in zip(self.columns, predictions.T, strict=True):
            by_metric.setdefault(metric, {})[what] = column
        scores: list[LocalScores] = [{} for _ in predictions]
        for metric, columns in by_metric.items():
            applies = columns.pop(APPLIES, np.ones(len(scores))) >= 0.5
            values = _values(columns)
            for row in np.flatnonzero(applies):
                scores[row][metric] = values[row]
        return scores

    def to_bytes(self) -> bytes:
        return self.features.reader.to_bytes(
            centre=self.features.centre,
            spread=self.features.spread,
            columns=self.columns,
            weights=self.weights,
        )

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        reader, arrays = Reader.from_bytes(stored)
        features = Features(reader, arrays["centre"], arrays["spread"])
        return cls(features, list(map(tuple, arrays["columns"].tolist())), arrays["weights"])


def _values(columns: Mapping[str, Matrix]) -> list[str]:
    if SCORE in columns:
        return [f"{score:.3f}" for score in columns[SCORE].tolist()]
    choices = list(columns)
    return [choices[best] for best in np.argmax(list(columns.values()), axis=0)]


def _numbers(conducts: Sequence[Conduct]) -> Matrix:
    return np.array([one.numbers for one in conducts], np.float32)
