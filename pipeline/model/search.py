"""What counts as the same word, for the index, for a query and for highlighting alike."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from pipeline.model.conversation import Message

SHORTEST_STEM = 4  # a shorter word begins too many others
MOST_TERMS = 32

_LETTER = r"0-9a-z\x80-\U0010ffff"  # of folded text
_WORD = re.compile(f"[{_LETTER}]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_TERM = re.compile(r'["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]?|([^\s"“”„«»「」]+)')
# Accents, Hebrew and Arabic vowel points, and marks that only choose a shape.
_IGNORED = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u200d\ufe00-\ufe0f]")
# Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean: spaces do not part their words.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003ffff]"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]  # side by side, in this order
    is_stem: bool  # the last may go on: "refund" finds "refunded"


@dataclass(frozen=True)
class Query:
    """A conversation must have every term. Quotes make a phrase; nothing else is syntax."""

    text: str = ""

    @cached_property
    def terms(self) -> list[Term]:
        terms = []
        for quoted, bare in _TERM.findall(self.text):
            if words := words_of(quoted or bare):
                is_stem = bare and len(words[-1]) >= SHORTEST_STEM and not words[-1].isdigit()
                terms.append(Term(tuple(words), bool(is_stem)))
        return list(dict.fromkeys(terms))[:MOST_TERMS]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the terms stand in the text."""
        if not self.terms or not self._pattern.search(folded := fold(text).lower()):
            return []
        if text.isascii():
            return [found.span() for found in self._pattern.finditer(folded)]
        pieces = [fold(character).lower() for character in text]
        origin = [position for position, piece in enumerate(pieces) for _ in piece]
        matches = self._pattern.finditer("".join(pieces))
        return [(origin[found.start()], origin[found.end() - 1] + 1) for found in matches]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        terms = (
            f"[^{_LETTER}]+".join(term.words) + f"[{_LETTER}]*" * term.is_stem
            for term in self.terms
        )
        return re.compile(f"(?<![{_LETTER}])(?:{'|'.join(terms)})(?![{_LETTER}])")


def searched_text(message: Message) -> str:
    """A system prompt is left out: its words would find every conversation."""
    text = "" if message["role"] == "system" else message["content"] or ""
    for call in message.get("tool_calls", ()):
        text += f" {call['function']['name']} {call['function']['arguments']}"
    return text


def document(id_: str, messages: Iterable[Message]) -> str:
    return fold(" ".join([id_, *map(searched_text, messages)]))


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text).lower())


def fold(text: str) -> str:
    """ASCII is left as it is, for speed. Whatever else remains is part of a word."""
    return text if text.isascii() else _NOT_ASCII.sub(_fold_run, text)


def _fold_run(run: re.Match[str]) -> str:
    return "".join(map(_fold_character, unicodedata.normalize("NFKC", run[0])))


@cache
def _fold_character(character: str) -> str:
    if _IGNORED.match(character):
        return ""
    category = unicodedata.category(character)
    is_in_a_word = category[0] in "LMN"
    if category == "So" or (is_in_a_word and _UNSPACED.match(character)):
        return f" {character} "  # a word of its own, so that any run of them is a phrase
    if not is_in_a_word:
        return " "
    bare = _IGNORED.sub("", unicodedata.normalize("NFD", character.casefold()))
    return bare.translate(_PLAIN_LETTERS)
