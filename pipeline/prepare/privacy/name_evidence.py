"""Points for and against some words being a private person's name, where nothing announces one."""

from collections.abc import Sequence

from pipeline.prepare.privacy import name_surroundings as around
from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.lexicon import (
    Spelling,
    is_compound,
    is_in_dictionary,
    is_misspelt,
    is_place,
    spelling_of,
)
from pipeline.prepare.privacy.transcript import BREAK, Transcript
from pipeline.prepare.privacy.well_known import BRANDS
from pipeline.prepare.privacy.words import GIVEN_WORDS, WORD_NAMES

ENOUGH = 5

_AS_FIRST_WORD = {
    Spelling.COMMON_GIVEN: 4,
    Spelling.GIVEN: 3,
    Spelling.SURNAME: 2,
    Spelling.UNKNOWN: 1,
    Spelling.WORD_OR_GIVEN: 1,
}
_PROPER_NOUNS = (Spelling.GIVEN, Spelling.SURNAME)
_LONG_MESSAGE = 400


def points_for(
    transcript: Transcript, start: int, end: int, spellings: Sequence[Spelling], *, least: int
) -> int:
    """The points that these words earn, or fewer than `least` as soon as they cannot reach it."""
    speaker = _for_speaker(transcript, start)
    points = _for_spelling(transcript, start, end, spellings) + speaker
    after = _for_words_after(transcript, end)
    if points + after + (6 if speaker == 0 else 4 if speaker >= -1 else 2) < least:
        return points + after
    before = _for_words_before(transcript, start, end)
    if spellings == [Spelling.UNKNOWN] and _is_brand_like(transcript.folded[start:end]):
        points -= 1
    if before < 0 and after >= 2 and transcript.before(start, 5) == "that ":
        before = 0  # "the file that Ann sent"
    if speaker == -1 and max(before, after) < 2:
        points -= 2 * _reads_as_a_title(transcript, start, end, spellings)
    if speaker == 0 and min(before, after) >= 0:
        expected = before >= 2 or after >= 3
        points += _for_lack_of_other_reading(
            transcript, start, end, spellings[0], is_expected=expected
        )
    points += speaker == -1 and (before >= 2 or after >= 3)
    points += before + after + _for_layout(transcript, start, end) * (min(before, after) >= 0)
    if least - 1 <= points < least + 3:
        nearby = transcript.folded[max(0, start - 120) : end + 80]
        points += bool(around.PRONOUN.search(nearby)) - 3 * bool(around.STUDY.search(nearby))
    return points


def _for_spelling(
    transcript: Transcript, start: int, end: int, spellings: Sequence[Spelling]
) -> int:
    first, typed = spellings[0], transcript.text[start:end]
    points = _AS_FIRST_WORD.get(first, 0)
    if len(spellings) > 1:
        points += 2 if max(spellings[1:]) >= Spelling.UNKNOWN else 1
    elif len(typed) <= 3 and first <= Spelling.SURNAME and not typed.istitle():
        points -= 1
    if typed.isupper():
        return points - 3 * (len(typed) <= 5)
    if typed[0].islower():
        return points + _for_lower_case(typed, first, is_english=transcript.is_english)
    if any(map(str.isupper, typed.partition(" ")[0][3:])) and "-" not in typed:
        return points - 2  # PayPal, but not McKay
    is_given_word = typed.lower() in GIVEN_WORDS
    before = transcript.before(start, 4)
    begins_sentence = before.rstrip(' "*')[-1:] in ".!?\n" and not around.INITIAL.search(before)
    if begins_sentence and len(spellings) == 1:
        if first is Spelling.GIVEN and len(typed) > 4:
            return points + 2
        return points + (first >= Spelling.UNKNOWN or (is_given_word and typed != "Bill"))
    return points + 2 + (first in _PROPER_NOUNS or is_given_word)


def _for_lower_case(typed: str, first: Spelling, *, is_english: bool) -> int:
    if first is Spelling.WORD_OR_GIVEN:
        return 0
    if first is Spelling.COMMON_GIVEN:
        return int(is_english and len(typed) > 3)
    if first <= Spelling.UNKNOWN or (len(typed) > 3 and is_in_dictionary(typed)):
        return -1
    is_unmistakable = first is Spelling.GIVEN and len(typed) > 4 and not is_misspelt(typed)
    return 2 * (is_english and is_unmistakable)


def _for_lack_of_other_reading(
    transcript: Transcript, start: int, end: int, first: Spelling, *, is_expected: bool
) -> int:
    """A user's unlisted word is most often a person, if nothing around it suggests a thing."""
    typed, word = transcript.text[start:end], transcript.folded[start:end]
    before = transcript.before(start, 8)
    if first < Spelling.UNKNOWN or " " in word or is_in_dictionary(word):
        return 0
    if typed.islower() and first >= Spelling.GIVEN and transcript.folded[end] == BREAK:
        return 2 * before.endswith((", ", ". "))  # a signature
    if transcript.is_technical or not transcript.is_english or len(word) <= 3:
        return 0
    if first is Spelling.UNKNOWN and _is_brand_like(word):
        return 0
    if typed.islower():
        return 2 * (is_expected and not is_misspelt(word))
    if not typed.istitle() or around.OWNED.search(before):
        return 0
    is_within = before[-2:-1].isalpha() or before.endswith(", ")
    return 2 if is_within and first is Spelling.UNKNOWN else int(not is_misspelt(word))


def _reads_as_a_title(
    transcript: Transcript, start: int, end: int, spellings: Sequence[Spelling]
) -> bool:
    """From the assistant, an everyday word with a capital is a product, a show or a place."""
    last = transcript.folded[start:end].rpartition(" ")[2]
    is_worded = max(spellings) < Spelling.UNKNOWN and last in WORD_NAMES
    is_prose = transcript.passage_at(start).role != "data"
    return is_prose and (is_worded or spellings[-1] is Spelling.WORD)


def _is_brand_like(word: str) -> bool:
    return bool(around.BRAND_ENDING.search(word)) or is_compound(word)


def _for_speaker(transcript: Transcript, start: int) -> int:
    """Unprompted, an assistant's long answers name authors and inventors far more than users."""
    passage = transcript.passage_at(start)
    if passage.role in ("user", "note"):
        return 0
    if passage.role == "data" and not passage.path:
        return -3  # a JSON key may be a product
    is_lesson = bool(around.LESSONS & transcript.vocabulary)
    is_teaching = is_lesson or len(passage.text) > _LONG_MESSAGE
    return -4 if passage.role == "assistant" and is_teaching else -1


def _for_layout(transcript: Transcript, start: int, end: int) -> int:
    """A speaker, someone addressed, the owner of a task, or a cell beside personal values."""
    before = transcript.before(start)
    if transcript.folded.startswith(": ", end) and around.LINE_START.search(before):
        return 3
    if not before and end - start > 4 and around.ADDRESSED.match(transcript.folded, end):
        return 2
    if before.endswith("- ") and around.TASK.match(transcript.folded, end):
        return 2
    after = transcript.after(end, 40)
    is_cell = before[-1:] in ",;|\t\n" and after[:1] in ",;|\t\n"
    is_cell |= after.startswith((" | ", " / ")) or before.endswith((" | ", " / "))
    return 2 * (is_cell and transcript.has_finding(start - len(before), end + len(after)))


def _for_words_before(transcript: Transcript, start: int, end: int) -> int:
    before = transcript.before(start)
    before = before.removesuffix('"')
    if not before.endswith((" ", " (")):
        return -4 * before.endswith(("_", "/", ".", "=", "-", "#"))
    last = before.rstrip(" (").replace("\n", " ").rpartition(" ")[2].replace("'", "").lstrip('(["')
    if before.endswith((" (", ", ")):  # "the driver, Ann,"
        return 2 * (last.rstrip(",") in around.TAKES_A_PERSON or last in ("me,", "name,"))
    if last in around.TAKES_A_DATE and transcript.folded[start:end] in MONTH_NUMBERS:
        return -4
    if around.INITIAL.search(before):
        return 2
    if last in ("a", "o") and not transcript.is_english:  # "to", or the article of a name
        is_met = bool(around.PERSON_BEFORE.search(before))
        return 2 if is_met else -4 * is_place(transcript.folded[start:end])
    if last in around.TAKES_A_PLACE and is_place(transcript.folded[start:end]):
        return -4
    if last.removesuffix(":") in around.TAKES_A_PERSON or around.PERSON_BEFORE.search(before):
        return 2
    if last in BRANDS and spelling_of(last) is Spelling.THING:
        is_model = transcript.text[start - len(last) - 1].isupper()
        return -4 * is_model
    is_quantity = bool(around.QUANTITY.search(before))
    if last == "take" and not transcript.folded.startswith((" off", " to"), end):
        return -4  # a medicine
    if last in around.TAKES_A_THING or is_quantity or around.GOING_SOMEWHERE.search(before):
        return -4
    if around.TITLE_GOES_ON.search(transcript.text, start - len(before), start):
        return -2
    return last in around.OFTEN_TAKES_A_PERSON


def _for_words_after(transcript: Transcript, end: int) -> int:
    folded = transcript.folded
    role = around.IS_SOMEONES.match(folded, end)
    if around.PERSON_AFTER.match(folded, end) or (
        role and not around.TAKES_A_PERSON.isdisjoint(role[1].split())
    ):
        return 3
    if around.THING_AFTER.match(transcript.text, end):
        return -3
    if transcript.is_english and around.DEED.match(folded, end):
        return 2
    return bool(around.SUBJECT.match(folded, end) or around.CLAUSE_END.match(folded, end))
