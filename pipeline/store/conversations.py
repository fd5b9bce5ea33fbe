"""Reads conversations, and what is known of those that a new record may belong to."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, Select, func, literal_column, select

from pipeline.model.conversation import Conversation
from pipeline.model.prepared import Masked
from pipeline.store.database import batched
from pipeline.store.tables import (
    HAS_TEXT,
    conversation,
    link,
    seen_record,
    transcript,
    waiting_facts,
)

METADATA = [field.name for field in fields(Conversation) if field.name != "messages"]
_CONVERSATION = TypeAdapter(Conversation)


@dataclass(frozen=True, slots=True)
class Stored:
    """What a later record, rating or note needs to know of a stored conversation."""

    revision: int
    placed_at: datetime
    message_digests: bytes
    placeholders: dict[str, str]

    @property
    def has_text(self) -> bool:
        return bool(self.message_digests)


def find_stored(connection: Connection, ids: Collection[str]) -> dict[str, Stored]:
    query = select(
        conversation.c.id,
        conversation.c.revision,
        conversation.c.placed_at,
        transcript.c.message_digests,
        transcript.c.placeholders,
    ).outerjoin(transcript)
    return {
        id_: Stored(revision, placed_at, digests or b"", placeholders or {})
        for some in batched(ids)
        for id_, revision, placed_at, digests, placeholders in connection.execute(
            query.where(conversation.c.id.in_(some))
        )
    }


def find_expired(connection: Connection, ids: Collection[str]) -> set[str]:
    queries = (
        select(conversation.c.id).where(conversation.c.id.in_(some), ~HAS_TEXT)
        for some in batched(ids)
    )
    return {id_ for query in queries for id_ in connection.scalars(query)}


def find_masked(connection: Connection, ids: Collection[str]) -> dict[str, Masked]:
    """Stored conversations, and the facts that wait for theirs."""
    found = {}
    query = _canonical().add_columns(transcript.c.message_digests, transcript.c.placeholders)
    for some in batched(ids):
        for row in connection.execute(query.where(conversation.c.id.in_(some))):
            whole = _CONVERSATION.validate_python(row._asdict())
            found[row.id] = Masked(whole, row.message_digests, row.placeholders)
        waiting = select(waiting_facts).where(waiting_facts.c.conversation_id.in_(some))
        for id_, facts, placeholders in connection.execute(waiting):
            found[id_] = Masked(_CONVERSATION.validate_python(facts), b"", placeholders)
    return found


def find_links(connection: Connection, digests: Collection[bytes]) -> dict[bytes, tuple[str, bool]]:
    """Each known link's conversation, and whether a record named it."""
    return {
        digest: (id_, is_named)
        for some in batched(digests)
        for digest, id_, is_named in connection.execute(select(link).where(link.c.digest.in_(some)))
    }


def count_waiting(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(waiting_facts)) or 0


def find_seen(connection: Connection, digests: Collection[bytes]) -> set[bytes]:
    query = select(seen_record.c.digest)
    return {
        digest
        for some in batched(digests)
        for digest in connection.scalars(query.where(seen_record.c.digest.in_(some)))
    }


def read_conversation(
    connection: Connection, id_: str, *, or_expired: bool = False
) -> Row[Any] | None:
    """The canonical fields, the revision and the signals' evidence."""
    query = _canonical(or_expired=or_expired).add_columns(*conversation.c["revision", "evidence"])
    return connection.execute(query.where(conversation.c.id == id_)).first()


def read_conversations(
    connection: Connection, start: datetime, end: datetime
) -> Iterator[Row[Any]]:
    """The canonical fields of those placed in a span of time, oldest first."""
    query = _canonical(or_expired=True).where(*placed_in(start, end))
    yield from connection.execute(query.order_by(conversation.c.placed_at, conversation.c.id))


def placed_in(start: datetime, end: datetime) -> list[ColumnElement[bool]]:
    return [conversation.c.placed_at >= start, conversation.c.placed_at < end]


def _canonical(*, or_expired: bool = False) -> Select[Any]:
    """One whose text has expired has no messages."""
    messages = func.coalesce(transcript.c.messages, literal_column("'[]'")).label("messages")
    fields = select(*(conversation.c[name] for name in METADATA), messages)
    return fields.join_from(conversation, transcript, isouter=or_expired)
