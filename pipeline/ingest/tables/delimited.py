"""Splits CSV and TSV into rows, a line at a time."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import TextIO

from pipeline.ingest.tables.cells import MAX_CELL_CHARS, Row, column_name
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError

SEPARATORS = ",;\t|"
HEAD_CHARS = 100_000
HEADER_WITHIN_ROWS = 30
MOST_LINES_READ_AGAIN = 1_000_000

# What an export puts before a cell that a spreadsheet would otherwise run.
_FORMULA_GUARD = re.compile(r"'(?=\s*[=+\-@]|[\t\n])")
_BROKEN_QUOTES = 'has broken quotes; a quote inside a quoted cell is written twice, as ""'

csv.field_size_limit(MAX_CELL_CHARS)


def find_separator(head: str, known: Collection[str]) -> str:
    """The one that reveals most known column names, or else gives most rows the same width."""

    def fit(separator: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
        rows = list(islice(reader, HEADER_WITHIN_ROWS))
        named = max((sum(column_name(cell) in known for cell in row) for row in rows), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # A table of one known column has no separator to find.
        return named, max(widths.values(), default=0) if named != 1 or widths.total() > 1 else 0

    return max(SEPARATORS, key=fit)


def delimited_rows(text: TextIO, file: str, separator: str) -> Iterator[Row]:
    lines = _Lines(text.readline, file)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            for cells in reader:
                is_guarded = any(map(_FORMULA_GUARD.search, lines.of_row))
                yield lines.number, list(map(_unguarded, cells)) if is_guarded else cells
                lines.accept()
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise lines.too_long() from None
        # An open quote would swallow the rows below it, so those are read again.
        number, line = lines.number, lines.skip_one()
        if separator == "\t":  # many writers of TSV quote nothing
            yield number, line.removesuffix("\n").split(separator)
        else:
            yield Rejected(file, number, _BROKEN_QUOTES)


def _unguarded(cell: str) -> str:
    return cell[1:] if _FORMULA_GUARD.match(cell) else cell


class _Lines:
    """Feeds the CSV reader, and keeps the lines of the row that it is reading."""

    def __init__(self, readline: Callable[[int], str], file: str) -> None:
        self._readline = readline
        self._file = file
        self._again: deque[str] = deque()
        self._read_again = 0
        self.of_row: list[str] = []
        self.number = 1  # of the row's first line

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else self._readline(MAX_CELL_CHARS + 1)
        if not line:
            raise StopIteration
        if len(line) > MAX_CELL_CHARS:
            raise self.too_long()
        self.of_row.append(line)
        return line

    def accept(self) -> None:
        self.number += len(self.of_row)
        self.of_row.clear()

    def skip_one(self) -> str:
        first = self.of_row[0]
        self._read_again += len(self.of_row) - 1
        if self._read_again > MOST_LINES_READ_AGAIN:
            raise ChatgaugeError(f"{self._file}, line {self.number}: {_BROKEN_QUOTES}.")
        self._again.extendleft(reversed(self.of_row[1:]))
        self.number += 1
        self.of_row.clear()
        return first

    def too_long(self) -> ChatgaugeError:
        return ChatgaugeError(
            f"{self._file}, line {self.number}: a cell or line is longer than "
            f"{MAX_CELL_CHARS:,} characters, or a quote is never closed."
        )
