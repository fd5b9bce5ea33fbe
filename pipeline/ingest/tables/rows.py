"""Opens CSV, TSV, XLSX or Parquet, told apart by content, as a header and rows of text."""

import gzip
import io
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from pipeline.ingest.tables.cells import MAX_COLUMNS, Cells, Row, column_name
from pipeline.ingest.tables.delimited import (
    HEAD_CHARS,
    HEADER_WITHIN_ROWS,
    delimited_rows,
    find_separator,
)
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError

OnProgress = Callable[[float], None]  # told the share that has been read
OpenRows = Callable[[OnProgress], Iterable[Row]]

HEAD_ROWS = 1_000
HEAD_CELL_CHARS = 5_000_000
ROWS_PER_PROGRESS = 1_000

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def unwatched(share: float) -> None:
    """For a pass that only looks ahead."""


@dataclass(frozen=True)
class Table:
    """Each call of `rows` starts at the top. Rows are as wide as the header, and stripped."""

    file: str
    header: list[str]
    rows: OpenRows
    sheet: str = ""  # named only in a workbook

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, from which the layout is told."""
        rows, chars = [], 0
        for row in islice(self.rows(unwatched), HEAD_ROWS):
            if not isinstance(row, Rejected):
                rows.append(row[1])
                if (chars := chars + sum(map(len, row[1]))) > HEAD_CELL_CHARS:
                    break
        return rows

    def column(self, place: int) -> Iterable[str]:
        """Every value in one column, for the few questions that the first rows cannot settle."""
        return (row[1][place] for row in self.rows(unwatched) if not isinstance(row, Rejected))

    def rejected(self, line: int, cause: object) -> Rejected:
        return Rejected(self.file, line, f"{cause}{f' (sheet {self.sheet})' if self.sheet else ''}")


def open_tables(path: Path, file: str, known: Collection[str]) -> Iterator[Table]:
    """One for each sheet. The header is the row with most `known` column names."""
    with path.open("rb") as stream:
        start = stream.read(4)
    # These two are imported here: their libraries are slow to load, and most files are text.
    if start in _WORKBOOK_STARTS:
        from pipeline.ingest.tables.workbooks import read_sheets, sheet_rows

        for name, sheet in read_sheets(path, file):
            yield replace(_below_header(file, partial(sheet_rows, sheet), known), sheet=name)
    elif start == b"PAR1":
        from pipeline.ingest.tables.parquet import parquet_rows

        yield _below_header(file, partial(parquet_rows, path, file), known, within=1)
    else:
        with _open_text(path, file) as (text, _):
            separator = find_separator(text.read(HEAD_CHARS), known)
        yield _below_header(file, partial(_text_rows, path, file, separator), known)


def unzipped(file: BinaryIO) -> BinaryIO:
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    if not is_gzip:
        return file
    stream = gzip.GzipFile(fileobj=file)
    stream.myfileobj = file  # type: ignore[assignment]  # so that closing one closes the other
    return cast(BinaryIO, stream)


@contextmanager
def explained(file: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise ChatgaugeError(f'{file} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise ChatgaugeError(
            f"{file} is a damaged or unfinished gzip file. Export it again."
        ) from None
    except PermissionError:
        raise ChatgaugeError(f"{file} cannot be read: permission denied.") from None


@contextmanager
def _open_text(path: Path, file: str) -> Iterator[tuple[TextIO, BinaryIO]]:
    with (
        explained(file),
        path.open("rb") as raw,
        io.TextIOWrapper(unzipped(raw), encoding="utf-8-sig") as text,
    ):
        yield text, raw


def _text_rows(path: Path, file: str, separator: str, on_progress: OnProgress) -> Iterator[Row]:
    size = path.stat().st_size
    with _open_text(path, file) as (text, raw):
        for number, row in enumerate(delimited_rows(text, file, separator)):
            if number % ROWS_PER_PROGRESS == 0:
                on_progress(raw.tell() / size)
            yield row


def _below_header(
    file: str, all_rows: OpenRows, known: Collection[str], within: int = HEADER_WITHIN_ROWS
) -> Table:
    filled = (
        r for r in all_rows(unwatched) if not isinstance(r, Rejected) and "".join(r[1]).strip()
    )
    line, header = _find_header(list(islice(filled, within)), known)
    if len(header) > MAX_COLUMNS:
        raise ChatgaugeError(f"{file} has more than {MAX_COLUMNS:,} columns.")
    header = [name.strip() for name in header]
    return Table(file, header, lambda watch: _tidied(file, header, line, all_rows(watch)))


def _find_header(rows: Sequence[Cells], known: Collection[str]) -> Cells:
    """Titles and export details may stand above it. They are narrower than the table."""
    widest = max((sum(map(bool, cells)) for _, cells in rows), default=0)

    def likelihood(row: Cells) -> tuple[int, bool]:
        named = len({name for cell in row[1] if (name := column_name(cell[:200])) in known})
        return named if named > 1 else 0, sum(map(bool, row[1])) > widest * 2 / 3

    return max(rows, key=likelihood, default=(0, []))


def _tidied(file: str, header: list[str], header_line: int, rows: Iterable[Row]) -> Iterator[Row]:
    width, names = len(header), set(header)
    order: list[int] = []
    for row in rows:
        if isinstance(row, Rejected):
            if row.line > header_line:
                yield row
            continue
        line, cells = row[0], list(map(str.strip, row[1]))
        if line <= header_line or not any(cells):
            continue
        if len(cells) != width:
            if any(cells[width:]):
                cause = "has more cells than the header; quote cells that hold the separator"
                yield Rejected(file, line, cause)
                continue
            cells = cells[:width] + [""] * (width - len(cells))
        # Exports that were joined repeat the header, with its BOM, perhaps in another order.
        if cells[-1].lstrip("\ufeff") in names:
            again = [cells[0].lstrip("\ufeff").strip('"'), *cells[1:]]
            if set(again) == names:
                order = [] if again == header else list(map(again.index, header))
                continue
        yield line, [cells[place] for place in order] if order else cells
