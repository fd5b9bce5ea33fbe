"""Reads conversations from a table."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pipeline.ingest.items import Item, SetAside
from pipeline.ingest.tables.advice import layout_fault
from pipeline.ingest.tables.cells import Row
from pipeline.ingest.tables.layout import conversation_tables, find_layout
from pipeline.ingest.tables.records import OpenRecords, table_of_records
from pipeline.ingest.tables.rows import OnProgress, Table, unwatched
from pipeline.ingest.tables.said import RowReader
from pipeline.ingest.tables.traces import holds_traces, read_traces
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings


def read_conversation_table(
    path: Path, file: str, settings: Settings, on_progress: OnProgress
) -> Iterator[Item]:
    """Of a workbook, every sheet that holds conversations is read."""
    others: list[ChatgaugeError] = []
    was_read = False
    for table in conversation_tables(path, file, settings):
        try:
            items = read_rows(table, table.rows(on_progress), settings)
        except UnknownLayout as error:
            others.append(error)
            continue
        was_read = True
        yield from items
    if not was_read:
        raise max(others, key=lambda e: len(str(e)), default=ChatgaugeError(f"{file} is empty."))
    yield from [SetAside("sheets with no conversations")] * len(others)


def read_flat_records(open_records: OpenRecords, file: str, settings: Settings) -> Iterator[Item]:
    """For JSON whose records are a table's rows.

    Each call of `open_records` starts at the top, and yields (line, record) or a Rejected.
    Raises ChatgaugeError, with the settings to paste, if the layout is unknown.
    """
    table = table_of_records(open_records, file)
    yield from read_rows(table, table.rows(unwatched), settings)


class UnknownLayout(ChatgaugeError):
    """The table may hold something other than conversations."""


def read_rows(table: Table, rows: Iterable[Row], settings: Settings) -> Iterator[Item]:
    """Raises at once, before any row is read, if the table cannot be understood."""
    layout = find_layout(table, settings.source)
    if holds_traces(table, layout, settings):
        return read_traces(table, rows, settings)
    if fault := layout_fault(table, layout):
        raise (UnknownLayout if layout.missing or layout.misspelt else ChatgaugeError)(fault)
    return RowReader(table, layout, settings).items(rows)
