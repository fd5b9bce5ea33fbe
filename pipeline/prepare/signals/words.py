"""Text as a list of words, each in one spelling."""

import re
from collections.abc import Callable
from sys import intern
from typing import TypeVar

from pipeline.prepare.privacy.folding import fold

STOP, PAUSE, QUESTION = ".", ",", "?"
MARKS = frozenset((STOP, PAUSE, QUESTION))

_TOKEN = re.compile(r"[0-9]+(?:[.,:][0-9]+)+|\w[\w']*|[.,!?;:]+|\[[a-z_]{1,30}_[0-9]+\]|[☀-➿🌀-🫿]")
_LONGEST_WORD = 40
_MOST_REMEMBERED = 50_000
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_SHORTHAND = {
    **dict.fromkeys(("pls", "plz", "plse", "svp", "porfa"), "please"),
    **dict.fromkeys(("thx", "thanx", "thnx", "ty", "tysm", "thankyou", "tnx"), "thanks"),
    **dict.fromkeys(("okay", "k", "kk", "okey", "alright"), "ok"),
    **dict.fromkeys(("yeah", "yea", "yep", "yup", "yess"), "yes"),
    **dict.fromkeys(("nope", "nah"), "no"),
    **{"u": "you", "ur": "your", "r": "are", "abt": "about", "wat": "what", "cannot": "cant"},
    **{"somebody": "someone", "anybody": "anyone", "sum1": "someone", "ppl": "people"},
}

T = TypeVar("T")


class Memo(dict[str, T]):
    """A cache of a function of one word. A hit costs half of what `lru_cache` takes."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> T:
        value = self._compute(word)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = value
        return value


def word_set(words: str) -> frozenset[str]:
    return frozenset(map(intern, words.split()))


def split_words(text: str) -> list[str]:
    """The folded words and punctuation marks, with a mark at each end."""
    # Looking up what stands between spaces is several times faster than a regular expression.
    words = [STOP]
    for line in text.splitlines():
        for chunk in line.split():
            words += _CHUNKS[chunk]
        if words[-1] not in MARKS:
            words.append(STOP)
    return words


def _words_in(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalpha():
        return (_spelling(chunk.lower()),)
    if chunk in ("-", "–"):
        return (PAUSE,)
    return tuple(map(_spelling, _TOKEN.findall(fold(chunk.replace("—", ",").replace("…", ".")))))


def _spelling(token: str) -> str:
    if token[0] in ".,!?;:":
        return QUESTION if "?" in token else PAUSE if token[0] in ",:" else STOP
    if token.startswith(("l'", "d'")) and token[2:3].isalpha():  # the French or Italian article
        token = token[2:]
    word = _STRETCHED.sub(r"\1", token[:_LONGEST_WORD].replace("'", ""))
    return intern(_SHORTHAND.get(word, word))  # one copy of each word is quicker to compare


_CHUNKS = Memo(_words_in)
