"""What the tagger is told about a token: its spelling, its neighbours and its message.

Its weights are filed under these strings, so train it again after any change to them.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cache, lru_cache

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

_DATE = re.compile(DATE, re.VERBOSE)
_LETTERS = re.compile(r"[^\W\d_]+")
_VOWELS = re.compile("[aeiouy]")
_REPEATS = re.compile(r"(.)\1+")
_YEAR = re.compile(r"\b(?:19|20)[0-9]{2}\b|(?<=[0-9][./-])[0-9]{2}$")
_NEAR, _FAR = 3, 10  # tokens on either side that count by their place, and at all
_AGES = (2000, 2010, 2018, 2024)
_EDGE = "[EDGE]"


def message_clues(transcript: Transcript, index: int) -> list[str]:
    passage = transcript.passages[index]
    text = passage.text
    clues = [
        f"role {passage.role}",
        f"length {min(len(text).bit_length(), 10)} {passage.role == 'user'}",
        f"english {transcript.is_english} {transcript.is_german}",
        f"technical {transcript.is_technical}",
        f"cased {text[1:].islower()} {text.isupper()}",
    ]
    if passage.path:
        clues += (c for word in words_of_key(passage.path[-1])[-2:] for c in _meaning(word, "key"))
    elif passage.role == "user" and index:
        question = transcript.before(transcript.starts[index] - 1, 48)
        if question.endswith("?") and len(text) < 60:
            clues += (c for word in WORD.findall(question)[-6:] for c in _meaning(word, "asked"))
    return clues


def token_clues(shown: Sequence[str], at: int) -> list[str]:
    """`shown` has the tokens as typed, but those known to be personal as "[KIND]"."""
    clues = list(_own(shown[at]))
    for offset in range(1, _NEAR + 1):
        clues += _neighbour(shown[at - offset] if at >= offset else _EDGE, -offset)
        clues += _neighbour(shown[at + offset] if at + offset < len(shown) else _EDGE, offset)
    before, after = shown[max(0, at - 2) : at], shown[at + 1 : at + 3]
    clues += (f"before {' '.join(before).lower()}", f"after {' '.join(after).lower()}")
    clues += set().union(*map(_nearby, shown[max(0, at - _FAR) : at]))
    clues += set().union(*map(_nearby, shown[at + 1 : at + _FAR]))
    return clues


def letter_runs(word: str) -> list[str]:
    marked = f"<{word}>"
    return [marked[at : at + size] for size in (2, 3, 4) for at in range(len(marked) - size + 1)]


@cache
def _letter_weights() -> dict[str, int]:
    return dict(read_learned("letters"))


def _sound(word: str) -> int:
    """From -4 to 3: how much the letters of a word are those of a name."""
    total = sum(filter(None, map(_letter_weights().get, letter_runs(word))))
    return max(-4, min(3, total // 150))


@lru_cache(maxsize=16_384)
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


@lru_cache(maxsize=65_536)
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
    meaning = _meaning(word, str(offset))
    return (*clues, *(meaning if abs(offset) < _NEAR else meaning[:2]))


@lru_cache(maxsize=16_384)
def _nearby(typed: str) -> Clues:
    return (f"near {typed}",) if typed.startswith("[") else _meaning(fold(typed), "near")[:2]


@lru_cache(maxsize=16_384)
def _meaning(word: str, place: str) -> Clues:
    """From the broadest to the word itself."""
    usage = usage_of(word)
    clues = [f"{place} theme {usage.theme}", f"{place} field {usage.group // 6}"]
    clues.append(f"{place} group {usage.group}")
    is_common = usage.rarity <= 1 or (usage.is_foreign and place != "own")
    return (*clues, f"{place} is {word}") if is_common and usage.personal < 3 else tuple(clues)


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
