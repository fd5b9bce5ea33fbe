"""Names that nothing announces, found by their spelling and their place in the sentence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.lexicon import Spelling, spelling_of
from pipeline.prepare.privacy.name_evidence import ENOUGH, TAKES_A_PERSON, points_for
from pipeline.prepare.privacy.names import NAME_WORD, ORGANISATIONS, PARTICLES, name_parts
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.words import FUNCTION_WORDS, WORD_NAMES, word_set

# Brands and public figures have names too, and show it by how they are spoken of.
_TOPIC_BEFORE = re.compile(
    r"""\b(?: the | (?<!com[ ])an? | some | any | these | those | your | new | pairs?[ ]of | about
            | brand\W?
            | wh(?:o|at)[ ](?:is|was) | (?: book | novel | song | poem | film | made )s?[ ]by
            | (?: something | anything | music )[ ]by | style[ ]of
            | inspired[ ]by | according[ ]to | difference[ ]between(?:[ ]how)?
            | (?: (?<=,[ ]) | sounds?[ ] | write[ ] | more[ ] ) like
            | (?: essay | paper | thesis | bio | biography | article | lecture )[ ]on
            | (?: buy | bought | purchase[ds]? | ordered | sell | stock | works | life )(?:[ ]of)?
            | saint | st\.? | san | santa | sao | lake | king | queen | president | sobre | uber
          ) [ ]$""",
    re.VERBOSE,
)
_TOPIC_AFTER = re.compile(
    r"""(?:'s)? (?: [ _][a-z]{4,12} )? [ _]
        (?: brand | store | (?:t-)?shirt | jean | jacket | boot | shoe | bag | dress | coat
          | sweater | watch | perfume | product | collection | theorem | law | novel | album | song
          | movie | film | award | prize | airport | museum | book | quote | poem ) (?:e?s)? \b""",
    re.VERBOSE,
)
# But "calling about Ann Ek" and "about Ann Ek's account" are about a customer.
_CASE_BEFORE = re.compile(r"(?:call|ring|phon|complain|enquir|inquir|worr)\w* about $")
_CASE_AFTER = re.compile(r"'s (?:account|order|booking|claim|policy|appointment|bill|card)\b")
_GAP = re.compile(r",? (?:and|&|or|y|e|et|und) |, ?| ")
_GAP_BEFORE = re.compile(rf"(?:{_GAP.pattern})$")
_NEXT_WORD = re.compile(rf" (?:[a-z]\.? ){{0,2}}(?:(?:{'|'.join(sorted(PARTICLES))}) ){{0,2}}")
_GERMAN = word_set("ich und nicht bitte ist")  # which gives every noun a capital
_ROMANCE = word_set("que por para una uma pour je est che sono non nao hola")
_SHORT_NAMES = word_set("an da di do ho le ma mi na su tu ya yo")  # function words too
_MOST_WORDS = 4


class _Candidate(NamedTuple):
    start: int
    end: int
    words: list[str]
    spellings: list[Spelling]


def find_unannounced_names(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    candidates = list(_candidates(transcript, text))
    if not candidates:
        return
    familiar = _words_of_known_people(transcript)
    people = [(start, end) for start, end, kind in transcript.findings if kind is Kind.PERSON]
    starts, ends = {start for start, _ in people}, {end for _, end in people}
    names = []
    # Twice: whoever is listed before a name shows as one only after that name is found.
    for is_second_look in (False, True):
        for start, end, words, spellings in candidates:
            if start in starts:
                continue
            before = _GAP_BEFORE.search(text, max(0, start - 6), start)
            after = _GAP.match(text, end)
            is_listed = bool(before and before.start() in ends) or bool(
                after and after.end() in starts
            )
            if spellings == [Spelling.WORD_OR_GIVEN] and transcript.text[start].islower():
                is_listed = bool(is_listed and before and "and" in before[0])  # not "I will, Ann"
            if is_second_look and not is_listed:
                continue
            is_familiar = not familiar.isdisjoint(words)
            least = ENOUGH - 4 * is_familiar - 2 * is_listed
            if points_for(transcript, start, end, spellings, least=least) >= least:
                names.append((start, end, words, is_familiar))
                starts.add(start)
                ends.add(end)
        if not names:
            return
    topics = _topic_words(transcript, candidates)
    for start, end, words, is_familiar in names:
        if start not in transcript.well_known and (is_familiar or topics.isdisjoint(words)):
            transcript.claim(start, end, Kind.PERSON)


def is_topic(transcript: Transcript, start: int, end: int) -> bool:
    before = transcript.before(start, 28)
    if _CASE_BEFORE.search(before) or _CASE_AFTER.match(transcript.folded, end):
        return False
    return bool(
        transcript.is_public(start, end)
        or _TOPIC_BEFORE.search(before)
        or _TOPIC_AFTER.match(transcript.folded, end)
    )


def _topic_words(transcript: Transcript, candidates: list[_Candidate]) -> set[str]:
    """One telling mention, by either side, settles it for the whole conversation."""
    topics: set[str] = set()
    topic_end = -1
    for start, end, words, _ in candidates:
        is_listed = topic_end >= 0 and _GAP.fullmatch(transcript.folded, topic_end, start)
        if is_listed or start in transcript.well_known or is_topic(transcript, start, end):
            topics.update(words)
            topic_end = end
    return topics


def _words_of_known_people(transcript: Transcript) -> set[str]:
    """The parts of the names found so far, and the words in people's emails and logins."""
    words: set[str] = set()
    for start, end, kind in transcript.findings:
        value = transcript.folded[start:end]
        if kind is Kind.PERSON:
            words.update(name_parts(value))
        elif kind in (Kind.EMAIL, Kind.USERNAME):
            words.update(re.findall(r"[a-z]{4,}", value.partition("@")[0]))
    return {word for word in words if spelling_of(word) >= Spelling.UNKNOWN}


@lru_cache(maxsize=65_536)
def _may_begin_a_name(word: str) -> bool:
    if word in TAKES_A_PERSON or word == "st" or not word.isalpha():
        return False
    return word == "o" or spelling_of(word) > Spelling.THING


def _candidates(transcript: Transcript, text: str) -> Iterator[_Candidate]:
    vocabulary, typed = transcript.vocabulary, transcript.text
    is_german = len(_GERMAN & vocabulary) > 1
    # In another language, a word that the English dictionary lacks is nothing unusual.
    is_english = not is_german and len(_ROMANCE & vocabulary) < 2
    end = 0
    for _, start, _ in transcript.occurrences(set(filter(_may_begin_a_name, vocabulary))):
        word = NAME_WORD.match(text, start) if start >= end else None
        if word is None or text[start - 1] == "'":
            continue
        spelling = spelling_of(word[0])
        trusts_capitals = typed[start].isupper() and not is_german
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
        yield _Candidate(start, end, words, spellings)


def _goes_on(
    typed: str, start: int, earlier: list[Spelling], word: re.Match[str], *, is_english: bool
) -> bool:
    spelling = spelling_of(word[0])
    if word[0] in _SHORT_NAMES and typed[word.start() : word.end()].istitle():
        return typed[start].isupper()
    if word[0] in ORGANISATIONS or word[0] in FUNCTION_WORDS or len(word[0]) < 2:
        return False
    if typed[start].islower() and earlier == [Spelling.UNKNOWN] and spelling >= Spelling.GIVEN:
        return False  # a typing slip, and then a name
    if typed[word.start()].isupper():
        if typed[start].islower() and earlier[0] < Spelling.GIVEN:
            return False
        # After a given name even a word is a surname, if no title is being written: "Ann Pepper".
        is_surname = len(earlier) == 1 and earlier[0] is Spelling.COMMON_GIVEN
        return spelling > Spelling.THING or (
            is_surname and typed[word.start() : word.end()].istitle()
        )
    is_name_like = spelling >= (Spelling.UNKNOWN if is_english else Spelling.SURNAME)
    is_colour_or_trade = word[0] in WORD_NAMES and earlier == [Spelling.COMMON_GIVEN]
    return typed[start].islower() and (is_name_like or (is_colour_or_trade and word[0] != "will"))
