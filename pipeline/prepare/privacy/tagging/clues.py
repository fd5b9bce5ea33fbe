"""What the tagger is told about a token: its spelling, its neighbours and its message.

Its weights are filed under these strings, so train it again after any change to them.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import add, call
from sys import intern
from typing import Generic, TypeVar

from pipeline.prepare.privacy.dates import DATE, MONTH_NUMBERS
from pipeline.prepare.privacy.fields import words_of_key
from pipeline.prepare.privacy.folding import WORD, fold, normalise
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import (
    Spelling,
    is_compound,
    is_misspelt,
    is_place,
    spelling_of,
)
from pipeline.prepare.privacy.vocabulary.usage import read_learned, usage_of
from pipeline.prepare.privacy.vocabulary.words import GIVEN_WORDS

Clues = tuple[str, ...]
T = TypeVar("T")

_DATE = re.compile(DATE, re.VERBOSE)
_LETTERS = re.compile(r"[^\W\d_]+")
_VOWELS = re.compile("[aeiouy]")
_REPEATS = re.compile(r"(.)\1+")
_YEAR = re.compile(r"\b(?:19|20)[0-9]{2}\b|(?<=[0-9][./-])[0-9]{2}$")
_NEAR, _FAR = 3, 10  # tokens on either side that count by their place, and at all
_AGES = (2000, 2010, 2018, 2024)
_OFFSETS = (*range(-_NEAR, 0), *range(1, _NEAR + 1))
_EDGES = ["[EDGE]"] * _NEAR


class Describer(Generic[T]):
    """Gives clues in groups, each as its `total`: the clues themselves, or their weights added up.

    The groups that depend on one word alone are remembered.
    """

    def __init__(self, total: Callable[[Iterable[str]], T]) -> None:
        def by_word(clues: Callable[..., Clues], *more: object) -> Callable[[str], T]:
            return lru_cache(maxsize=16_384)(lambda word: total(clues(word, *more)))

        self._total = total
        self._own = by_word(_own)
        self._neighbours = [by_word(_neighbour, offset) for offset in _OFFSETS]
        self._key, self._asked = by_word(_meaning, "key"), by_word(_meaning, "asked")
        self._setting = cache(lambda *facts: total(_setting(*facts)))
        self._place = cache(lambda *facts: total(_place(*facts)))

    def of_message(self, transcript: Transcript, index: int) -> list[T]:
        text, role, path, _, _ = transcript.passages[index]
        languages = (transcript.is_english, transcript.is_german, transcript.is_technical)
        length = min(len(text).bit_length(), 10)
        clues = [self._setting(role, length, *languages, text[1:].islower(), text.isupper())]
        if path:
            clues += map(self._key, words_of_key(path[-1])[-2:])
        elif role == "user" and index and len(text) < 60:
            question = transcript.before(transcript.starts[index] - 1, 48)
            if question.endswith("?"):
                clues += map(self._asked, WORD.findall(question)[-6:])
        return clues

    def of_token(self, shown: Sequence[str], at: int, place: tuple[bool, bool, bool]) -> list[T]:
        """`shown` has the tokens as typed, but those known to be personal as "[KIND]"."""
        before, after = shown[max(0, at - _FAR) : at], shown[at + 1 : at + _FAR]
        neighbours = [*_EDGES, *before][-_NEAR:] + [*after, *_EDGES][:_NEAR]
        context = [
            f"before {' '.join(before[-2:]).lower()}",
            f"after {' '.join(after[:2]).lower()}",
            *set(chain.from_iterable(map(_nearby, before))),
            *set(chain.from_iterable(map(_nearby, after))),
        ]
        return [
            self._own(shown[at]),
            self._place(*place),
            self._total(context),
            *map(call, self._neighbours, neighbours),
        ]


def _setting(
    role: str, length: int, english: bool, german: bool, technical: bool, lower: bool, upper: bool
) -> Clues:
    return (
        f"role {role}",
        f"length {length} {role == 'user'}",
        f"english {english} {german}",
        f"technical {technical}",
        f"cased {lower} {upper}",
    )


def _place(space_before: bool, space_after: bool, is_in_a_login: bool) -> Clues:
    return ("always", f"spaced {space_before} {space_after}", f"in a login {is_in_a_login}")


def letter_runs(word: str) -> list[str]:
    marked = f"<{word}>"
    twos = list(map(add, marked, marked[1:]))
    return [*twos, *map(add, twos, marked[2:]), *map(add, twos, twos[2:])]


@cache
def _letter_weights() -> dict[str, int]:
    return dict(read_learned("letters"))


def _sound(word: str) -> int:
    """From -4 to 3: how much the letters of a word are those of a name."""
    total = sum(filter(None, map(_letter_weights().get, letter_runs(word))))
    return max(-4, min(3, total // 150))


def _own(typed: str) -> Clues:
    word, form = fold(typed), _form(typed)
    parts = words_of_key(typed) if form == "camel" else _LETTERS.findall(word)
    clues = [f"form {form}", f"size {min(len(word), 12)} {form == 'number'}"]
    if form == "date":
        year = _YEAR.search(word)
        age = year and bisect(_AGES, (int(year[0][-2:]) - 30) % 100 + 1930)
        return (*clues, f"age {age}")
    if form in ("title", "lower", "upper"):
        whole = normalise(word)
        is_known = usage_of(whole).sort != "unknown"
        main = whole if is_known else max(parts, key=spelling_of, default=whole)
        traits = list(_traits(main))
        if usage_of(main).sort == "unknown":
            traits.append(f"slip {is_compound(main)} {is_misspelt(main)}")
        clues += [*traits, *(f"{trait} {form}" for trait in traits)]
        return (*clues, *_meaning(main, "own"), f"parts {min(len(parts), 3)}")
    shape, digits = _shape(typed), sum(map(str.isdigit, word))
    clues += [f"shape {shape}", "outline " + _REPEATS.sub(r"\1", shape)]
    clues += [f"shortest {min(map(len, WORD.findall(word) or [word]))} {form}"]
    clues += [f"digits {min(digits, 9)} {form}", f"ends {word[-2:]}", f"begins {word[:2]} {form}"]
    if parts:
        clues += [f"first {parts[0]}", f"last {parts[-1]}"]
        for part in parts[:4]:
            if len(part) > 2:
                clues += (f"part {c}" for c in (*_traits(part), *_meaning(part, "of")[:3]))
    return tuple(dict.fromkeys(clues))


@lru_cache(maxsize=16_384)
def _traits(word: str) -> Clues:
    usage, spelling = usage_of(word), spelling_of(word)
    traits = [
        f"spelling {spelling} {word in GIVEN_WORDS}",
        f"sort {usage.sort} {usage.personal}",
        f"capitals {usage.capitals} {usage.rarity}",
        f"personal {usage.personal} {usage.rarity}",
        f"listed {is_place(word)} {usage.is_foreign} {word in MONTH_NUMBERS}",
    ]
    if usage.rarity >= 3:
        traits.append(f"sound {_sound(word)} {usage.sort == 'unknown'}")
    if usage.rarity >= 4 and len(word) > 4:
        traits.append(f"after an initial {spelling_of(word[1:]) >= Spelling.SURNAME}")
        traits.append(f"opens {_VOWELS.sub('a', word[:2])}")
    return tuple(traits)


def _neighbour(typed: str, offset: int) -> Clues:
    if typed.startswith("[") or not typed[-1].isalnum():
        return (f"{offset} is {typed}",)
    word, form = fold(typed), _form(typed)
    if form not in ("title", "lower", "upper"):
        return (f"{offset} form {form} {min(len(word), 5)}",)
    usage = usage_of(word)
    clues = [f"{offset} form {form}", f"{offset} {form} {usage.sort} {usage.personal > 2}"]
    if abs(offset) == 1:
        clues += [f"{offset} {form} spelling {spelling_of(word)}", f"{offset} ends {word[-2:]}"]
    return (*clues, *(_meaning if abs(offset) < _NEAR else _broadly)(word, str(offset)))


@lru_cache(maxsize=16_384)
def _nearby(typed: str) -> Clues:
    return (f"near {typed}",) if typed.startswith("[") else _broadly(fold(typed), "near")


def _meaning(word: str, place: str) -> Clues:
    """From the broadest to the word itself."""
    usage = usage_of(word)
    clues = _senses(place, usage.theme, usage.group)
    is_common = usage.rarity <= 1 or (usage.is_foreign and place != "own")
    return (*clues, f"{place} is {word}") if is_common and usage.personal < 3 else clues


def _broadly(word: str, place: str) -> Clues:
    usage = usage_of(word)
    return _senses(place, usage.theme, usage.group)[:2]


@cache
def _senses(place: str, theme: str, group: int) -> Clues:
    clues = (f"{place} theme {theme}", f"{place} field {group // 6}", f"{place} group {group}")
    return tuple(map(intern, clues))  # one copy of each is compared sooner


@lru_cache(maxsize=16_384)
def _form(typed: str) -> str:
    if typed.replace("-", "").replace("'", "").isalpha():
        if typed.isupper() or typed.islower():
            return "upper" if typed.isupper() else "lower"
        is_name = typed[0].isupper() and (not typed.isalpha() or typed[3:] == typed[3:].lower())
        return "title" if is_name else "camel"
    if _DATE.fullmatch(fold(typed)):
        return "date"
    return "code" if typed.isupper() else "joined" if _LETTERS.search(typed) else "number"


def _shape(typed: str) -> str:
    return "".join(
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in typed
    )
