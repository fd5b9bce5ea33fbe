"""Names that nothing announces: a common given name, or two unusual words with capitals."""

import re
from collections.abc import Iterator

from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.names import CLAUSE_END, Cue, is_name, name_end, name_parts
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.words import WORD_NAMES, is_ordinary, word_set

# Brands and public figures have names too, and show it by how they are spoken of.
_TOPIC_BEFORE = re.compile(
    r"""\b(?: the | an? | some | any | these | those | your | new | pairs?[ ]of | about | brand\W?
            | wh(?:o|at)[ ](?:is|was) | (?: book | novel | song | poem | film | made )s?[ ]by
            | style[ ]of | inspired[ ]by | according[ ]to | difference[ ]between(?:[ ]how)?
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
_WORDS_GIVEN_AS_NAMES = word_set(
    """
    bill bob carol daisy dawn dean drew faith frank grace heather holly hope hunter jack jay joy
    lily mark mason mia nick penny rob robin rose sue will"""
)
_FIRST_WORDS = GIVEN_NAMES | _WORDS_GIVEN_AS_NAMES
_MID_SENTENCE = re.compile(r"\b(?:[a-z]+,?|To|Ask|Tell) $")

_TWO_CAPITALS = re.compile(r"[A-ZÀ-Þ](?<![\w'-].)[a-zß-ÿ]{1,20}+(?= [A-ZÀ-Þ][a-zß-ÿ])")
# With no given name to go on, anything that suggests a product or a place rules a name out.
_THING_OR_PLACE_BEFORE = re.compile(
    r"""(?: \b (?: my | our | this | that | in | on | at | near | of | using | use | via | like | vs
                 | is | are | or | install | visit | visiting ) | \w's ) [ ] $
      | \b (?: fl[iy]\w* | train | bus | trip | travel\w* | ship\w* | mov\w+ | switch\w* | upgrad\w+
             | migrat\w+ | connect\w* ) \b [^.?!]* $""",
    re.VERBOSE,
)
_TITLE_GOES_ON = re.compile(r"\w [A-Z]\w+ $")
_THING_AFTER = re.compile(r" (?:[A-Z]\w|[0-9])")
_GERMAN = word_set("ich und nicht bitte ist")  # which gives every noun a capital


def find_unannounced_names(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    candidates = [*_known_words(transcript, text), *_unusual_pairs(transcript, text)]
    # One telling mention, by either side, settles it for the whole conversation.
    topics = {word for word, start, end, _ in candidates if is_topic(transcript, start, end)}
    topic_end = -1
    for _, start, end, is_person in sorted(candidates, key=lambda candidate: candidate[1]):
        is_listed_with_topic = start - topic_end <= 5 and text[topic_end:start] in (" and ", ", ")
        if is_listed_with_topic or not topics.isdisjoint(WORD.findall(text[start:end])):
            topic_end = end
        elif is_person:
            transcript.claim(start, end, Kind.PERSON)
    _complete_json_names(transcript)


def _complete_json_names(transcript: Transcript) -> None:
    """Under any key, "Ann Ek" is a name once the chat has a Ms Ek."""
    parts = {
        part
        for start, end, kind in transcript.findings
        if kind is Kind.PERSON
        for part in name_parts(transcript.text[start:end])
        if part not in WORD_NAMES
    }
    for _, position, _ in transcript.occurrences(parts):
        index = transcript.index_at(position)
        value, start = transcript.passages[index], transcript.starts[index]
        if value.path and is_name(value.text, strict=True):
            transcript.claim(start, start + len(value.text), Kind.PERSON)


def is_topic(transcript: Transcript, start: int, end: int) -> bool:
    before = transcript.before(start, 28)
    if _CASE_BEFORE.search(before) or _CASE_AFTER.match(transcript.folded, end):
        return False
    return bool(
        transcript.is_public(start, end)
        or _TOPIC_BEFORE.search(before)
        or _TOPIC_AFTER.match(transcript.folded, end)
    )


def _known_words(transcript: Transcript, text: str) -> Iterator[tuple[str, int, int, bool]]:
    """Each use of a given name, or of a word from someone's login, and whether it is a name."""
    from_logins = {
        word
        for start, end, kind in transcript.findings
        if kind in (Kind.EMAIL, Kind.USERNAME)
        for word in re.findall(r"[a-z]{4,}", transcript.folded[start:end].partition("@")[0])
        if not is_ordinary(word)
    }
    wanted = from_logins | (transcript.vocabulary & _FIRST_WORDS)
    for word, start, word_end in transcript.occurrences(wanted):
        end = name_end(
            transcript.text, text, start, Cue.LIKELY if word in from_logins else Cue.FAINT
        )
        if end is None:
            # "Please contact Mark": a capital that neither the sentence nor a title explains.
            is_mid_sentence = (
                word in _WORDS_GIVEN_AS_NAMES
                and transcript.text[start:word_end].istitle()
                and _MID_SENTENCE.search(transcript.text, max(0, start - 16), start)
                and not _THING_AFTER.match(transcript.text, word_end)
            )
            yield word, start, word_end, bool(is_mid_sentence)
            continue
        passage = transcript.passage_at(start)
        # Unprompted, the assistant names authors and inventors far more often than users, and a
        # lone word in JSON may be an airport code.
        is_doubtful = passage.role == "assistant" or (passage.path and end == word_end)
        is_written_as_name = transcript.text[start].isupper() or CLAUSE_END.match(text, end)
        is_person = (
            (word in from_logins or not is_doubtful)
            and bool(is_written_as_name)
            and (word not in WORD_NAMES or _has_plain_surname(text[start:end]))
        )
        yield word, start, end, is_person


def _has_plain_surname(name: str) -> bool:
    return any(word not in WORD_NAMES for word in WORD.findall(name)[1:2])


def _unusual_pairs(transcript: Transcript, text: str) -> Iterator[tuple[str, int, int, bool]]:
    is_german = not _GERMAN.isdisjoint(transcript.vocabulary)
    for first in () if is_german else _TWO_CAPITALS.finditer(transcript.text):
        start = first.start()
        end = name_end(transcript.text, text, start, Cue.FAINT)
        if end is None:
            continue
        before = transcript.before(start)
        is_person = (
            transcript.passage_at(start).role in ("user", "note")
            and not _TITLE_GOES_ON.search(transcript.text, start - len(before), start)
            and not _THING_OR_PLACE_BEFORE.search(before)
            and first[0] not in ("San", "Santa", "Puerto", "Fort", "Port", "Mount", "Lake")
            and not _THING_AFTER.match(transcript.text, end)
        )
        yield text[start : first.end()], start, end, is_person
