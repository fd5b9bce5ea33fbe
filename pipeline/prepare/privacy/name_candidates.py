"""The runs of words that are spelled as a name could be."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.prepare.privacy.lexicon import Spelling, spelling_of
from pipeline.prepare.privacy.name_surroundings import TAKES_A_PERSON
from pipeline.prepare.privacy.names import NAME_WORD, ORGANISATIONS, PARTICLES
from pipeline.prepare.privacy.transcript import BLANK, Transcript
from pipeline.prepare.privacy.words import FOREIGN_NAMES, NEVER_IN_A_NAME, WORD_NAMES, word_set

_NEXT_WORD = re.compile(rf" (?:[a-z]\.? ){{0,2}}(?:(?:{'|'.join(sorted(PARTICLES))}) ){{0,2}}")
_SHORT_NAMES = word_set("an da di do ho le ma mi na su tu ya yo")  # function words too
# Half of all candidates would be these, in "I will" and "may I".
_VERBS = word_set("will may hope")
_SUBJECTS = tuple(f"{gap}{word} " for gap in " \0" for word in ("i", "we", "it", "they", "how"))
_QUESTIONS = ("may i ", "hope you ")
_LONG_MESSAGE = 200
_MOST_WORDS = 4


class Candidate(NamedTuple):
    start: int
    end: int
    words: list[str]
    spellings: list[Spelling]


def name_candidates(transcript: Transcript, text: str) -> Iterator[Candidate]:
    typed = transcript.text
    first_words = transcript.unusual - TAKES_A_PERSON - {"st"}
    if "o'" in text:
        first_words.add("o")  # O'Neil
    # In another language, a word that the English dictionary lacks is nothing unusual.
    is_english = transcript.is_english
    if not is_english:
        first_words -= FOREIGN_NAMES
    end = 0
    for first, start, _ in transcript.occurrences(first_words):
        if start < end or text[start] == BLANK:
            continue
        is_verb = first in _VERBS and (
            text.endswith(_SUBJECTS, 0, start) or text.startswith(_QUESTIONS, start)
        )
        if is_verb or not _is_worth_weighing(transcript, first, start):
            continue
        word = NAME_WORD.match(text, start)
        if (
            word is None
            or text.startswith("'t ", word.end())
            or (text[start - 1] == "'" and text[start - 2].isalpha())
        ):
            continue
        spelling = spelling_of(word[0])
        trusts_capitals = (
            typed[start].isupper() and not transcript.is_german
        )  # where nouns have them
        if spelling <= Spelling.THING or not (
            trusts_capitals
            or spelling >= Spelling.GIVEN
            or (is_english and spelling >= Spelling.WORD_OR_GIVEN)
        ):
            continue
        words, spellings, end = [word[0]], [spelling], word.end()
        while len(words) < _MOST_WORDS and (gap := _NEXT_WORD.match(text, end)):
            word = NAME_WORD.match(text, gap.end())
            if not word or not _goes_on(typed, start, spellings, word, is_english=is_english):
                break
            words.append(word[0])
            spellings.append(spelling_of(word[0]))
            end = word.end()
        yield Candidate(start, end, words, spellings)


def _is_worth_weighing(transcript: Transcript, word: str, position: int) -> bool:
    """In JSON and in long answers a name has its capital, and most odd words are jargon."""
    passage = transcript.passage_at(position)
    is_short = len(passage.text) <= _LONG_MESSAGE
    if passage.role in ("user", "note") or (is_short and " " in passage.text):
        return True
    is_jargon = passage.role == "assistant" and len(passage.text) > 2 * _LONG_MESSAGE
    return transcript.text[position].isupper() and not (
        is_jargon and spelling_of(word) < Spelling.SURNAME
    )


def _goes_on(
    typed: str, start: int, earlier: list[Spelling], word: re.Match[str], *, is_english: bool
) -> bool:
    spelling = spelling_of(word[0])
    if word[0] in _SHORT_NAMES and typed[word.start() : word.end()].istitle():
        return typed[start].isupper()
    if word[0] in ORGANISATIONS or word[0] in NEVER_IN_A_NAME or len(word[0]) < 2:
        return False
    if typed[start].islower() and earlier == [Spelling.UNKNOWN] and spelling >= Spelling.GIVEN:
        return False  # a typing slip, and then a name
    if typed[word.start()].isupper():
        if typed[start].islower() and earlier[0] < Spelling.GIVEN:
            return False
        # Capitals in the midst of ordinary writing are an acronym.
        if typed[word.start() : word.end()].isupper() and spelling < Spelling.SURNAME:
            return typed[start : word.end()].isupper() and spelling > Spelling.THING
        # After a given name even a word is a surname, if no title is being written: "Ann Pepper".
        is_surname = len(earlier) == 1 and earlier[0] >= Spelling.GIVEN
        return spelling > Spelling.THING or (
            is_surname and typed[word.start() : word.end()].istitle()
        )
    is_name_like = spelling >= (Spelling.UNKNOWN if is_english else Spelling.SURNAME)
    is_colour_or_trade = word[0] in WORD_NAMES and earlier == [Spelling.COMMON_GIVEN]
    return typed[start].islower() and (is_name_like or (is_colour_or_trade and word[0] != "will"))
