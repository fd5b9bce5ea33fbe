"""Reads the ids to forget: a list with one on each line, or a column of a table."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline.ingest.tables.cells import column_name, read_id
from pipeline.ingest.tables.imported import converted, find_columns, read_tables
from pipeline.ingest.tables.rows import Table, explained
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError

_LISTS = ("", ".txt", ".list", ".lst")


def read_ids(path: Path, what: str, names: Sequence[str]) -> list[str]:
    """A row that cannot be read stops it: someone would stay on record unnoticed."""
    if not path.is_file():
        raise ChatgaugeError(f"There is no file {path}.")

    def read(table: Table) -> Iterator[str | Rejected]:
        place = find_columns(table, {what: columns}, [what])[what]
        return converted(table, lambda cells: [read_id(cells[place], "the id")])

    columns, ids = (*names, "id"), []
    rows = _listed(path, columns) or read_tables(path, [columns], read)
    for row in rows:
        if isinstance(row, Rejected):
            raise ChatgaugeError(f"{row}. Nothing was forgotten.")
        if isinstance(row, str) and row:
            ids.append(row)
    if not ids:
        raise ChatgaugeError(f"{path} holds no ids.")
    return ids


def _listed(path: Path, columns: Sequence[str]) -> list[str]:
    """Nothing if it is a table. A spreadsheet saves one column with no heading as CSV, too."""
    suffix = path.suffix.lower()
    if suffix not in (*_LISTS, ".csv"):
        return []
    content = path.read_bytes()
    with explained(str(path)):
        is_wide = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        lines = content.decode("utf-16" if is_wide else "utf-8-sig").splitlines()
    lines = [line.strip() for line in lines if line.strip()]
    separators = "\t" if suffix in _LISTS else '\t,;"'
    if not lines or any(one in line for line in lines for one in separators):
        return []
    return lines[1:] if column_name(lines[0]) in columns else lines
