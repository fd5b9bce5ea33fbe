"""Personal values that no rule explains, told from other odd words by a small neural network.

benchmarks/training/ has its examples, and the script that trains it.
"""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.names.people import PARTICLES
from pipeline.prepare.privacy.numbers import is_impersonal
from pipeline.prepare.privacy.tagging.clues import Describer, T
from pipeline.prepare.privacy.tagging.network import network
from pipeline.prepare.privacy.tagging.tokens import (
    LONGEST,
    is_candidate,
    passages_to_read,
    tokens_of,
)
from pipeline.prepare.privacy.transcript import BLANK, Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, spelling_of
from pipeline.prepare.privacy.vocabulary.well_known import BRANDS
from pipeline.prepare.privacy.vocabulary.words import NEVER_IN_A_NAME, word_set

# A leak costs more than a masked brand, but most doubtful codes are of errors and models.
_ENOUGH = 0.3
_ENOUGH_FOR = {Kind.NUMBER: 0.5, Kind.ADDRESS: 0.5}
_ENOUGH_FOR_TWO_LETTERS = 0.9  # in lower case, they are mostly an abbreviation
# An assistant that teaches names authors and inventors far more often than customers.
_ENOUGH_IN_A_LESSON = 0.9999
_LESSONS = word_set("""
    essay quiz trivia novel biography philosopher theory century famous homework author citation""")

_GAPS = {
    Kind.PERSON: re.compile(rf" (?:[a-z]\.? ){{0,2}}(?:(?:{'|'.join(sorted(PARTICLES))}) ){{0,2}}"),
    Kind.ADDRESS: re.compile(r",? "),
}
_NEVER_GOES_ON = NEVER_IN_A_NAME | BRANDS
_IN_A_SERIES = re.compile(r"(?<=[0-9] )[0-9]{1,2} [0-9]{1,2} ")
# None is a surname too, as Lake and Hill are.
_PLACE_OR_FIRM = re.compile(
    r"(?:\w++ )?(?:falls|springs|creek|valley|island|harbou?r|junction|canyon|rapids|airport|depot"
    r"|design|studios|consulting|logistics|solutions|labs|ltd|inc|llc|gmbh)\b"
)
_LOGINS = (Kind.EMAIL, Kind.USERNAME)
_LETTERS = re.compile(r"[a-z]{3,}")
_HOUSE_NUMBER = re.compile(r"\b[0-9]{1,4}[a-z]?,? $")


class Known:
    """What the rules have found in a conversation."""

    def __init__(self, transcript: Transcript) -> None:
        self.at = {start: kind for start, _, kind in transcript.findings}
        self.values: dict[str, str] = {}  # these are masked wherever they stand
        self.in_logins: set[str] = set()
        for start, end, kind in transcript.findings:
            value = transcript.folded[start:end]
            if kind is Kind.PERSON:
                names = (w for w in WORD.findall(value) if spelling_of(w) >= Spelling.UNKNOWN)
                self.values.update(dict.fromkeys(names, kind))
            elif not value.isalpha():
                self.values[value] = kind
            if kind in _LOGINS:
                self.in_logins.update(_LETTERS.findall(value.partition("@")[0]))
        self.words = transcript.unusual.union(self.values, [BLANK])  # worth a closer look


class Reading:
    """One passage, with what is so far known of each of its tokens."""

    def __init__(self, transcript: Transcript, index: int, known: Known) -> None:
        self._transcript, self._index, self._known = transcript, index, known
        tokens, self._starts, self._ends = tokens_of(transcript, index)
        text = transcript.text
        self._shown = [text[start:end] for start, end in zip(self._starts, self._ends, strict=True)]
        self._kinds: dict[int, str] = {}
        self._odd: set[int] = set()
        notable = [
            at
            for at, token in enumerate(tokens)
            if token in known.words
            or (len(token) > 1 and not token.isalpha())
            or len(token) > LONGEST
        ]
        for at in notable:
            start, end = self.span(at)
            word, self._shown[at] = tokens[at], self._shown[at][: LONGEST + 1]
            may_be_odd = word in transcript.unusual or (len(word) > 1 and not word.isalpha())
            if kind := known.at.get(start) or known.values.get(word):
                self.mark(at, kind)
            elif may_be_odd and is_candidate(transcript, index, start, end):
                self._odd.add(at)

    def span(self, at: int) -> tuple[int, int]:
        return self._starts[at], self._ends[at]

    def mark(self, at: int, kind: str) -> None:
        self._kinds[at], self._shown[at] = kind, f"[{kind}]"

    def is_in_a_row(self, at: int) -> bool:
        """Whether it is the cell after a personal value, where a slash divides nothing."""
        return at - 2 in self._kinds and self._shown[at - 1] == "/"

    def candidates(self) -> Iterator[int]:
        """The odd tokens, and any word that could go on with a name or an address."""
        at = -1
        for first in sorted(self._odd.union(self._kinds)):
            if first <= at:
                continue
            for at in range(first, len(self._shown)):
                if at not in self._kinds and (at in self._odd or self._could_go_on(at)):
                    yield at
                if at not in self._kinds:  # the caller may have marked it
                    break

    def _could_go_on(self, at: int) -> bool:
        typed, kind, start = self._shown[at], self._kinds[at - 1], self._starts[at - 1]
        if kind not in _GAPS or not typed.isalpha() or typed.lower() in _NEVER_GOES_ON:
            return False
        if typed.islower() and self._transcript.is_in_another_language(start):
            return False
        has_capital = self._transcript.text[start].isupper()
        return not (has_capital and typed.islower() and kind == Kind.PERSON)

    def message_clues(self, describer: Describer[T]) -> list[T]:
        return describer.of_message(self._transcript, self._index)

    def clues(self, describer: Describer[T], at: int) -> list[T]:
        (start, end), folded = self.span(at), self._transcript.folded
        is_in_a_login = folded[start:end] in self._known.in_logins
        place = (folded[start - 1] == " ", folded[end] == " ", is_in_a_login)
        return describer.of_token(self._shown, at, place)


@cache
def _weigher() -> Describer[int]:
    return Describer(network().weight)


def readings(transcript: Transcript) -> Iterator[Reading]:
    known = Known(transcript)
    for index in passages_to_read(transcript, transcript.public.union(known.values)):
        if transcript.starts[index] not in transcript.tag_starts:
            yield Reading(transcript, index, known)


def find_unannounced(transcript: Transcript) -> None:
    # Claims wait until the end, as each would have the text blanked anew.
    found = [span for reading in readings(transcript) for span in _spans(transcript, reading)]
    for start, end, kind in found:
        transcript.claim(start, end, kind)


def _tagged(transcript: Transcript, reading: Reading) -> dict[int, Kind]:
    found: dict[int, Kind] = {}
    weighed: set[int] = set()
    of_message = sum(reading.message_clues(_weigher()))
    # A second look sees what was found just ahead, as in "Ann and Bo".
    for _ in range(2):
        for at in reading.candidates():
            start, end = reading.span(at)
            if at in weighed and found.keys().isdisjoint(range(at + 1, at + 3)):
                continue
            weighed.add(at)
            if _is_public(transcript, start, end) and not reading.is_in_a_row(at):
                continue
            kind, chance = network().judge(sum(reading.clues(_weigher(), at), of_message))
            if chance > _enough(transcript, start, end, kind):
                reading.mark(at, kind)
                found[at] = kind
        if not found:
            break
    return found


def _enough(transcript: Transcript, start: int, end: int, kind: Kind) -> float:
    is_taught = kind is Kind.PERSON and not _LESSONS.isdisjoint(transcript.vocabulary)
    if is_taught and transcript.passage_at(start).role == "assistant":
        return _ENOUGH_IN_A_LESSON
    if end - start == 2 and transcript.text[start:end].islower():
        return _ENOUGH_FOR_TWO_LETTERS
    return _ENOUGH_FOR.get(kind, _ENOUGH)


def _is_public(transcript: Transcript, start: int, end: int) -> bool:
    is_domain = transcript.text.startswith("\\", end) and transcript.text[start:end].isupper()
    if is_domain or start in transcript.well_known or _IN_A_SERIES.match(transcript.folded, start):
        return True
    if transcript.folded[start:end].isalpha():
        is_lower = transcript.text[start].islower()
        named = None if is_lower else _PLACE_OR_FIRM.match(transcript.folded, start)
        is_titled = named and transcript.text[start : named.end()].istitle()
        return transcript.is_public(start, end) or bool(is_titled)
    return is_impersonal(transcript, start, end)


def _spans(transcript: Transcript, reading: Reading) -> list[tuple[int, int, Kind]]:
    """The tagged tokens, with those of one name or one address joined."""
    spans: list[tuple[int, int, Kind]] = []
    for at, kind in sorted(_tagged(transcript, reading).items()):
        start, end = reading.span(at)
        gap = _GAPS.get(kind) if spans and spans[-1][2] is kind else None
        if gap and gap.fullmatch(transcript.folded, spans[-1][1], start):
            start = spans.pop()[0]
        elif kind is Kind.ADDRESS:
            first = max(start - 8, spans[-1][1] if spans else 0)
            number = _HOUSE_NUMBER.search(transcript.unclaimed(), first, start)
            start = number.start() if number else start
        spans.append((start, end, kind))
    return spans
