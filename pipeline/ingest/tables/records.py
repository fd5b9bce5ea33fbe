"""Lays JSON records out as a table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pipeline.ingest.tables.cells import MAX_COLUMNS, Row, as_cell
from pipeline.ingest.tables.rows import OnProgress, Table
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError

Record = tuple[int, dict[str, Any]]  # its line or number, and its fields
OpenRecords = Callable[[], Iterable[Record | Rejected]]


def table_of_records(open_records: OpenRecords, file: str) -> Table:
    """A record may leave a key out, so a first pass collects them all."""
    keys: dict[str, Any] = {}
    for record in open_records():
        if not isinstance(record, Rejected):
            keys.update(record[1])
            if len(keys) > MAX_COLUMNS:
                raise ChatgaugeError(f"{file} has more than {MAX_COLUMNS:,} different keys.")
    header = list(keys)

    def rows(_: OnProgress) -> Iterator[Row]:
        for record in open_records():
            if isinstance(record, Rejected):
                yield record
            else:
                yield record[0], [as_cell(record[1].get(key)).strip() for key in header]

    return Table(file, [key.strip() for key in header], rows)
