"""What a word's spelling says about it, from Faker's names and pyspellchecker's dictionary."""

import gzip
import json
import re
from bisect import bisect_left
from enum import IntEnum, auto
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile
from string import ascii_lowercase
from typing import NamedTuple

from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES, MORE_GIVEN_NAMES, NICKNAMES
from pipeline.prepare.privacy.vocabulary.usage import read_learned, usage_of
from pipeline.prepare.privacy.vocabulary.well_known import BRANDS, FIGURES, PLACES
from pipeline.prepare.privacy.vocabulary.words import (
    FUNCTION_WORDS,
    GIVEN_WORDS,
    WORD_NAMES,
    is_ordinary,
    word_set,
)


class Spelling(IntEnum):
    """In the order of how much it looks like a name."""

    WORD = auto()
    THING = auto()  # a place, a brand or a public figure
    WORD_OR_SURNAME = auto()  # Butcher
    RARE_WORD = auto()
    WORD_OR_GIVEN = auto()  # Dawn, Paris
    UNKNOWN = auto()
    SURNAME = auto()
    GIVEN = auto()
    COMMON_GIVEN = auto()


# The dictionary has names too, but with low counts. Its floor marks a word it knows but never met.
_FLOOR_COUNT = 50
_RARE_UP_TO = 800
_ALSO_A_WORD_FROM = 1_500
_ONLY_A_WORD_FROM = 20_000

_BRANDS_AND_NAMES = word_set("chanel claude jenkins levi mercedes zara")

_SHAPED_LIKE_A_SURNAME = re.compile(
    r"^(?:mc|o'|fitz|oluwa|olu|ade|chukwu|abd[aeiu]l|vander).{3}"
    r"|.{3}(?:[eo]va?|[sc]k[iya]|wicz|czyk|enko|chuk|[oei]vi[ct]h?|poulos|akis|sson|[nrd]sen|dottir|escu"
    r"|vili|yan|ucci|[ei]lli|etti|oglu|zadeh|deep|preet|swamy|murthy|moto|[ms]ura|kawa|berg|stein"
    r"|mann|strom|qvist|inen|ndran|nathan|wala|ssen|aert|iewa|owa|eanu|idis|iadou|ndez|guez|nkwo)$"
)
_MEDICINE = re.compile(
    r".{3}(?:pril|olol|statin|formin|cillin|mycin|prazole|sartan|dipine|oxetine|aline|azepam|mab"
    r"|profen|tide|oxine|pentin|cycline|sone|terol)$"
)

_plain_words: set[str] = set()  # those met so far: subtracting them beats a look-up for each


class _Lists(NamedTuple):
    counts: dict[str, int]
    given: frozenset[str]
    surnames: frozenset[str]
    places: frozenset[str]


@lru_cache(maxsize=65_536)
def spelling_of(word: str) -> Spelling:
    """Classify a folded word. One with hyphens counts as its most name-like part."""
    if word in GIVEN_NAMES:
        return Spelling.COMMON_GIVEN
    if word in WORD_NAMES:
        return Spelling.WORD_OR_GIVEN if word in GIVEN_WORDS else Spelling.WORD_OR_SURNAME
    if "-" in word:
        parts = [part for part in word.split("-") if len(part) > 2]
        return max(map(spelling_of, parts), default=Spelling.WORD)
    counts, given, surnames, places = word_lists()
    count = counts.get(word, 0)
    is_name = word in given or word in surnames
    # Its ending makes a word of Harding or Manfred, unless it is known as a name.
    by_ending = not is_name and usage_of(word).personal < 3
    if is_ordinary(word, by_ending=by_ending) or count >= _ONLY_A_WORD_FROM or len(word) < 2:
        return Spelling.WORD
    if (word in BRANDS and word not in _BRANDS_AND_NAMES) or (
        not is_name and (word in MONTH_NUMBERS or _MEDICINE.search(word))
    ):
        return Spelling.THING
    if (
        word in BRANDS
        or word in FIGURES
        or word in places
        or (is_name and count >= _ALSO_A_WORD_FROM)
    ):
        if is_name:
            return Spelling.WORD_OR_GIVEN if word in given else Spelling.WORD_OR_SURNAME
        return Spelling.THING
    if is_name:
        return Spelling.GIVEN if word in given else Spelling.SURNAME
    if count > _RARE_UP_TO and usage_of(word).personal >= 3:
        return Spelling.WORD_OR_SURNAME
    if count > _RARE_UP_TO or not word.replace("'", "").isalpha():
        return Spelling.WORD
    if count:
        return Spelling.RARE_WORD
    return Spelling.SURNAME if _SHAPED_LIKE_A_SURNAME.search(word) else Spelling.UNKNOWN


def unusual_among(words: set[str]) -> set[str]:
    """The few words of letters that are not plain English, which is all most detectors need."""
    unusual = set()
    for word in filter(str.isalpha, words - _plain_words):
        if spelling_of(word) is not Spelling.WORD:
            unusual.add(word)
        elif word in word_lists().counts:
            _plain_words.add(word)
    return unusual


@lru_cache(maxsize=4096)
def is_misspelt(word: str) -> bool:
    """Whether one slip of the fingers, a lost space included, makes this of common words."""
    if len(word) > 24:
        return False
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    slips = [left + right[1:] for left, right in cuts]
    slips += [left + right[1:2] + right[:1] + right[2:] for left, right in cuts]
    if is_compound(word) or not _common_words().isdisjoint(slips):
        return True
    # A wrong or missing letter leaves the beginning and the end of a common word around it.
    forwards, backwards = _common_words_in_order()
    gaps = [
        (left, right[skip:])
        for left, right in takewhile(lambda cut: _begins_one_of(forwards, cut[0]), cuts)
        for skip in (0, 1)
        if _begins_one_of(backwards, right[skip:][::-1])
    ]
    return any(
        not _common_words().isdisjoint([left + letter + right for letter in ascii_lowercase])
        for left, right in gaps
    )


def _begins_one_of(words: list[str], letters: str) -> bool:
    at = bisect_left(words, letters)
    return at < len(words) and words[at].startswith(letters)


@cache
def _common_words_in_order() -> tuple[list[str], list[str]]:
    return sorted(_common_words()), sorted(word[::-1] for word in _common_words())


@cache
def _common_words() -> set[str]:
    common = {word for word, count in word_lists().counts.items() if count >= _ALSO_A_WORD_FROM}
    return common | {word for word in FUNCTION_WORDS if len(word) > 4}


def is_compound(word: str) -> bool:
    counts = word_lists().counts
    return any(
        min(counts.get(word[:at], 0), counts.get(word[at:], 0)) >= 4 * _ALSO_A_WORD_FROM
        for at in range(3, min(len(word), 24) - 2)
    )


def is_listed_name(word: str) -> bool:
    return word in GIVEN_NAMES or word in word_lists().given or word in word_lists().surnames


def is_place(word: str) -> bool:
    return word in word_lists().places


def is_in_dictionary(word: str) -> bool:
    return word_lists().counts.get(word, 0) > _FLOOR_COUNT


def street_words() -> frozenset[str]:
    """The last words of English street names, such as Creek and Ridge."""
    return _from_faker()["streets"]


@cache  # read on first use: most commands mask nothing
def word_lists() -> _Lists:
    dictionary = files("spellchecker") / "resources" / "en.json.gz"
    return _Lists(
        counts=json.loads(gzip.decompress(dictionary.read_bytes())),
        given=_from_faker()["given"] | MORE_GIVEN_NAMES | NICKNAMES,
        surnames=_from_faker()["surnames"],
        places=_from_faker()["places"] | PLACES,
    )


@cache
def _from_faker() -> dict[str, frozenset[str]]:
    return {name: frozenset(lines.split("\n")) for name, lines in read_learned("names").items()}
