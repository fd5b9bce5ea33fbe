"""Names in the languages that are not supported: those that are introduced, listed or in full."""

import re

from pipeline.prepare.privacy.folding import fold
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.names.people import PARTICLES
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.languages import EVERYDAY_ELSEWHERE, OTHER_SCRIPT
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, is_listed_name, spelling_of
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS

_INTRODUCTIONS = """mijn naam is|ik heet|jag heter|mitt namn är|jeg heter|jeg hedder|mit navn er
    |mitt navn er|ég heiti|nimeni on|minu nimi on|nazywam się|mam na imię|jmenuji se|volám sa
    |zovem se|ime mi je|mă numesc|numele meu este|a nevem|adım|ismim|mano vardas|mani sauc|em dic
    |nama saya|tên tôi là|tôi tên là|jina langu ni|ang pangalan ko ay|mera naam|меня зовут|моё имя
    |мене звати|казвам се|зовем се|με λένε|ονομάζομαι|λέγομαι|اسمي|שמי|קוראים לי"""
_INTRODUCED = re.compile(
    rf"\b(?:{'|'.join(fold(phrase.strip()) for phrase in _INTRODUCTIONS.split('|'))}):? (?=\w)"
)
_WORD = re.compile(r"(?<![\w@./\\])[^\W\d_]{2,30}+(?:-[^\W\d_]{2,30}+)?(?![\w@]|\.\w)")
_GAP = re.compile(rf" (?:(?:{'|'.join(sorted(PARTICLES))}) ){{0,2}}")
_MOST_WORDS = 4


def find_names_elsewhere(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    for start, end in transcript.in_other_languages:
        introduced = {phrase.end() for phrase in _INTRODUCED.finditer(text, start, end)}
        first = next((at for at in range(start, end) if text[at].isalnum()), end)
        for word in _WORD.finditer(text, start, end):
            if word.start() in introduced or _is_a_name(transcript, word, word.start() == first):
                transcript.claim(word.start(), _end_of_name(transcript, word), Kind.PERSON)


def _is_a_name(transcript: Transcript, word: re.Match[str], opens_sentence: bool) -> bool:
    """Many a name is a word in some language, so it also takes a capital that has no other use."""
    name, typed = word[0].partition("-")[0], transcript.text[word.start() : word.end()]
    if name in EVERYDAY_ELSEWHERE:
        return False
    if not typed.istitle():
        is_listed_in_full = is_listed_name(name) and _end_of_name(transcript, word) > word.end() + 5
        return len(name) > 4 and (name in GIVEN_NAMES or is_listed_in_full)
    is_public = transcript.is_public(*word.span()) or word.start() in transcript.well_known
    if is_public or spelling_of(name) < Spelling.WORD_OR_GIVEN:
        return False
    is_full_name = _end_of_name(transcript, word) > word.end()
    if not opens_sentence:
        return is_full_name or is_listed_name(name)
    is_given = name in GIVEN_NAMES or (
        spelling_of(name) is Spelling.GIVEN and bool(OTHER_SCRIPT.match(name))
    )
    return (is_given and len(name) > 3) or (is_full_name and is_listed_name(name))


def _end_of_name(transcript: Transcript, word: re.Match[str]) -> int:
    """It goes on for as long as the words have capitals, or are listed too."""
    text, end = word.string, word.end()
    for _ in range(_MOST_WORDS - 1):
        gap = _GAP.match(text, end)
        following = gap and _WORD.match(text, gap.end())
        if not following or following[0] in FUNCTION_WORDS or following[0] in EVERYDAY_ELSEWHERE:
            break
        has_capital = transcript.text[following.start() : following.end()].istitle()
        is_careless = not transcript.text[word.start()].isupper()
        if not (has_capital or (is_careless and is_listed_name(following[0]))):
            break
        end = following.end()
    return end
