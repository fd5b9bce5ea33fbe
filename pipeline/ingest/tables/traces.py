"""Hands on the rows of a table that LangSmith, Langfuse or Phoenix exported, as records."""

from collections.abc import Iterable, Iterator
from typing import Any

from pipeline.ingest.items import Item
from pipeline.ingest.tables.cells import Row, column_name, read_nested
from pipeline.ingest.tables.layout import Layout
from pipeline.ingest.tables.names import spellings
from pipeline.ingest.tables.rows import Table
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Rejected
from pipeline.model.settings import Settings

ROWS_TRIED = 20

_MARKS = frozenset(
    spellings("""
    run_type dotted_order bookmarked count_traces trace_id context.trace_id span_kind
    parent_observation_id observation_id""")
)
# Phoenix's data frames give each attribute a column.
_FLATTENED = ("attributes", "context")


def holds_traces(table: Table, layout: Layout, settings: Settings) -> bool:
    is_mapped = any(name in table.header for name in settings.source.columns.values() if name)
    is_plain = not layout.missing and (is_mapped or any(map(layout.senders.kind, layout.speakers)))
    marks = _MARKS.intersection(map(column_name, table.header))
    # A plain table may carry a trace's id too.
    if not marks or (is_plain and (is_mapped or marks == {"traceid"})):
        return False
    clock = Clock(settings, table.file, list)
    records = (_record(table.header, cells) for cells in table.head[:ROWS_TRIED])
    return any(_read(record, table.file, 0, clock) is not None for record in records)


def read_traces(table: Table, rows: Iterable[Row], settings: Settings) -> Iterator[Item]:
    timed = [p for p, name in enumerate(table.header) if "time" in name.lower()]
    clock = Clock(settings, table.file, lambda: (t for p in timed for t in table.column(p)))
    for row in rows:
        if isinstance(row, Rejected):
            yield row
            continue
        items = _read(_record(table.header, row[1]), table.file, row[0], clock)
        yield from (
            [table.rejected(row[0], "is not a trace like the others")] if items is None else items
        )


def _read(record: dict[str, Any], file: str, line: int, clock: Clock) -> list[Item] | None:
    # Imported here: few tables need the readers of JSON, and those hand flat records back to us.
    from pipeline.ingest.documents.formats import read_record

    return read_record(record, file, line, clock)


def _record(header: list[str], cells: list[str]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name, cell in zip(header, cells, strict=True):
        value = (cell or None) if (nested := read_nested(cell)) is None else nested
        outer, dot, inner = name.partition(".")
        if not (dot and outer in _FLATTENED and outer not in header):
            record[name] = value
        elif value is not None:
            record.setdefault(outer, {})[inner] = value
    return record
