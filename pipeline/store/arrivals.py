"""Stores prepared conversations, and decides what is new, revised or already known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, Literal

from sqlalchemy import Connection, Table

from pipeline.model.measures import Measures
from pipeline.model.prepared import Masked, Prepared
from pipeline.model.series import RETURN_DAYS
from pipeline.store.conversations import METADATA, Stored, find_seen, find_stored
from pipeline.store.database import Store, upsert
from pipeline.store.search import index, unindex
from pipeline.store.tables import conversation, link, rating, seen_record, transcript, waiting_facts

Arrival = Literal["new", "revised", "duplicates", "waiting"]

_MEASURES = [field.name for field in fields(Measures)]


def save_conversations(store: Store, batch: Sequence[Prepared]) -> Counter[Arrival]:
    with store.write() as connection:
        writer = _Writer(connection, batch)
        arrivals = Counter(map(writer.add, batch))
        writer.write()
        store.mark_dirty(connection, writer.touched)
        store.mark_dirty(connection, writer.followed, days_before=RETURN_DAYS + 1)
    return arrivals


class _Writer:
    def __init__(self, connection: Connection, batch: Sequence[Prepared]) -> None:
        self._connection = connection
        self._seen = find_seen(connection, [item.origin.record_digest for item in batch])
        ids = {id_ for item in batch for id_ in (item.masked.conversation.id, *item.origin.absorbs)}
        self._stored = find_stored(connection, ids)
        self._known = set(self._stored)
        self._rows: dict[Table, list[dict[str, Any]]] = {
            table: [] for table in (conversation, transcript, waiting_facts, seen_record, link)
        }
        self.touched: list[datetime] = []
        self.followed: set[datetime] = set()  # each may be the return of an earlier visitor

    def add(self, item: Prepared) -> Arrival:
        masked, origin, id_ = item.masked, item.origin, item.masked.conversation.id
        if origin.record_digest in self._seen:
            return "duplicates"
        self._seen.add(origin.record_digest)
        self._rows[seen_record].append({"digest": origin.record_digest, "conversation_id": id_})
        leads_here = {"conversation_id": id_, "is_named": origin.is_named}
        self._rows[link] += [{"digest": digest, **leads_here} for digest in origin.links]
        before = self._stored.get(id_)
        if item.adds_nothing or (before and _is_earlier_part(masked, before)):
            return "duplicates"
        for absorbed in origin.absorbs:
            self._absorb(absorbed, leads_here)
        if not masked.conversation.messages:
            facts = {"facts": masked.conversation, "placeholders": masked.placeholders}
            self._rows[waiting_facts].append({"conversation_id": id_, **facts})
            return "waiting"
        self._stored[id_] = after = _next_state(masked, before)
        self.touched += [after.placed_at, (before or after).placed_at]
        if masked.conversation.user_id:
            self.followed.add(after.placed_at)
        self._rows[conversation].append(_conversation_row(item, after))
        self._rows[transcript].append(
            {
                "conversation_id": id_,
                "messages": masked.conversation.messages,
                "message_digests": masked.message_digests,
                "placeholders": masked.placeholders,
            }
        )
        was_known = before or any(absorbed in self._stored for absorbed in origin.absorbs)
        return "revised" if was_known else "new"

    def write(self) -> None:
        texts = {row["conversation_id"]: row["messages"] for row in self._rows[transcript]}
        unindex(self._connection, self._known & texts.keys())
        for table, rows in self._rows.items():
            upsert(self._connection, table, rows)
        index(self._connection, texts)
        arrived = waiting_facts.c.conversation_id.in_(
            [row["id"] for row in self._rows[conversation]]
        )
        self._connection.execute(waiting_facts.delete().where(arrived))

    def _absorb(self, id_: str, leads_here: dict[str, Any]) -> None:
        if id_ in self._stored:
            self.touched.append(self._stored[id_].placed_at)
            unindex(self._connection, [id_])
        for column in (
            waiting_facts.c.conversation_id,
            transcript.c.conversation_id,
            conversation.c.id,
        ):
            self._connection.execute(column.table.delete().where(column == id_))
        self._connection.execute(
            rating.update().where(rating.c.conversation_id == id_).values(was_unmatched=True)
        )
        self._connection.execute(
            link.update().where(link.c.conversation_id == id_).values(leads_here)
        )


def _is_earlier_part(masked: Masked, before: Stored) -> bool:
    """An export made while the conversation was still going holds nothing new."""
    is_shorter = len(masked.message_digests) < len(before.message_digests)
    return is_shorter and before.message_digests.startswith(masked.message_digests)


def _next_state(masked: Masked, before: Stored | None) -> Stored:
    # New tags or outcomes alone leave the revision, and so the verdicts, as they are.
    revision = before.revision + (before.message_digests != masked.message_digests) if before else 1
    placed_at = masked.conversation.started_at or (
        before.placed_at if before else datetime.now(UTC)
    )
    return Stored(revision, placed_at, masked.message_digests, masked.placeholders)


def _conversation_row(item: Prepared, state: Stored) -> dict[str, Any]:
    return {
        **{name: getattr(item.masked.conversation, name) for name in METADATA},
        **{name: getattr(item.measures, name) for name in _MEASURES},
        "revision": state.revision,
        "placed_at": state.placed_at,
        "sample_rank": _rank(item.masked.conversation.id),
        "review_rank": _rank(item.masked.conversation.id, b"review"),  # unrelated to the judge's
        "read_intent": None,
        "opening_intent": None,
        "intent_model_id": 0,
        "local_scores": None,
        "local_model_id": 0,
    }


def _rank(id_: str, purpose: bytes = b"") -> int:
    # A digest, not a draw: a rerun picks the same conversations, and a larger sample keeps them.
    return int.from_bytes(blake2b(id_.encode(), digest_size=7, person=purpose).digest())
