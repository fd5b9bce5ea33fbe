"""Names that nothing announces, found by their spelling and their place in the sentence."""

import re

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.lexicon import Spelling
from pipeline.prepare.privacy.name_candidates import Candidate, name_candidates
from pipeline.prepare.privacy.name_evidence import ENOUGH, points_for
from pipeline.prepare.privacy.names import name_parts
from pipeline.prepare.privacy.transcript import Transcript

# Brands and public figures have names too, and show it by how they are spoken of.
_TOPIC_BEFORE = re.compile(
    r"""\b(?: the | some | any | these | those | your | new | pairs?[ ]of
            | (?: me | more | know | learn\w* | read\w* | writ\w+ | think | facts? | story | essay
                | poem | book | report | paper | article | questions? | what | how ) [ ] about
            | brand\W?
            | wh(?:o|at)[ ](?:is|was) | (?: book | novel | song | poem | film | made )s?[ ]by
            | (?: something | anything | music )[ ]by | style[ ]of
            | inspired[ ]by | difference[ ]between(?:[ ]how)?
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
          | movie | film | award | prize | airport | museum | book | quote | poem | county | city
          | valley | beach | park | station | depot | mode ) (?:e?s)? \b""",
    re.VERBOSE,
)
# But "calling about Ann Ek" and "about Ann Ek's account" are about a customer.
_CASE_BEFORE = re.compile(r"(?:call|ring|phon|complain|enquir|inquir|worr)\w* about $")
_CASE_AFTER = re.compile(r"'s (?:account|order|booking|claim|policy|appointment|bill|card)\b")
_PLACE_ENDING = re.compile(r" (?:manor|elementary|academy|heights|springs|terrier|retriever)$")
_GAP = re.compile(r",? (?:and|&|or|y|e|et|und) |, ?| ")
_GAP_BEFORE = re.compile(rf"(?:{_GAP.pattern})$")
_ENTRY_BEFORE = re.compile(r":? [$€£(]?[0-9][\w:.)-]{0,10}(?:,|;|,? and) $")  # "Ann 3pm, Bo 4pm"
_LOGIN_WORD = re.compile(r"[a-z]{4,}")


def find_unannounced_names(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    candidates = list(name_candidates(transcript, text))
    names = _Weighing(transcript).names_among(candidates) if candidates else []
    # One telling mention, by either side, settles it for the whole conversation.
    is_open = not all(is_familiar for _, is_familiar in names)
    topics = _topic_words(transcript, candidates) if is_open else set()
    for (start, end, words, _), is_familiar in names:
        if start not in transcript.well_known and (is_familiar or topics.isdisjoint(words)):
            transcript.claim(start, end, Kind.PERSON)


class _Weighing:
    """Less evidence will do for a word known from elsewhere, or listed beside another name."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._starts: set[int] = set()
        self._ends: set[int] = set()
        self._of_names: set[str] = set()
        self._of_logins: set[str] = set()
        for start, end, kind in transcript.findings:
            value = transcript.folded[start:end]
            if kind is Kind.PERSON:
                self._starts.add(start)
                self._ends.add(end)
                self._of_names.update(name_parts(value))
            elif kind in (Kind.EMAIL, Kind.USERNAME):
                self._of_logins.update(_LOGIN_WORD.findall(value.partition("@")[0]))

    def names_among(self, candidates: list[Candidate]) -> list[tuple[Candidate, bool]]:
        """Each name, and whether a word of it was familiar."""
        # The further uses of a name that is already found need no weighing.
        left = []
        for one in candidates:
            if self._of_names.issuperset(one.words) and one.spellings[0] >= Spelling.UNKNOWN:
                self._starts.add(one.start)
                self._ends.add(one.end)
            else:
                left.append(one)
        names = [one for one in left if self._is_a_name(one, self._is_listed(one))]
        # Whoever is listed before a name shows as one only after that name is found.
        earlier = (one for one in reversed(left) if names and one.start not in self._starts)
        names += [one for one in earlier if self._is_listed(one) and self._is_a_name(one, True)]
        return [(name, self._is_familiar(name)) for name in names]

    def _is_a_name(self, candidate: Candidate, is_listed: bool) -> bool:
        start, end, _, spellings = candidate
        least = ENOUGH - 4 * self._is_familiar(candidate) - 2 * is_listed
        if points_for(self._transcript, start, end, spellings, least=least) < least:
            return False
        self._starts.add(start)
        self._ends.add(end)
        return True

    def _is_familiar(self, candidate: Candidate) -> bool:
        return any(
            spelling >= Spelling.UNKNOWN and (word in self._of_names or word in self._of_logins)
            for word, spelling in zip(candidate.words, candidate.spellings, strict=True)
        )

    def _is_listed(self, candidate: Candidate) -> bool:
        start, end, _, spellings = candidate
        if not self._starts:
            return False
        text = self._transcript.folded
        before, after = _GAP_BEFORE.search(text, max(0, start - 6), start), _GAP.match(text, end)
        gap_before = before[0] if before and before.start() in self._ends else ""
        if not gap_before and (entry := _ENTRY_BEFORE.search(text, max(0, start - 20), start)):
            gap_before = entry[0] if entry.start() in self._ends else ""
        gap_after = after[0] if after and after.end() in self._starts else ""
        is_capitalised = self._transcript.text[start].isupper()
        if spellings == [Spelling.WORD_OR_GIVEN] and not is_capitalised:
            return "and" in gap_before  # and not "I will, Ann"
        if max(spellings) >= Spelling.SURNAME or (gap_before and is_capitalised):
            return bool(gap_before or gap_after)
        return bool((gap_before + gap_after).strip(", "))  # "Hecho, Ann" is not two people


def is_topic(transcript: Transcript, start: int, end: int) -> bool:
    before = transcript.before(start, 28)
    is_first_name = " " not in transcript.folded[start:end] and before.endswith("about ")
    if is_first_name or _CASE_BEFORE.search(before) or _CASE_AFTER.match(transcript.folded, end):
        return False
    return bool(
        transcript.is_public(start, end)
        or _TOPIC_BEFORE.search(before)
        or (transcript.is_english and before.endswith((" a ", " an ")))
        or _PLACE_ENDING.search(transcript.folded, start, end)
        or _TOPIC_AFTER.match(transcript.folded, end)
    )


def _topic_words(transcript: Transcript, candidates: list[Candidate]) -> set[str]:
    topics: set[str] = set()
    topic_end = -1
    for start, end, words, _ in candidates:
        is_listed = topic_end >= 0 and _GAP.fullmatch(transcript.folded, topic_end, start)
        if is_listed or start in transcript.well_known or is_topic(transcript, start, end):
            topics.update(words)
            topic_end = end
    return topics
