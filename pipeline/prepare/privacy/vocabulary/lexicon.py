"""What a word's spelling says about it, by lists of names and a dictionary."""

import re
from bisect import bisect_left
from enum import IntEnum, auto
from functools import cache, lru_cache
from string import ascii_lowercase

from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES, MORE_GIVEN_NAMES, NICKNAMES
from pipeline.prepare.privacy.vocabulary.sieve import sieve
from pipeline.prepare.privacy.vocabulary.usage import (
    COMMON,
    EVERYDAY,
    FAMILIAR,
    RARE,
    VERY_COMMON,
    Usage,
    usage_of,
    word_table,
)
from pipeline.prepare.privacy.vocabulary.well_known import BRANDS, FIGURES, PLACES
from pipeline.prepare.privacy.vocabulary.words import (
    FUNCTION_WORDS,
    GIVEN_WORDS,
    LISTED,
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


_OTHER_GIVEN_NAMES = MORE_GIVEN_NAMES | NICKNAMES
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
    usage = usage_of(word)
    if usage.frequency >= EVERYDAY or len(word) < 2:
        return Spelling.WORD
    is_given = usage.is_given or word in _OTHER_GIVEN_NAMES
    is_name = is_given or usage.is_surname
    spelling = _by_lists(word, usage, is_given=is_given, is_name=is_name)
    # Its ending makes a word of Harding or Manfred, unless it is known as a name.
    if is_name or usage.personal >= 3:
        return Spelling.WORD if word in LISTED else spelling
    return Spelling.WORD if spelling is Spelling.WORD or is_ordinary(word) else spelling


def _by_lists(word: str, usage: Usage, *, is_given: bool, is_name: bool) -> Spelling:
    if (word in BRANDS and word not in _BRANDS_AND_NAMES) or (
        not is_name and (word in MONTH_NUMBERS or _MEDICINE.search(word))
    ):
        return Spelling.THING
    is_thing = word in BRANDS or word in FIGURES or is_place(word)
    if is_name and (is_thing or usage.frequency >= COMMON):
        return Spelling.WORD_OR_GIVEN if is_given else Spelling.WORD_OR_SURNAME
    if is_name:
        return Spelling.GIVEN if is_given else Spelling.SURNAME
    if is_thing:
        return Spelling.THING
    if usage.frequency >= FAMILIAR:
        return Spelling.WORD_OR_SURNAME if usage.personal >= 3 else Spelling.WORD
    if not word.replace("'", "").isalpha():
        return Spelling.WORD
    if usage.frequency:
        return Spelling.RARE_WORD
    return Spelling.SURNAME if _SHAPED_LIKE_A_SURNAME.search(word) else Spelling.UNKNOWN


# The words that are not plain English, which is all that most detectors need.
unusual_among = sieve(lambda word: spelling_of(word) is not Spelling.WORD)


@lru_cache(maxsize=4096)
def is_misspelt(word: str) -> bool:
    """Whether one slip of the fingers, a lost space included, makes this of common words."""
    if len(word) > 24:
        return False
    if is_compound(word):
        return True
    # Whatever the slip, it leaves the beginning and the end of a common word around it.
    common, (forwards, backwards) = _common_words(), _common_words_in_order()
    kept_before, kept_after = _shared_start(forwards, word), _shared_start(backwards, word[::-1])
    for at in range(max(0, len(word) - kept_after - 2), kept_before + 1):
        left, right = word[:at], word[at:]
        if left + right[1:] in common or left + right[1:2] + right[:1] + right[2:] in common:
            return True
        for end in (right, right[1:]):
            if len(end) <= kept_after and not common.isdisjoint(
                [left + letter + end for letter in ascii_lowercase]
            ):
                return True
    return False


def _shared_start(words: list[str], word: str) -> int:
    """How many of its first letters begin one of the sorted words."""
    at, shared = bisect_left(words, word), 0
    for near in words[max(0, at - 1) : at + 1]:
        while shared < len(word) and near.startswith(word[: shared + 1]):
            shared += 1
    return shared


@cache
def _common_words_in_order() -> tuple[list[str], list[str]]:
    return sorted(_common_words()), sorted(word[::-1] for word in _common_words())


@cache
def _common_words() -> frozenset[str]:
    return word_set(word_table().common) | {word for word in FUNCTION_WORDS if len(word) > 4}


def is_compound(word: str) -> bool:
    common = _common_words()
    return any(
        min(usage_of(word[:at]).frequency, usage_of(word[at:]).frequency) >= VERY_COMMON
        for at in range(3, min(len(word), 24) - 2)
        if word[:at] in common and word[at:] in common
    )


def is_listed_name(word: str) -> bool:
    usage = usage_of(word)
    return usage.is_given or usage.is_surname or word in GIVEN_NAMES or word in _OTHER_GIVEN_NAMES


def is_place(word: str) -> bool:
    return word in PLACES or usage_of(word).is_place


def is_in_dictionary(word: str) -> bool:
    return usage_of(word).frequency >= RARE


@cache
def street_words() -> frozenset[str]:
    return frozenset(word_table().streets.split("\n"))
