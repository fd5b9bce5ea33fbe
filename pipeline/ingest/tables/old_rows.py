"""Reads a table of known columns from CSV, TSV, XLSX, Parquet or JSON Lines, every cell as text."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import polars as pl
from fastexcel import FastExcelError

from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError

Row = tuple[int, dict[str, str]]  # its line number, and its cells by column name
Cells = tuple[int, Sequence[str]]

HEADER_WITHIN_ROWS = 30
SEPARATORS = ",;\t|"


def read_table(
    path: Path, required: Collection[str], optional: Collection[str] = ()
) -> Iterator[Row | Rejected]:
    try:
        yield from _named_rows(path, _cells(path, required), required, optional)
    except UnicodeDecodeError:
        raise ChatgaugeError(f'{path} is not UTF-8. Save it as "CSV UTF-8".') from None
    except (pl.exceptions.PolarsError, FastExcelError):
        raise ChatgaugeError(f"{path} is not a readable {path.suffix} file.") from None


def column_name(cell: str) -> str:
    """`Conversation ID`, `conversationId` and `conversation_id` are the same column."""
    return re.sub(r"[\W_]+", "", cell).lower()


def _cells(path: Path, required: Collection[str]) -> Iterator[Cells]:
    match path.suffix.lower():
        case ".xlsx" | ".xls" | ".ods":
            sheet = pl.read_excel(
                path,
                has_header=False,
                infer_schema_length=0,
                drop_empty_rows=False,
                read_options={"skip_rows": 0},
            )
            return enumerate(sheet.fill_null("").iter_rows(), 1)
        case ".parquet":
            return _frame_cells(pl.read_parquet(path, glob=False))
        case ".jsonl" | ".ndjson":
            return _frame_cells(pl.read_ndjson(path.read_bytes(), infer_schema_length=None))
    return _csv_cells(path, required)


def _frame_cells(frame: pl.DataFrame) -> Iterator[Cells]:
    flat = frame.select(name for name, kind in frame.schema.items() if not kind.is_nested())
    return enumerate(chain([flat.columns], flat.cast(pl.String).fill_null("").iter_rows()))


def _csv_cells(path: Path, required: Collection[str]) -> Iterator[Cells]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = list(islice(file, HEADER_WITHIN_ROWS))
        # The header's names are known, so the separator is the one that reveals most of them.
        separator = max(
            SEPARATORS,
            key=lambda s: max((len(_places(line.split(s), required)) for line in head), default=0),
        )
        reader = csv.reader(
            chain(head, file), delimiter=separator, skipinitialspace=True, strict=True
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            # Reading on would swallow the rows below into one cell.
            raise ChatgaugeError(
                f"{path}, line {line}: broken quotes or an overlong cell ({error})."
            ) from None


def _places(cells: Sequence[str], names: Collection[str]) -> dict[str, int]:
    found = [column_name(cell) for cell in cells]
    return {name: found.index(column_name(name)) for name in names if column_name(name) in found}


def _named_rows(
    path: Path, rows: Iterator[Cells], required: Collection[str], optional: Collection[str]
) -> Iterator[Row | Rejected]:
    header = _find_header(path, rows, required)
    places = _places(header, [*required, *optional])
    for line, cells in rows:
        if not any(map(str.strip, cells)) or cells == header:
            continue
        if any(map(str.strip, cells[len(header) :])):
            yield Rejected(
                str(path),
                line,
                "has more cells than the header; quote cells that hold the separator",
            )
        else:
            yield (
                line,
                {name: cells[i].strip() if i < len(cells) else "" for name, i in places.items()},
            )


def _find_header(path: Path, rows: Iterator[Cells], required: Collection[str]) -> Sequence[str]:
    most: dict[str, int] = {}
    for _, cells in islice(rows, HEADER_WITHIN_ROWS):
        most = max(most, _places(cells, required), key=len)
        if len(most) == len(required):
            found = [column_name(cell) for cell in cells]
            if twice := [name for name in required if found.count(column_name(name)) > 1]:
                raise ChatgaugeError(f"{path} has two columns named {twice[0]}. Remove one.")
            return cells
    missing = ", ".join(name for name in required if name not in most)
    raise ChatgaugeError(f"{path} has no column {missing}. It needs: {', '.join(required)}.")
