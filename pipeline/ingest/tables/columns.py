"""Works out which column holds what, from the settings, the names and the first rows."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from pipeline.ingest.tables.cells import column_name, is_missing, read_nested
from pipeline.ingest.tables.details import read_number
from pipeline.ingest.tables.names import SENDER_FLAGS, USUAL_COLUMNS, spellings
from pipeline.ingest.tables.rows import Table
from pipeline.ingest.tables.senders import USUAL_SENDERS, Senders
from pipeline.ingest.tables.transcripts import speakers_in
from pipeline.model.source_settings import FIELDS, SourceSettings

# The fields that each layout needs. A row is a message, a conversation or an exchange.
NEEDS = {
    "messages": ("sender", "text", "id"),
    "transcripts": ("transcript",),
    "exchanges": ("question", "answer"),
}
CELLS_SAMPLED = 20

_SAID = ("sender", "text", "transcript", "question", "answer")
_ONLY_FOR_MESSAGES = ("tool_name", "tool_call_id")
_LISTENERS = ("to", "recipient", "receiver")
# Under these names there may as well be a duration, a weekday or a yes.
_PERHAPS_TIMES = spellings("time sent created start started day")
_LIKE_A_TIME = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d\d|^\d{5}|[A-Za-z] .*\d{4}")


class ColumnFinder:
    def __init__(self, table: Table, settings: SourceSettings) -> None:
        self._head = table.head
        self._columns = settings.columns
        self.senders = Senders(settings)
        self.names = [column_name(name) for name in table.header]
        self._listed = {
            field: table.header.index(name) if name in table.header else self.names.index(key)
            for field, name in settings.columns.items()
            if name and (name in table.header or (key := column_name(name) or name) in self.names)
        }

    def find(self) -> tuple[str, dict[str, int]]:
        """The layout, and the column of each field that has one."""
        kind, places = self._what_was_said()
        listed = {place for field, place in self._listed.items() if field not in _SAID}
        for field in FIELDS:
            if field in _SAID or (field in _ONLY_FOR_MESSAGES and kind != "messages"):
                continue
            taken = {*places.values(), *listed}
            options = [p for p in self._options(field) if p not in taken and self._fits(field, p)]
            if field == "id" and kind == "transcripts" and "answer" not in places:
                options.sort(key=self._repeats)  # one ticket may hold several chats
            if options or field in self._listed:
                places[field] = self._listed[field] if field in self._listed else options[0]
        if kind == "messages" and "id" in places and self._is_a_message_id(places["id"]):
            del places["id"]
        return kind, places

    def misspelt(self, kind: str, places: dict[str, int]) -> list[str]:
        """The settings serve all of a project's files, so a column may belong to another."""
        unread = [name for place, name in enumerate(self.names) if place not in places.values()]
        return [
            field
            for field, name in self._columns.items()
            if name
            and field not in places
            and field not in self._listed
            and (field not in _SAID or field in NEEDS[kind])
            and (self._listed or get_close_matches(column_name(name), unread, cutoff=0.75))
        ]

    def _options(self, field: str) -> list[int]:
        if field in self._listed:
            return [self._listed[field]]
        if self._columns.get(field) == "":
            return []
        suffixes = ("", "utc") if field in ("at", "started_at") else ("",)
        names = (usual + suffix for usual in USUAL_COLUMNS[field] for suffix in suffixes)
        return [self.names.index(name) for name in names if name in self.names]

    def _what_was_said(self) -> tuple[str, dict[str, int]]:
        """Names alone mislead: `messages` may be a count, and `text` a whole transcript."""
        sender = self._sender()
        messages = _present(sender=[sender], text=self._options("text"))
        exchanges = _present(question=self._options("question"), answer=self._options("answer"))
        transcripts = self._transcripts()
        if "transcript" in self._listed:
            return "transcripts", transcripts
        for kind, places in (("messages", messages), ("exchanges", exchanges)):
            if len(places) == 2 and places.keys() & self._listed.keys():
                return kind, places
        if sender is not None and len(messages) == 2:
            share = self._share_known(sender)
            # A table of whole chats may have a `source` that says bot, and a survey's `comment`.
            is_plain = share > 0.5 and any(map(self._repeats, self._options("id")))
            has_rival = bool(transcripts) or len(exchanges) == 2
            if not self._head or (is_plain if has_rival else share > 0):
                return "messages", messages
        if transcripts:
            return "transcripts", transcripts
        if len(exchanges) == 2:
            return "exchanges", exchanges
        anywhere = filter(self._holds_transcripts, range(len(self.names)))
        if self._columns.get("transcript") != "" and (found := _present(transcript=anywhere)):
            return "transcripts", found
        is_likelier = "question" in exchanges and not messages
        return ("exchanges", exchanges) if is_likelier else ("messages", messages)

    def _transcripts(self) -> dict[str, int]:
        """A log of model calls has the history in one column, and the reply in another."""
        named = self._options("transcript")
        is_sure = "transcript" in self._listed or not self._head
        found = [p for p in named if is_sure or self._holds_transcripts(p)]
        found += [p for p in self._options("question") if self._holds_lists(p)]
        found += [p for p in named if self.names[p] == "transcript"]
        if not found or not self._holds_lists(found[0]):
            return _present(transcript=found)
        replies = (p for p in self._options("answer") if self.names[p] not in USUAL_SENDERS)
        return _present(transcript=found, answer=replies)

    def _cells(self, place: int) -> list[str]:
        return [row[place] for row in self._head if not is_missing(row[place])][:CELLS_SAMPLED]

    def _fits(self, field: str, place: int) -> bool:
        cells = self._cells(place)
        if cells and field == "sequence":
            return any(read_number(cell) is not None for cell in cells)
        is_doubtful = cells and self.names[place] in _PERHAPS_TIMES
        return not is_doubtful or any(_LIKE_A_TIME.search(cell[:80]) for cell in cells)

    def _repeats(self, place: int) -> bool:
        return len({row[place] for row in self._head}) < len(self._head)

    def _is_a_message_id(self, place: int) -> bool:
        is_bare = self.names[place] in ("id", "uuid") and "id" not in self._listed
        return is_bare and len(self._head) > 1 and not self._repeats(place)

    def _sender(self) -> int | None:
        options = self._options("sender")
        if "sender" in self._columns and ("sender" in self._listed or not self._columns["sender"]):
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
        return others[0] if len(others) == 1 and self._options("text") else best

    def _share_known(self, place: int) -> float:
        """Of the column's senders. One value throughout, as in `type: customer`, counts less."""
        cells = [row[place] for row in self._head if row[place]]
        kinds = {cell: self.senders.kind(cell) for cell in set(cells)}
        share = sum(kinds[cell] is not None for cell in cells) / max(len(cells), 1)
        return share if len(kinds) > 1 else share / 10

    def _holds_transcripts(self, place: int) -> bool:
        cells = self._cells(place)
        speakers = [speakers_in(cell, self.senders) for cell in cells]
        return sum(any(map(self.senders.kind, names)) for names in speakers) > len(cells) / 2

    def _holds_lists(self, place: int) -> bool:
        has_a_list = any(read_nested(cell) is not None for cell in self._cells(place))
        return has_a_list and self._holds_transcripts(place)


def _present(**options: Iterable[int | None]) -> dict[str, int]:
    """Each field's first column that no earlier field took."""
    places: dict[str, int] = {}
    for field, some in options.items():
        free = (place for place in some if place is not None and place not in places.values())
        if (place := next(free, None)) is not None:
            places[field] = place
    return places
