"""Turns each row of a table whose layout is known into what was said."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.documents.shapes.payloads import read_output
from pipeline.ingest.items import Item, Piece, SetAside
from pipeline.ingest.tables.cells import Row, column_name, is_missing, read_nested
from pipeline.ingest.tables.details import Details
from pipeline.ingest.tables.layout import Layout
from pipeline.ingest.tables.names import BOT_FLAGS, NO, NOTE_MARKS, ROW_IDS, YES
from pipeline.ingest.tables.rows import Table
from pipeline.ingest.tables.senders import message_from
from pipeline.ingest.tables.transcripts import LIST_SENDERS, read_transcript
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Conversation, Message, Rejected, ToolCall
from pipeline.model.settings import Settings

NOTE = SetAside("internal notes")
EMPTY = SetAside("rows with no text")


class RowReader:
    def __init__(self, table: Table, layout: Layout, settings: Settings) -> None:
        self._table = table
        self._places = layout.places
        self._senders = layout.senders
        timed = [self._places[f] for f in ("at", "date", "started_at") if f in self._places]
        self._clock = Clock(settings, table.file, lambda: chain(*map(table.column, timed)))
        self._details = Details(table.header, layout.places, self._clock, settings.source.outcomes)
        self._read = {
            "messages": self._message,
            "transcripts": self._transcript,
            "exchanges": self._exchange,
        }[layout.kind]
        unmapped = {
            column_name(name): place
            for place, name in enumerate(table.header)
            if place not in layout.places.values()
        }
        self._note_marks = [
            (unmapped[key], NOTE_MARKS[key]) for key in unmapped.keys() & NOTE_MARKS
        ]
        self._is_bot = next((unmapped[key] for key in BOT_FLAGS if key in unmapped), None)
        self._row_id = next((unmapped[key] for key in ROW_IDS if key in unmapped), None)
        self._prompted: set[str] = set()

    def items(self, rows: Iterable[Row]) -> Iterator[Item]:
        for row in rows:
            if isinstance(row, Rejected):
                yield row
                continue
            try:
                yield from self._read(*row)
            except BadRecord as error:
                yield self._table.rejected(row[0], error)

    def _message(self, line: int, cells: list[str]) -> list[Item]:
        sender, text = cells[self._places["sender"]], cells[self._places["text"]]
        role = self._role(sender, cells)
        if role == "note" or any(column_name(cells[p]) in marks for p, marks in self._note_marks):
            return [NOTE, *self._facts(line, cells)]
        tool, call_id = self._optional(cells, "tool_name"), self._optional(cells, "tool_call_id")
        # An event, such as a rating, has a time. A row of totals has not.
        if not text and not tool and role != "tool" and (role or self._details.time(cells, "at")):
            return [EMPTY, *self._facts(line, cells)]
        if role is None:
            fault = f"has a name whose role is not known; {LIST_SENDERS}" if sender else "is empty"
            raise BadRecord(f"{self._table.header[self._places['sender']]} {fault}")
        message = message_from(role, text)
        if role == "tool":
            message.update({"name": tool} if tool else {})
            message.update({"tool_call_id": call_id} if call_id else {})
        elif tool and message["role"] == "assistant":
            # The text of a call is its arguments. Other text is what was said beside the call.
            is_arguments = not text or text.startswith("{")
            message["content"] = None if is_arguments else text
            message["tool_calls"] = [_call(tool, text if is_arguments else "", call_id)]
        return self._pieces(line, cells, [message])

    def _role(self, sender: str, cells: list[str]) -> str | None:
        if self._is_bot is not None and (kind := self._senders.kind(sender)) in ("agent", None):
            flag = column_name(cells[self._is_bot])
            if flag in YES or (kind and flag in NO):
                return "assistant" if flag in YES else "human"
        return self._senders.role(sender)

    def _exchange(self, line: int, cells: list[str]) -> list[Item]:
        texts = {"user": self._cell(cells, "question"), "assistant": self._cell(cells, "answer")}
        messages = [message_from(role, text) for role, text in texts.items() if text]
        if not messages:
            return [EMPTY, *self._facts(line, cells)]
        if self._cell(cells, "id"):
            return self._pieces(line, cells, messages)
        return [self._whole(cells, messages)]

    def _transcript(self, line: int, cells: list[str]) -> list[Item]:
        cell = cells[self._places["transcript"]]
        messages, notes = read_transcript(cell, self._senders, self._clock) if cell else ([], 0)
        if not messages:
            raise BadRecord(f"{self._table.header[self._places['transcript']]} has no messages")
        if messages[-1]["role"] != "assistant" and (reply := self._cell(cells, "answer")):
            is_object = isinstance(read_nested(reply), dict)
            messages += (
                read_output(reply, by_model=True)
                if is_object
                else [message_from("assistant", reply)]
            )
        return [self._whole(cells, messages), *[NOTE] * notes]

    def _whole(self, cells: list[str], messages: list[Message]) -> Conversation:
        conversation = self._details.conversation(cells)
        prompt = self._optional(cells, "system")
        needs_prompt = prompt and messages[0]["role"] != "system"
        conversation.messages = (
            [message_from("system", prompt), *messages] if needs_prompt else messages
        )
        conversation.started_at = (
            conversation.started_at
            or self._details.time(cells, "at")
            or min((m["at"] for m in messages if "at" in m), default=None)
            or self._details.time(cells, "date")
        )
        return conversation

    def _pieces(self, line: int, cells: list[str], messages: list[Message]) -> list[Item]:
        part = self._details.conversation(cells)
        if not part.id:
            raise BadRecord(f"{self._table.header[self._places['id']]} is empty")
        part.messages = messages
        if at := self._details.time(cells, "at"):
            messages[0]["at"] = at
        elif "at" not in self._places:
            at = self._details.time(cells, "date")
        sequence = self._details.sequence(cells)
        piece = Piece(
            file=self._table.file, line=line, kind="said", part=part, at=at, sequence=sequence
        )
        # Exports that overlap, and were joined into one file, hold some rows twice.
        piece.record_id = None if self._row_id is None else cells[self._row_id]
        prompt = self._optional(cells, "system")
        if not prompt or part.id in self._prompted:
            return [piece]
        self._prompted.add(part.id)
        # At the very start, since the row that brings it need not be the conversation's first.
        opening = Conversation(id=part.id, messages=[message_from("system", prompt)])
        first = None if sequence is None else -1
        return [replace(piece, part=opening, at=None, sequence=first, record_id=None), piece]

    def _facts(self, line: int, cells: list[str]) -> list[Item]:
        """A row that is no message may still be the one that holds the scores."""
        part = self._details.conversation(cells)
        if not (part.id and part.outcomes):
            return []
        at = self._details.time(cells, "at")
        return [Piece(file=self._table.file, line=line, kind="facts", part=part, at=at)]

    def _optional(self, cells: list[str], field: str) -> str:
        """R writes NA, and MySQL NULL, where a row has no tool or prompt."""
        return "" if is_missing(cell := self._cell(cells, field)) else cell

    def _cell(self, cells: list[str], field: str) -> str:
        return cells[self._places[field]] if field in self._places else ""


def _call(name: str, arguments: str, id_: str) -> ToolCall:
    call: ToolCall = {"type": "function", "function": {"name": name, "arguments": arguments}}
    if id_:
        call["id"] = id_
    return call
