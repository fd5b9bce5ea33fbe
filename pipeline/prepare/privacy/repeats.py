"""Further uses of a value that was found once, here or in an earlier revision."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate

from pipeline.model.key import Key
from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.placeholders import digest
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.words import NEVER_IN_A_NAME, WORD_NAMES, is_listed

Replacement = tuple[int, int, str]

_LONGEST_SPELLING = 256
_LONGEST_SEARCHED = 20_000  # beyond it, a search for each value would take quadratic time
_MOST_WORDS = 24
_MOST_HASHED_WORDS = 6
_SPACED_DIGITS = re.compile(r"[0-9](?:[ .-]?[0-9]){6,}+")
_PART_OF_AN_AMOUNT = re.compile(r"(?:[$€£] ?|[0-9][.,:/-])$")
_AMOUNT_GOES_ON = re.compile(r"[.,:/-][0-9]| ?[%€]")
_BEGINS_SENTENCE = re.compile(r"(?:^|[.!?\n:*-])[ \"]{0,3}$")
_USED_AS_VERB = re.compile(
    r" (?:i|you|we|they|he|she|it|the|this|that|there|my|your|an?|do|be|as|to|all)\b"
)
_USED_AS_SUBJECT = re.compile(r" (?:will|is|was|has|said|says|can|wants|needs)\b")
_BEGINS_CLAUSE = re.compile(r"(?:^|[.,!?\n] ?|\b(?:and|but|so) )$")
_DATE_BEFORE = re.compile(r"(?:[0-9](?:st|nd|rd|th)?(?: of)?|\b(?:in|since|until|last|next)) $")
_DATE_AFTER = re.compile(r" [0-9]")
_ADDRESSES = re.compile(
    r"\b(?:thanks|thank you|hi|hello|hey|dear|mrs?|ms|bye|it'?s|i'?m|s?he'?s)[,.]? $|, $"
)
_CLAUSE_END = re.compile(r"[.,!?\n\0]")


def repeats(transcript: Transcript, by_spelling: Mapping[str, str]) -> Iterator[Replacement]:
    # A value may come back split anywhere, so every prefix counts as a beginning.
    letters = transcript.letters
    is_long = len(letters) > _LONGEST_SEARCHED
    beginnings = {spelling for spelling in by_spelling if is_long or spelling in letters}
    for spelling in list(beginnings):
        beginnings.update(accumulate(spelling[:_LONGEST_SPELLING]))
    found = {finding[:2] for finding in transcript.findings}
    for phrase, start, end in transcript.phrases(beginnings, _MOST_WORDS, by_spelling):
        placeholder = by_spelling[phrase]
        if (start, end) not in found and is_the_value(transcript, phrase, start, end, placeholder):
            yield start, end, placeholder


def hashed_phrases(transcript: Transcript, key: Key) -> dict[str, list[tuple[str, int, int]]]:
    """Every short run of words by its digest, which is all that is kept of an earlier value."""
    places: dict[str, list[tuple[str, int, int]]] = {}
    for place in transcript.phrases(None, _MOST_HASHED_WORDS):
        places.setdefault(place[0], []).append(place)
    for run in _SPACED_DIGITS.finditer(transcript.folded):
        digits = re.sub(r"\D", "", run[0])
        places.setdefault(digits, []).append((digits, *run.span()))
    return {digest(key, phrase): found for phrase, found in places.items()}


def is_the_value(
    transcript: Transcript, phrase: str, start: int, end: int, placeholder: str
) -> bool:
    """Tell a value from a word or an amount that happens to be spelled the same."""
    folded = transcript.folded
    is_one_word = end - start == len(phrase)
    if phrase.isdigit():
        if len(phrase) >= 9:
            return True
        is_amount = _PART_OF_AN_AMOUNT.search(transcript.before(start, 2)) or (
            _AMOUNT_GOES_ON.match(folded, end)
        )
        is_loose = not is_one_word and (len(phrase) < 6 or "," in folded[start:end])
        return len(phrase) >= 3 and not is_amount and not is_loose
    if is_one_word and start in transcript.well_known:
        return False  # a customer called Morgan, and Morgan Stanley
    if not is_one_word:
        return len(phrase) >= 7 or not any(char in " '" for char in folded[start:end])
    is_word = phrase not in GIVEN_NAMES and (phrase in WORD_NAMES or is_listed(phrase))
    if not placeholder.startswith("[PERSON"):
        return len(phrase) >= 3 and not is_word
    if not is_word and (len(phrase) > 2 or transcript.before(start, 1) != "'"):
        return True
    return phrase not in NEVER_IN_A_NAME and _is_used_as_a_name(transcript, phrase, start, end)


def _is_used_as_a_name(transcript: Transcript, word: str, start: int, end: int) -> bool:
    before, folded = transcript.before(start, 12), transcript.folded
    if word in MONTH_NUMBERS and (_DATE_BEFORE.search(before) or _DATE_AFTER.match(folded, end)):
        return False
    if transcript.text[start].isupper():
        is_verb = _USED_AS_VERB.match(folded, end)
        is_ambiguous = _BEGINS_SENTENCE.search(before) or transcript.text[start:end].isupper()
        return not (is_verb and is_ambiguous)
    if _USED_AS_SUBJECT.match(folded, end) and _BEGINS_CLAUSE.search(before):
        return True
    return bool(_ADDRESSES.search(before) and _CLAUSE_END.match(folded, end))
