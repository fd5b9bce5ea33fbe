"""People's names, found by what a chat says around them."""

import re
from enum import IntEnum
from functools import lru_cache

from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.folding import WORD, fold, normalise
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.lexicon import (
    Spelling,
    is_in_dictionary,
    is_misspelt,
    spelling_of,
)
from pipeline.prepare.privacy.vocabulary.words import (
    FOREIGN_NAMES,
    NEVER_IN_A_NAME,
    WORD_NAMES,
    is_listed,
    is_ordinary,
    word_set,
)


class Cue(IntEnum):
    """How firmly the context promises a name, and so how little the words need to show."""

    FAINT = (
        1  # beside an email: a common given name, or two capitalised words that are not ordinary
    )
    LIKELY = 2  # "Thanks, …": one such word will do
    STRONG = 3  # "I'm …": lower case will do, if the clause ends there
    ANSWER = 4  # the reply to "Your name?": anything but an ordinary word
    STATED = 5  # "my name is …": even an ordinary word, if it has a capital


PARTICLES = word_set("de del della di da das do dos du la le van von der den ter ten t bin al el")
NAME_WORD = re.compile(
    r"[^\W\d_]{1,30}+(?:(?:-|'(?!(?:s|m|ll|d|ve|re|t)\b))[^\W\d_]{1,30}+){0,24}(?![\w@(]|\.\w\w)"
)
_SPACE = re.compile(r" {1,2}'?|(?<=\b\w)\. ?")
CLAUSE_END = re.compile(
    r" ?(?:[.,!;:)\n\0\1]|- |$)"
    r"| (?:and|from|here|with|my|i|by|speaking|again|last|surname|born|dob|btw|y|und|et|e)\b"
)
_DAY = re.compile(r" [0-3]?[0-9](?![0-9/.-])")
_VERSION = re.compile(r" v?[0-9]{1,4}(?:\.[0-9]{1,3})?(?![0-9/-]| [0-9])")
_WHOLE_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .,'’/-]){0,79}")
_BETWEEN_NAMES = re.compile(r"[\s,/]+")
_DESKS = word_set("customer support")
ORGANISATIONS = _DESKS | word_set("""
    inc ltd llc gmbh corp co company bank group team service services airlines air store shop hotel
    clinic hospital university college school street road avenue ave insurance energy pro plus max
    mini app cloud studio api bot assistant department centre center county city""")
NO_NAME = frozenset(w for w in NEVER_IN_A_NAME - PARTICLES - GIVEN_NAMES if len(w) > 1)
_MOST_WORDS = 6


def name_end(typed: str, folded: str, start: int, cue: Cue) -> int | None:
    """Where the name that begins at `start` ends, or None if no name begins there."""
    words: list[re.Match[str]] = []
    position = start
    while len(words) < _MOST_WORDS and (word := NAME_WORD.match(folded, position)):
        capital = typed[position].isupper()
        if (
            words
            and (capital or word[0] in _DESKS)
            and word[0] in ORGANISATIONS
            and cue < Cue.ANSWER
        ):
            return None
        if not _continues(typed, word, words, cue):
            break
        words.append(word)
        if not (space := _SPACE.match(folded, word.end())):
            break
        position = space.end()
    while words and (words[-1][0] in PARTICLES or _is_stray_letter(typed, words)):
        if len(words) > 1 and typed[words[-1].start() : words[-1].end()] in ("Le", "Do", "Du"):
            break
        words.pop()
    return words[-1].end() if words and _is_convincing(typed, folded, words, cue) else None


def _continues(typed: str, word: re.Match[str], earlier: list[re.Match[str]], cue: Cue) -> bool:
    text = word[0]
    capital = typed[word.start()].isupper()
    if text in MONTH_NUMBERS and _DAY.match(word.string, word.end()):
        return False
    if len(text) == 1:
        return text == "t" or (capital and (text != "i" or typed.startswith(".", word.end())))
    if text in GIVEN_NAMES or text in PARTICLES:
        return bool(earlier) or text in GIVEN_NAMES or capital or text == "van"
    if text in NEVER_IN_A_NAME or (text in FOREIGN_NAMES and not capital and cue < Cue.ANSWER):
        return False
    spelling = spelling_of(text)
    if earlier and not capital and typed[earlier[0].start()].isupper():
        # A German clause ends with its verb, which the English dictionary does not know either.
        is_verb = cue < Cue.ANSWER and text.endswith(("en", "t"))
        least = Spelling.SURNAME if is_verb else Spelling.UNKNOWN
        return spelling >= least and bool(CLAUSE_END.match(word.string, word.end()))
    if spelling >= Spelling.SURNAME:
        return True
    if text in WORD_NAMES:
        return capital or not earlier or bool(CLAUSE_END.match(word.string, word.end()))
    # With a capital and a reason to expect a name, an ending proves nothing: "Mr Harding".
    if capital and (earlier or cue >= Cue.STRONG):
        is_word = all(map(is_listed, text.split("-")))
    elif cue >= Cue.ANSWER:
        is_word = all(map(is_ordinary, text.split("-")))
    else:
        is_word = spelling <= Spelling.THING or (not capital and is_in_dictionary(text))
    if not is_word:
        return True
    # An ordinary word is a surname if it has a capital, or ends an answer: "ann street".
    is_titled = typed[word.start() : word.end()].istitle()
    if not earlier:
        return is_titled and cue is Cue.STATED
    is_second = len(earlier) == 1 and (cue >= Cue.ANSWER or earlier[0][0] in GIVEN_NAMES)
    if cue >= Cue.ANSWER and word.string.startswith("\0", word.end()):
        return is_second
    return is_titled and is_second and not typed.startswith((":", " ID"), word.end())


def _is_stray_letter(typed: str, words: list[re.Match[str]]) -> bool:
    return len(words[-1][0]) == 1 and (len(words) == 1 or words[-1][0] == "a")


def _is_convincing(typed: str, folded: str, words: list[re.Match[str]], cue: Cue) -> bool:
    first, end = words[0][0], words[-1].end()
    written = typed[words[0].start() : end]
    full = [word[0] for word in words if len(word[0]) > 1 and word[0] not in PARTICLES]
    ends_clause = bool(CLAUSE_END.match(folded, end))
    if not full:
        return False
    if not GIVEN_NAMES.isdisjoint(first.split("-")):
        return True
    if cue >= Cue.ANSWER:
        return written[0].isupper() or first not in WORD_NAMES or ends_clause or len(full) > 1
    if _VERSION.match(folded, end):
        return False
    is_acronym = written.isupper() and len(written) <= 5
    spelling = spelling_of(first)
    if cue >= Cue.LIKELY and not is_acronym and spelling >= Spelling.SURNAME:
        is_unmistakable = spelling >= Spelling.GIVEN and not is_in_dictionary(first)
        return written[0].isupper() or ends_clause or len(full) > 1 or is_unmistakable
    if written[0].isupper() and not is_acronym:
        if cue is Cue.FAINT:
            return len(words) > 1
        return first not in WORD_NAMES or len(full) > 1 or ends_clause
    if cue is not Cue.STRONG or len(full) > 3:
        return False
    if is_acronym:
        return ends_clause and len(written) == 2 and "J" in written  # initials as a name: TJ
    if len(full) == 1 and spelling is Spelling.UNKNOWN and len(first) > 5 and is_misspelt(first):
        return ends_clause and not folded.startswith((" and", " my", " with"), end)
    return ends_clause or (spelling is Spelling.UNKNOWN and not is_misspelt(first))


def is_name(value: str, *, strict: bool = False) -> bool:
    """Whether a whole value is written like a name; if `strict`, with no ordinary word in it."""
    if not _WHOLE_NAME.fullmatch(value):
        return False
    words = WORD.findall(fold(value))
    ordinary = [is_ordinary(word) and not _is_known_name(word) for word in words]
    return len(words) <= _MOST_WORDS and not (strict and any(ordinary))


def looks_like_a_person(value: str) -> bool:
    """Whether a value with no cue is a name: "Nora Quist" is, and "Nordic Sofa Bed" is not."""
    if not is_name(value):
        return False
    words = WORD.findall(fold(value))
    if words[0] in GIVEN_NAMES and len(words) <= 2:
        return True
    spellings = [spelling_of(word) for word in words if len(word) > 1 and word not in PARTICLES]
    if len(words) == 1:
        return value[0].isupper() and spellings == [Spelling.GIVEN]
    is_full_name = len(spellings) > 1 and min(spellings) > Spelling.THING
    return is_full_name and max(spellings) >= Spelling.GIVEN


def _is_known_name(word: str) -> bool:
    return word in GIVEN_NAMES or word in WORD_NAMES or word in PARTICLES


@lru_cache(maxsize=1024)
def name_parts(name: str) -> list[str]:
    """The normalised words by which the rest of a chat may refer to this person."""
    words = [normalise(word) for word in _BETWEEN_NAMES.split(name)]
    words += WORD.findall(fold(name)) if "-" in name else []
    return [
        word
        for word in words
        if len(word) > 1 and word not in PARTICLES and word not in NEVER_IN_A_NAME
    ]
