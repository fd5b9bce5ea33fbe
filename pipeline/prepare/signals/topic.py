"""What a passage is about, in a form that survives rephrasing."""

import re
from collections.abc import Iterable
from importlib.resources import files
from sys import intern

from pipeline.prepare.signals.words import Memo

Topic = frozenset[str]

_ENDING = re.compile(r"(?<=...)(?:ations?|ions?|ings?|ed|ies|ys|es|e|s|ly|y|ments?|en|ar|er|a|o)$")
_DOUBLED = re.compile(r"(.)\1$")
# Cutting stems short stands in for a stemmer in each language, and forgives late typing errors.
_STEM_LETTERS = 6


def topic_of(words: Iterable[str]) -> Topic:
    """The stems of the words of substance, with one stem standing for all its synonyms."""
    return frozenset(filter(None, map(_CONCEPTS.__getitem__, words)))


def share(part: Topic, whole: Topic) -> float:
    """How much of `part` is also in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))[:_STEM_LETTERS]


def _concept(word: str) -> str:
    if word in _FILLERS or not word[0].isalnum() or (len(word) == 1 and word.isalpha()):
        return ""
    stem = _stem(word) if word.isalpha() else word
    return intern(_SYNONYMS.get(stem, stem))


def _lines(name: str) -> list[list[str]]:
    text = (files(__package__) / "cues" / name).read_text("utf-8")
    lines = text.replace("\n    ", " ").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


_FILLERS = frozenset(word for line in _lines("fillers.txt") for word in line)
_SYNONYMS = {_stem(word): _stem(group[0]) for group in _lines("synonyms.txt") for word in group}
_CONCEPTS = Memo(_concept)
