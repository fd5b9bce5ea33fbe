"""A conversation's text laid out for the detectors."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Sequence, Set
from functools import cached_property
from itertools import accumulate, compress, count, filterfalse
from operator import add, itemgetter
from typing import NamedTuple

from pipeline.prepare.privacy.folding import WORD, beyond_ascii, fold
from pipeline.prepare.privacy.kinds import PLACEHOLDER, Finding, Label, Reply, kind_named
from pipeline.prepare.privacy.vocabulary.words import word_set

Span = tuple[int, int]

# Patterns match neither of these, so none runs from one passage into the next or into a finding.
BREAK, BLANK = "\0", "\1"

_SPACE_FOR_SIGNS = bytes(code if chr(code).isalnum() else 32 for code in range(256))
_START = itemgetter(1)
_DIGIT = re.compile(r"[0-9]")
_GERMAN = word_set("ich und nicht bitte ist mit habe")
_ROMANCE = word_set("que por para una uma pour je est che sono non nao hola bonjour")
_TECHNICAL = word_set("""
    api sdk cli sql json yaml csv python javascript java git repo config variable function script
    query column database traceback exception endpoint deploy install plugin framework library
    server cluster azure aws linux regex compile parameter integration""")
_LONGEST_GAP = 3  # between the words of one value, as in ") -"
_STRETCH_WITH_DIGITS = re.compile(r"0(?:[^\0]{0,24}0)*+")
_MARGIN = 12  # room for the letters and signs at either end of a number
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_EXCEL_RETURN = "_x000D_"  # left in text that has been through a workbook


class Passage(NamedTuple):
    """A message, or one key or value of a JSON document."""

    text: str
    role: str
    path: tuple[str, ...] = ()  # the JSON keys above it, outermost first
    document: int = 0  # tells apart the JSON documents that have the same path
    is_number: bool = False  # in JSON, and without quotes


class Transcript:
    """The passages joined into one string, so that a pattern runs once for all of them.

    `text`, `folded`, `zeroed` and `unclaimed()` have the same length, and share positions.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        texts = [passage.text for passage in passages]
        self.starts = list(accumulate([len(text) + 1 for text in texts], initial=0))
        self.text = _joined(texts)
        self.beyond_ascii = beyond_ascii(self.text)
        self.roles = [passage.role for passage in passages]
        # JSON's passages come last.
        self.end_of_prose = self.starts[len(passages) - self.roles.count("data")]
        self.findings: list[Finding] = []
        self.labels: list[Label] = []
        self.answers: list[Reply] = []
        self.public: set[str] = set()  # values that the chat calls a product, an error or the like
        self.tag_starts: set[int] = set()  # of one-word tags, which the tagger leaves alone
        self.well_known: frozenset[int] = frozenset()  # positions in brands' and stars' names
        self.unusual: set[str] = set()  # its words that are not plain English
        self.in_other_languages: list[Span] = []  # the spans of sentences, in order
        self._claimed = bytearray(len(self.text))
        self._unclaimed = fold(self.text)
        self._blanked = 0

        # Earlier placeholders count as findings: masked text then reads as the raw text did.
        for match in PLACEHOLDER.finditer(self.text):
            self.claim(*match.span(), kind_named(match[1]))
        self.placeholders = list(self.findings)
        self.folded = self.unclaimed()
        # With 0 for every digit: a search for one character is far quicker than for any of ten.
        self.zeroed = self.folded
        for digit in "123456789":
            self.zeroed = self.zeroed.replace(digit, "0")

        self.words, self._starts = _words_and_starts(self.folded, fold(self.beyond_ascii))
        self._indices: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            self._indices[word].append(index)
        self.vocabulary = set(self._indices)
        self.with_digits = set(filterfalse(str.isalpha, self._indices))
        self._stretches: list[Span] | None = None
        self._stretched = ""  # the unclaimed text that those were checked against
        self.is_german = len(_GERMAN & self.vocabulary) > 1
        self.is_english = not self.is_german and len(_ROMANCE & self.vocabulary) < 2

    @cached_property
    def letters(self) -> str:
        return "".join(self.words)

    @cached_property
    def is_technical(self) -> bool:
        """Whether the chat is about software, where odd words are tools and variables."""
        return "`" in self.text or not _TECHNICAL.isdisjoint(self.vocabulary)

    def stretches_with_digits(self) -> list[Span]:
        """Where the patterns for numbers still need to look, which is little of most chats."""
        text = self.unclaimed()
        if self._stretches is None:
            self._stretches = self._find_stretches(text)
        elif text is not self._stretched:
            self._stretches = [
                (start, end)
                for start, end in self._stretches
                if text.find(BLANK, start, end) < 0 or _DIGIT.search(text, start, end)
            ]
        self._stretched = text
        return self._stretches

    def _find_stretches(self, unclaimed: str) -> list[Span]:
        """Each has margins, in which there are no digits."""
        stretches, folded = [], self.folded
        for start, end in map(re.Match.span, _STRETCH_WITH_DIGITS.finditer(self.zeroed)):
            text = folded[start:end]
            if len(text) < 3 or (text in self.public and text.isdigit()):
                continue
            if unclaimed[start] == BLANK and not _DIGIT.search(unclaimed, start, end):
                continue
            # A margin stops at its passage's edge, or it could cut the next number in two.
            first, last = start - _MARGIN if start > _MARGIN else 0, end + _MARGIN
            before, after = folded.rfind(BREAK, first, start), folded.find(BREAK, end, last)
            stretches.append((first if before < 0 else before, last if after < 0 else after + 1))
        return stretches

    def is_public(self, start: int, end: int) -> bool:
        return self.folded[start:end] in self.public

    def is_in_another_language(self, position: int) -> bool:
        spans = self.in_other_languages
        after = bisect_right(spans, (position, len(self.text))) if spans else 0
        return after > 0 and position < spans[after - 1][1]

    def claim(self, start: int, end: int, kind: str) -> bool:
        """Record a finding, unless an earlier and so surer detector has part of it."""
        if start >= end or self.has_finding(start, end):
            return False
        self._claimed[start:end] = b"\1" * (end - start)
        self.findings.append(Finding(start, end, kind))
        return True

    def has_finding(self, start: int, end: int) -> bool:
        return self._claimed.find(1, max(0, start), end) >= 0

    def unclaimed(self) -> str:
        """The folded text with the findings blanked. Call it once a pass, not once a match."""
        if self._blanked < len(self.findings):
            pieces, position = [], 0
            for start, end, _ in sorted(self.findings[self._blanked :]):
                pieces += [self._unclaimed[position:start], BLANK * (end - start)]
                position = end
            self._unclaimed = "".join(pieces) + self._unclaimed[position:]
            self._blanked = len(self.findings)
        return self._unclaimed

    def index_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def passage_at(self, position: int) -> Passage:
        return self.passages[bisect_right(self.starts, position) - 1]

    def before(self, position: int, length: int = 40) -> str:
        """The folded text that leads up to `position` in its passage."""
        start = position - length if position > length else 0
        return self.folded[start:position].rpartition(BREAK)[2]

    def after(self, position: int, length: int = 40) -> str:
        return self.folded[position : position + length].partition(BREAK)[0]

    def occurrences(self, wanted: Set[str]) -> list[tuple[str, int, int]]:
        """Each use of a wanted word, with its start and end."""
        if self.vocabulary.isdisjoint(wanted):
            return []
        starts, indices = self._starts, self._indices
        found = [
            (word, starts[index], starts[index] + len(word))
            for word in self.vocabulary & wanted
            for index in indices[word]
        ]
        return sorted(found, key=_START)

    def phrases(
        self, beginnings: Set[str] | None, most_words: int, wanted: Container[str] | None = None
    ) -> list[tuple[str, int, int]]:
        """Runs of neighbouring words, normalised, for as long as they are among `beginnings`.

        With None for those, every run counts. Only the `wanted` ones are given, if any are named.
        """
        words, starts, final = self.words, self._starts, len(self.words) - 1
        found = []
        for word in self.vocabulary if beginnings is None else self.vocabulary & beginnings:
            is_wanted = wanted is None or word in wanted
            for first in self._indices[word]:
                if is_wanted:
                    found.append((word, starts[first], starts[first] + len(word)))
                phrase, last = word, first
                while last < final:
                    last += 1
                    phrase += words[last]
                    if beginnings is not None and phrase not in beginnings:
                        break
                    gap = self.folded[starts[last - 1] + len(words[last - 1]) : starts[last]]
                    if len(gap) > _LONGEST_GAP or BREAK in gap or last - first == most_words:
                        break
                    if wanted is None or phrase in wanted:
                        found.append((phrase, starts[first], starts[last] + len(words[last])))
        return sorted(found, key=_START)


def beginnings_of(*tables: str) -> set[str]:
    """For `phrases`: the first word, the first two and so on, of each comma-separated phrase."""
    return {
        beginning
        for phrase in ",".join(tables).split(",")
        for beginning in accumulate(fold(phrase).split())
    }


def _words_and_starts(folded: str, others: str) -> tuple[list[str], list[int]]:
    """`others` are the folds of the characters that were not ASCII."""
    if WORD.search(beyond_ascii(others)):
        gaps_and_words = WORD.split(folded)
        return gaps_and_words[1::2], list(accumulate(map(len, gaps_and_words)))[::2]
    # Faster than a pattern. Each piece is followed by one space, and most are words.
    pieces = folded.encode("ascii", "replace").translate(_SPACE_FOR_SIGNS).decode().split(" ")
    starts = map(add, accumulate(map(len, pieces), initial=0), count())
    return list(filter(None, pieces)), list(compress(starts, pieces))


def _joined(texts: list[str]) -> str:
    joined = BREAK.join([*texts, ""])
    is_plain = "\\" not in joined and _EXCEL_RETURN not in joined
    is_plain = is_plain and BLANK not in joined and joined.count(BREAK) == len(texts)
    return joined if is_plain else BREAK.join([*map(_readable, texts), ""])


def _readable(text: str) -> str:
    # In JSON that is cut off or quoted in prose, the n of \n would stick to the next value.
    if "\\" in text and ('":' in text or "':" in text):
        text = _ESCAPED_SPACE.sub(" \n", text)
    text = text.replace(_EXCEL_RETURN, " " * len(_EXCEL_RETURN))
    return text.replace(BREAK, " ").replace(BLANK, " ")
