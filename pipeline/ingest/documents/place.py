"""Where a record stands, and how its file's times are read."""

import re
from dataclasses import dataclass
from datetime import datetime

from pipeline.ingest.canonical import read_time
from pipeline.ingest.documents.values import Record, first
from pipeline.ingest.items import Piece, PieceKind
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Conversation, Message
from pipeline.model.errors import ChatgaugeError

_WITHOUT_ZONE = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+")


class WrongExport(ChatgaugeError):
    """A known kind of export that holds no conversations."""

    def __init__(self, place: "Place", what_it_is: str) -> None:
        super().__init__(f"{place.file} is {what_it_is}")
        self.cause = f"it is {what_it_is}"


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int
    clock: Clock

    def time(self, record: Record, *keys: str) -> datetime | None:
        """A time that the user's own code wrote. Without a zone, it is in the project's."""
        for key in keys:
            if key in record and (at := read_time(record, key, self.clock)):
                return at
        return None

    def utc_time(self, record: Record, *keys: str) -> datetime | None:
        """A time that a vendor wrote. Without a zone, it is in UTC."""
        value = first(record, *keys)
        if value is not None and _WITHOUT_ZONE.fullmatch(text := str(value)):
            value = f"{text}Z"
        return read_time({keys[0]: value}, keys[0], self.clock)

    def piece(self, kind: PieceKind, part: Conversation, *links: str | None) -> Piece:
        known = tuple(filter(None, links))
        at = part.started_at
        return Piece(file=self.file, line=self.line, kind=kind, part=part, links=known, at=at)

    def said(self, part: Conversation, message: Message, message_id: str | None) -> Piece:
        """A record that is one message."""
        part.messages, part.started_at = [message], message.get("at")
        piece = self.piece("said", part)
        piece.record_id = message_id
        return piece


def timed(messages: list[Message], at: datetime | None) -> list[Message]:
    if at:
        for message in messages:
            message["at"] = at
    return messages
