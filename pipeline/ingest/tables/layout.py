"""How a table is understood: what a row is, which column holds what, and who is who."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from pipeline.ingest.tables.cells import column_name
from pipeline.ingest.tables.columns import NEEDS, ColumnFinder
from pipeline.ingest.tables.names import SENDER_FLAGS, USUAL_COLUMNS
from pipeline.ingest.tables.rows import Table, open_tables
from pipeline.ingest.tables.senders import USUAL_SENDERS, Senders
from pipeline.ingest.tables.transcripts import speakers_in
from pipeline.model.settings import Settings
from pipeline.model.source_settings import FIELDS, SourceSettings

MOST_SENDERS_DESCRIBED = 50


@dataclass(frozen=True)
class Layout:
    kind: str  # a key of NEEDS; the likeliest one, if the table has no whole layout
    places: dict[str, int]  # field → column
    senders: Senders
    speakers: list[str]  # the sender of each message in the first rows
    misspelt: list[str]  # fields for which [source.columns] names a column that is not there

    @property
    def missing(self) -> list[str]:
        return [field for field in NEEDS[self.kind] if field not in self.places]


@dataclass(frozen=True)
class Description:
    columns: list[str]
    mapping: dict[str, str]  # field → column, as understood so far
    senders: dict[str, str | None]  # as they stand in the file: not de-identified
    layout: str  # a key of NEEDS
    missing: list[str]  # the fields that this layout still needs


def describe_table(path: Path, settings: Settings) -> Description:
    """Raises only for a file that is no table. Of a workbook, the likeliest sheet is described."""
    tables = conversation_tables(path, path.name, settings)
    found = [(table.header, find_layout(table, settings.source)) for table in tables]
    if not found:
        return Description([], {}, {}, "messages", list(NEEDS["messages"]))
    header, layout = min(found, key=lambda pair: len(pair[1].missing))
    names = list(dict.fromkeys(layout.speakers))[:MOST_SENDERS_DESCRIBED]
    return Description(
        [name for name in header if name],
        {field: header[layout.places[field]] for field in FIELDS if field in layout.places},
        {name: layout.senders.role(name) for name in names},
        layout.kind,
        layout.missing,
    )


def conversation_tables(path: Path, file: str, settings: Settings) -> Iterator[Table]:
    # Names such as "User" head a column, but fill one too, so they do not reveal the header.
    usual = set(chain(*USUAL_COLUMNS.values())) - USUAL_SENDERS.keys()
    listed = {column_name(name) for name in settings.source.columns.values()}
    return open_tables(path, file, (usual | listed) - {""})


def find_layout(table: Table, settings: SourceSettings) -> Layout:
    finder = ColumnFinder(table, settings)
    kind, places = finder.find()
    source = places.get("sender", places.get("transcript"))

    def speakers(cells: Iterable[str]) -> Iterable[str]:
        if kind == "messages":
            return filter(None, cells)
        return chain.from_iterable(speakers_in(cell, finder.senders) for cell in cells)

    first = [] if source is None else list(speakers(row[source] for row in table.head))
    senders = Senders(
        settings,
        lambda: [] if source is None else chain(first, speakers(table.column(source))),
        None if source is None else SENDER_FLAGS.get(finder.names[source]),
    )
    return Layout(kind, places, senders, first, finder.misspelt(kind, places))
