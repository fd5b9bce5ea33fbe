"""Works out which column of a table holds what."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

from pipeline.ingest.tables.cells import column_name
from pipeline.ingest.tables.names import SENDER_FLAGS, USUAL_COLUMNS
from pipeline.ingest.tables.rows import Table, open_tables
from pipeline.ingest.tables.senders import USUAL_SENDERS, Senders
from pipeline.ingest.tables.transcripts import speakers_in
from pipeline.model.settings import Settings
from pipeline.model.source_settings import FIELDS, ROLES, SourceSettings

__all__ = ["FIELDS", "ROLES", "Description", "Layout", "describe_table", "find_layout"]

# The fields that each layout needs. A row is a message, a conversation or an exchange.
NEEDS = {
    "messages": ("sender", "text", "id"),
    "transcripts": ("transcript",),
    "exchanges": ("question", "answer"),
}
TRANSCRIPTS_SAMPLED = 20
MOST_SENDERS_DESCRIBED = 50

_SAID = ("sender", "text", "transcript", "question", "answer")
_ONLY_FOR_MESSAGES = ("tool_name", "tool_call_id")
_LISTENERS = ("to", "recipient", "receiver")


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
    finder = _Finder(table, settings)
    kind, places = finder.what_was_said()
    for field in ("id", *(field for field in FIELDS if field not in _SAID)):
        is_wanted = field not in places and (kind == "messages" or field not in _ONLY_FOR_MESSAGES)
        taken = {*places.values(), *(p for f, p in finder.listed.items() if f not in _SAID)}
        options = [p for p in finder.options(field) if p not in taken or field in finder.listed]
        if is_wanted and options:
            places[field] = options[0]
    if kind == "messages" and "id" in places and finder.is_a_message_id(places["id"]):
        del places["id"]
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


class _Finder:
    def __init__(self, table: Table, settings: SourceSettings) -> None:
        self._head = table.head
        self._columns = settings.columns
        self.senders = Senders(settings)
        self.names = [column_name(name) for name in table.header]
        self.listed = {
            field: table.header.index(name) if name in table.header else self.names.index(key)
            for field, name in settings.columns.items()
            if name and (name in table.header or (key := column_name(name) or name) in self.names)
        }

    def options(self, field: str) -> list[int]:
        if field in self.listed:
            return [self.listed[field]]
        if self._columns.get(field) == "":
            return []
        suffixes = ("", "utc") if field in ("at", "started_at") else ("",)
        names = (usual + suffix for usual in USUAL_COLUMNS[field] for suffix in suffixes)
        return [self.names.index(name) for name in names if name in self.names]

    def what_was_said(self) -> tuple[str, dict[str, int]]:
        """Names alone mislead: `messages` may be a count, and `text` a whole transcript."""
        sender, named = self._sender(), self.options("transcript")
        messages = _present(sender=[sender], text=self.options("text"))
        exchanges = _present(question=self.options("question"), answer=self.options("answer"))
        transcripts = _present(transcript=(p for p in named if self._holds_transcripts(p)))
        if not self._head or not named or self.names[named[0]] == "transcript":
            transcripts = transcripts or _present(transcript=named)
        for kind, places in [
            ("transcripts", transcripts),
            ("messages", messages),
            ("exchanges", exchanges),
        ]:
            if places.keys() & self.listed.keys() and (kind == "transcripts" or len(places) == 2):
                return kind, places
        if "transcript" in self.listed:
            return "transcripts", {"transcript": self.listed["transcript"]}
        has_known_senders = sender is not None and self._share_known(sender) > 0
        if len(messages) == 2 and (has_known_senders or not self._head):
            return "messages", messages
        if transcripts:
            return "transcripts", transcripts
        if len(exchanges) == 2:
            return "exchanges", exchanges
        anywhere = filter(self._holds_transcripts, range(len(self.names)))
        if self._columns.get("transcript") != "" and (found := _present(transcript=anywhere)):
            return "transcripts", found
        return (
            ("exchanges", exchanges) if len(exchanges) > len(messages) else ("messages", messages)
        )

    def is_a_message_id(self, place: int) -> bool:
        ids = [row[place] for row in self._head]
        is_bare = self.names[place] in ("id", "uuid") and "id" not in self.listed
        return is_bare and len(set(ids)) == len(ids) > 1

    def misspelt(self, kind: str, places: dict[str, int]) -> list[str]:
        """The settings serve all of a project's files, so a column may belong to another."""
        unread = [name for place, name in enumerate(self.names) if place not in places.values()]
        return [
            field
            for field, name in self._columns.items()
            if name
            and field not in places
            and field not in self.listed
            and (field not in _SAID or field in NEEDS[kind])
            and (self.listed or get_close_matches(column_name(name), unread, cutoff=0.75))
        ]

    def _sender(self) -> int | None:
        options = self.options("sender")
        if "sender" in self._columns and ("sender" in self.listed or not self._columns["sender"]):
            return next(iter(options), None)
        best = max(options, key=self._share_known, default=None)
        if best is not None and self._share_known(best) > 0:
            return best
        if flags := [place for place, name in enumerate(self.names) if name in SENDER_FLAGS]:
            return flags[0]
        others = [
            place
            for place, name in enumerate(self.names)
            if name and name not in _LISTENERS and self._share_known(place) > 0.9
        ]
        return others[0] if len(others) == 1 and self.options("text") else best

    def _share_known(self, place: int) -> float:
        """Of the column's senders. One value throughout, as in `type: customer`, counts less."""
        cells = [row[place] for row in self._head if row[place]]
        kinds = {cell: self.senders.kind(cell) for cell in set(cells)}
        share = sum(kinds[cell] is not None for cell in cells) / max(len(cells), 1)
        return share if len(kinds) > 1 else share / 10

    def _holds_transcripts(self, place: int) -> bool:
        cells = [row[place] for row in self._head if row[place]][:TRANSCRIPTS_SAMPLED]
        speakers = [speakers_in(cell, self.senders) for cell in cells]
        return sum(any(map(self.senders.kind, names)) for names in speakers) > len(cells) / 2


def _present(**options: Iterable[int | None]) -> dict[str, int]:
    """Each field's first column that no earlier field took."""
    places: dict[str, int] = {}
    for field, some in options.items():
        free = (place for place in some if place is not None and place not in places.values())
        if (place := next(free, None)) is not None:
            places[field] = place
    return places
