"""Cuts JSON of any size and layout into records, each with the line on which it starts."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.documents.pages import PAGE_KEYS
from pipeline.ingest.documents.parsing import MAX_RECORD_BYTES, NOT_UTF8, TOO_DEEP, TOO_LONG

_CHUNK_BYTES = 1_000_000
_DEEPEST_PAGE = 8
_GAP = re.compile(r"(?:[ \t\r\n,:]+|\xef\xbb\xbf)*")
_UTF16_MARKS = ("\xff\xfe", "\xfe\xff")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)

Cut = tuple[int, bytes | BadRecord]


class _TooLong(BadRecord):
    pass


class Scanner:
    """Only finds where records end. It holds bytes as Latin-1, which leaves them as they are."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._text, self._at, self._line = "", 0, 1
        self._indent = ""  # of the line on which the next value starts

    def records(self) -> Iterator[Cut]:
        while start := self._peek():
            yield from self._array(0) if start == "[" else self._record(0)

    def _array(self, depth: int) -> Iterator[Cut]:
        self._advance(self._at + 1)
        while (start := self._peek()) not in ("]", ""):
            yield from self._record(depth)
        if start:
            self._advance(self._at + 1)
        elif self._text:
            yield self._line, BadRecord("the file ends too early; export it again")
            self._text = ""

    def _record(self, depth: int) -> Iterator[Cut]:
        line, indent = self._line, self._indent
        try:
            try:
                yield line, self._value().encode("latin-1")
            except _TooLong:
                yield from self._page(depth + 1)
        except BadRecord as error:
            if not self._skip_record(indent):
                error = BadRecord(f"{error}; nothing after it could be read")
            yield line, error

    def _page(self, depth: int) -> Iterator[Cut]:
        """Too long to be a record, so it must be a list of them."""
        if self._peek() != "{" or depth > _DEEPEST_PAGE:
            raise BadRecord(TOO_LONG)
        self._advance(self._at + 1)
        has_records = False
        while self._peek() not in ("}", ""):
            key = self._value().strip('"')
            if self._peek() == "[" and key in PAGE_KEYS:
                has_records = True
                yield from self._array(depth)
            else:
                self._value()
        if not has_records:
            raise BadRecord(TOO_LONG)
        self._advance(self._at + 1)

    def _value(self) -> str:
        while True:
            try:
                _, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise BadRecord(TOO_DEEP) from None
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                held = len(self._text) - self._at
                if is_cut and held > MAX_RECORD_BYTES:
                    raise _TooLong(TOO_LONG) from None
                if self._text.startswith(_UTF16_MARKS):
                    raise BadRecord(NOT_UTF8) from None
                line = self._line + self._text.count("\n", self._at, error.pos)
                if not is_cut or not self._read(min(held * 3, MAX_RECORD_BYTES + 1 - held)):
                    fault = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                    raise BadRecord(f"not valid JSON ({fault} on line {line})") from None
            else:
                value = self._text[self._at : end]
                self._advance(end)
                return value

    def _peek(self) -> str:
        """The first character of the next value, or "" at the end of the file."""
        while True:
            gap = _GAP.match(self._text, self._at)
            assert gap  # it may be empty
            if "\n" in gap[0]:
                self._indent = gap[0].rpartition("\n")[2]
            self._advance(gap.end())
            if self._at < len(self._text) or not self._read():
                return self._text[self._at : self._at + 1]

    def _skip_record(self, indent: str) -> bool:
        """After a broken record, the next one is the next to start in the same column."""
        opening = re.compile(rf"\n{re.escape(indent)}[{{\[]")
        while not (found := opening.search(self._text, self._at)):
            self._advance(max(self._at, len(self._text) - len(indent) - 1))
            if not self._read():
                self._text, self._at = "", 0
                return False
        self._advance(found.start())
        if self._at > _CHUNK_BYTES // 100:  # the decoder counts the lines ahead of every fault
            self._text, self._at = self._text[self._at :], 0
        return True

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read(self, size: int = 0) -> bool:
        more = self._stream.read(max(size, _CHUNK_BYTES))
        if more:
            self._text, self._at = self._text[self._at :] + more.decode("latin-1"), 0
        return bool(more)
