"""Picks out the few words of a chat that need a closer look."""

from collections.abc import Callable

_MOST_WORDS = 50_000
_LONGEST_WORD = 40


def sieve(test: Callable[[str], bool]) -> Callable[[set[str]], set[str]]:
    """Keeps the words of letters that pass: subtracting known failures beats testing each."""
    failed: set[str] = set()

    def passing(words: set[str]) -> set[str]:
        new = set(filter(str.isalpha, words - failed))
        passed = set(filter(test, new))
        if len(failed) >= _MOST_WORDS:
            failed.clear()
        failed.update([word for word in new - passed if len(word) <= _LONGEST_WORD])
        return passed

    return passing
