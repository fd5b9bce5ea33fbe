"""Writes and reads conversations, and decides what is new, revised or already known."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, Select, select

from pipeline.model.conversation import Conversation
from pipeline.model.measures import Measures
from pipeline.model.prepared import Prepared
from pipeline.store.database import Store, batched, upsert
from pipeline.store.tables import conversation, seen_record, transcript

Arrival = Literal["new", "revised", "duplicates"]

_METADATA = [field.name for field in fields(Conversation) if field.name != "messages"]
_MEASURES = [field.name for field in fields(Measures)]


@dataclass(frozen=True, slots=True)
class Stored:
    """What a later record, rating or note needs to know of a stored conversation."""

    revision: int
    placed_at: datetime
    message_digests: bytes
    placeholders: dict[str, str]


def find_stored(connection: Connection, ids: Collection[str]) -> dict[str, Stored]:
    query = select(
        conversation.c.id,
        conversation.c.revision,
        conversation.c.placed_at,
        transcript.c.message_digests,
        transcript.c.placeholders,
    ).join(transcript)
    return {
        row[0]: Stored(*row[1:])
        for some in batched(ids)
        for row in connection.execute(query.where(conversation.c.id.in_(some)))
    }


def find_seen(connection: Connection, digests: Collection[bytes]) -> set[bytes]:
    query = select(seen_record.c.digest).where(seen_record.c.digest.in_(digests))
    return set(connection.scalars(query))


def save_conversations(store: Store, batch: Sequence[Prepared]) -> Counter[Arrival]:
    arrivals = Counter[Arrival]()
    rows, transcripts, records, touched = [], [], [], []
    now = datetime.now(UTC)
    with store.write() as connection:
        seen = find_seen(connection, [item.record_digest for item in batch])
        stored = find_stored(connection, {item.conversation.id for item in batch})
        for item in batch:
            id_, before = item.conversation.id, stored.get(item.conversation.id)
            if item.record_digest in seen:
                arrivals["duplicates"] += 1
                continue
            seen.add(item.record_digest)
            records.append({"digest": item.record_digest, "conversation_id": id_})
            if before and _is_earlier_part(item, before):
                arrivals["duplicates"] += 1
                continue
            arrivals["revised" if before else "new"] += 1
            stored[id_] = after = _next_state(item, before, now)
            touched += [after.placed_at, (before or after).placed_at]
            rows.append(_conversation_row(item, after))
            transcripts.append(
                {
                    "conversation_id": id_,
                    "messages": item.conversation.messages,
                    "message_digests": item.message_digests,
                    "placeholders": item.placeholders,
                }
            )
        upsert(connection, conversation, rows)
        upsert(connection, transcript, transcripts)
        upsert(connection, seen_record, records)
        store.mark_dirty(connection, touched)
    return arrivals


def read_conversation(connection: Connection, id_: str) -> Row[Any] | None:
    """The canonical fields and the revision."""
    query = _canonical().add_columns(conversation.c.revision).where(conversation.c.id == id_)
    return connection.execute(query).first()


def read_conversations(
    connection: Connection, start: datetime, end: datetime
) -> Iterator[Row[Any]]:
    """The canonical fields of those placed in a span of time, oldest first."""
    query = _canonical().where(*placed_in(start, end))
    yield from connection.execute(query.order_by(conversation.c.placed_at, conversation.c.id))


def placed_in(start: datetime, end: datetime) -> list[ColumnElement[bool]]:
    return [conversation.c.placed_at >= start, conversation.c.placed_at < end]


def _canonical() -> Select[Any]:
    return select(*(conversation.c[name] for name in _METADATA), transcript.c.messages).join(
        transcript
    )


def _is_earlier_part(item: Prepared, before: Stored) -> bool:
    """An export made while the conversation was still going holds nothing new."""
    is_shorter = len(item.message_digests) < len(before.message_digests)
    return is_shorter and before.message_digests.startswith(item.message_digests)


def _next_state(item: Prepared, before: Stored | None, now: datetime) -> Stored:
    # New tags or outcomes alone leave the revision, and so the verdicts, as they are.
    revision = before.revision + (before.message_digests != item.message_digests) if before else 1
    placed_at = item.conversation.started_at or (before.placed_at if before else now)
    return Stored(revision, placed_at, item.message_digests, item.placeholders)


def _conversation_row(item: Prepared, state: Stored) -> dict[str, Any]:
    return {
        **{name: getattr(item.conversation, name) for name in _METADATA},
        **{name: getattr(item.measures, name) for name in _MEASURES},
        "revision": state.revision,
        "placed_at": state.placed_at,
        "sample_rank": _sample_rank(item.conversation.id),
        "opening_intent": None,
        "intent_model_id": 0,
    }


def _sample_rank(id_: str) -> int:
    # A digest, not a draw: a rerun picks the same conversations, and a larger sample keeps them.
    return int.from_bytes(blake2b(id_.encode(), digest_size=7).digest())
