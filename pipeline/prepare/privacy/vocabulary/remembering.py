"""Bounded memories of what was worked out about a word."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_MOST_WORDS = 50_000
_LONGEST_WORD = 50


class _Memory(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        answer = self._function(word)
        if len(self) >= _MOST_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = answer
        return answer


def remembered(function: Callable[[str], T]) -> Callable[[str], T]:
    """Quicker and smaller than `lru_cache`, which reorders its entries at every use."""
    return _Memory(function).__getitem__


def sieve(test: Callable[[str], object]) -> Callable[[set[str]], set[str]]:
    """Keeps the few words of letters that pass: subtracting known failures beats testing each."""
    failed: set[str] = set()

    def passing(words: set[str]) -> set[str]:
        new = set(filter(str.isalpha, words - failed))
        passed = set(filter(test, new))
        if len(failed) >= _MOST_WORDS:
            failed.clear()
        failed.update([word for word in new - passed if len(word) <= _LONGEST_WORD])
        return passed

    return passing
