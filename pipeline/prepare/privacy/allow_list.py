"""Values that the user's [privacy] section says never to mask."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from pipeline.model.privacy_settings import MOST_ALLOWED_WORDS
from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript

NATIONAL_DIGITS = 9  # the end of a phone number, which no country code or trunk zero changes

_TOKEN = re.compile(r"[^\s,]+")


class AllowList:
    def __init__(self, values: tuple[str, ...]) -> None:
        self.spellings = {normalise(value): value for value in values}
        self.beginnings = {prefix for one in self.spellings for prefix in accumulate(one)}
        self.phones = {
            spelling[-NATIONAL_DIGITS:]: value
            for spelling, value in self.spellings.items()
            if spelling.isdigit() and len(spelling) >= NATIONAL_DIGITS
        }


allow_list = lru_cache(maxsize=8)(AllowList)


class AllowedText:
    """Where the allowed values stand in one transcript."""

    def __init__(self, transcript: Transcript, allowed: AllowList) -> None:
        self._allowed, self._text = allowed, transcript.folded
        self._is_allowed = bytearray(len(self._text))
        for phrase, start, end in transcript.phrases(allowed.beginnings, MOST_ALLOWED_WORDS):
            if phrase in allowed.spellings:
                self._is_allowed[start:end] = b"\1" * (end - start)

    def parts_to_mask(self, start: int, end: int, kind: str) -> Iterator[tuple[int, int]]:
        """An allowed word is cut out of a name or an address, but not out of an email or a key."""
        value = normalise(self._text[start:end])
        if kind == Kind.PHONE and value[-NATIONAL_DIGITS:] in self._allowed.phones:
            return
        if self._is_allowed.find(1, start, end) < 0:
            yield start, end
        elif kind in (Kind.PERSON, Kind.ADDRESS):
            yield from self._runs_of_other_words(start, end)
        elif value not in self._allowed.spellings and not self._is_within_one_value(start, end):
            yield start, end

    def _is_within_one_value(self, start: int, end: int) -> bool:
        return self._is_allowed.find(0, start, end) < 0

    def _runs_of_other_words(self, start: int, end: int) -> list[tuple[int, int]]:
        runs: list[tuple[int, int]] = []
        is_open = False
        for token in _TOKEN.finditer(self._text, start, end):
            letters = (at for at in range(*token.span()) if self._text[at].isalnum())
            is_masked = not all(self._is_allowed[at] for at in letters)
            if is_masked:
                runs.append((runs.pop()[0] if is_open else token.start(), token.end()))
            is_open = is_masked
        return runs
