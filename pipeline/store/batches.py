"""Batches of requests to the LLM: what each one holds, and what has come back."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Double,
    ForeignKey,
    Integer,
    Table,
    Text,
    func,
    or_,
    select,
)

from pipeline.model.rating import Selection
from pipeline.store.database import Store
from pipeline.store.runs import spend_today
from pipeline.store.tables import UtcTime, conversation, metadata

# `too_long` is a failure that the next try can mend; `not_run` went back to pending.
Outcome = Literal["judged", "failed", "too_long", "not_run"]

batch = Table(
    "batch",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created_at", UtcTime, nullable=False),
    Column("judge_version", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("metrics", JSON, nullable=False),  # as they were defined, to read the answers by
    Column("destination", Text, nullable=False),  # a base URL, or the file that was written
    Column("status", Text, nullable=False),
    Column("expires_at", UtcTime),  # only for one that is submitted by hand
    Column("file_id", Text),
    Column("remote_id", Text),
    Column("closed_at", UtcTime),
    Column("reason", Text),  # why it failed as a whole
    comment="One row per batch, recorded before it leaves.",
)

# No foreign key to the conversation, which may be merged into another while the batch is out.
batch_request = Table(
    "batch_request",
    metadata,
    Column("id", Text, primary_key=True),  # the line's custom_id
    Column("batch_id", ForeignKey("batch.id"), nullable=False, index=True),
    Column("conversation_id", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("selection", Text, nullable=False),
    Column("metrics", JSON, nullable=False),
    Column("messages", Integer, nullable=False),
    Column("prompt_chars", Integer, nullable=False),
    Column("transcript_chars", Integer, nullable=False),
    Column("is_shortened", Boolean, nullable=False),
    Column("reserved_usd", Double),  # the most that it can cost; null where the price is unknown
    Column("outcome", Text),  # null until its result is read
    comment="One row per batch and conversation.",
)

_b, _r = batch.c, batch_request.c


@dataclass(frozen=True)
class Batch:
    id: str
    created_at: datetime
    judge_version: str
    model: str
    metrics: Any
    destination: str
    status: str
    expires_at: datetime | None = None
    file_id: str | None = None
    remote_id: str | None = None
    closed_at: datetime | None = None
    reason: str | None = None

    @property
    def is_by_hand(self) -> bool:
        return self.expires_at is not None


@dataclass(frozen=True)
class Request:
    id: str
    batch_id: str
    conversation_id: str
    revision: int
    selection: Selection
    metrics: Sequence[str]
    messages: int
    prompt_chars: int
    transcript_chars: int
    is_shortened: bool
    reserved_usd: float | None
    outcome: Outcome | None = None


def add_batch(store: Store, new: Batch, requests: Sequence[Request]) -> None:
    with store.write() as connection:
        connection.execute(batch.insert(), vars(new))
        connection.execute(batch_request.insert(), [vars(request) for request in requests])


def update_batch(store: Store, id_: str, **values: Any) -> None:
    with store.write() as connection:
        connection.execute(batch.update().where(_b.id == id_).values(values))


def close_batch(store: Store, id_: str, status: str, reason: str | None = None) -> None:
    """Its requests without a result are pending again. A result that comes late is still read."""
    update_batch(store, id_, status=status, reason=reason, closed_at=datetime.now(UTC))


def read_batches(store: Store, *, only_open: bool = False) -> list[Batch]:
    query = select(batch).where(_is_open()) if only_open else select(batch)
    with store.read() as connection:
        return [Batch(*row) for row in connection.execute(query.order_by(_b.created_at))]


def count_outcomes(store: Store) -> Counter[tuple[str, str | None]]:
    query = select(_r.batch_id, _r.outcome, func.count()).group_by(_r.batch_id, _r.outcome)
    with store.read() as connection:
        return Counter({(id_, outcome): n for id_, outcome, n in connection.execute(query)})


def find_requests(connection: Connection, ids: Collection[str]) -> dict[str, Request]:
    rows = connection.execute(select(batch_request).where(_r.id.in_(ids)))
    return {row.id: Request(*row) for row in rows}


def settle_request(connection: Connection, id_: str, outcome: Outcome) -> None:
    connection.execute(batch_request.update().where(_r.id == id_).values(outcome=outcome))


def held_by_batches(connection: Connection) -> set[str]:
    """Those whose present text an open batch asks about."""
    same_text = (conversation.c.id == _r.conversation_id) & (conversation.c.revision == _r.revision)
    query = select(_r.conversation_id).join(conversation, same_text).where(*_in_flight())
    return set(connection.scalars(query))


def too_long_at(connection: Connection, model: str) -> dict[str, int]:
    """By conversation, the smallest transcript that this model turned down for its length."""
    query = select(_r.conversation_id, func.min(_r.transcript_chars)).join(batch)
    turned_down = query.where(_r.outcome == "too_long", _b.model == model)
    return dict(connection.execute(turned_down.group_by(_r.conversation_id)).all())


def committed_today(store: Store) -> tuple[int, float]:
    """Calls and dollars against today's limits: those spent, and the most that is in flight."""
    midnight, _ = store.span_of(store.day_of(datetime.now(UTC)))
    query = select(func.count(), func.sum(_r.reserved_usd))
    with store.read() as connection:
        calls, usd = connection.execute(query.where(*_in_flight(_b.created_at >= midnight))).one()
    spent = spend_today(store)
    return spent.calls + calls, spent.usd + (usd or 0.0)


def _is_open() -> ColumnElement[bool]:
    in_time = or_(_b.expires_at.is_(None), _b.expires_at > datetime.now(UTC))
    return _b.closed_at.is_(None) & in_time


def _in_flight(*where: ColumnElement[bool]) -> list[ColumnElement[bool]]:
    return [_r.batch_id.in_(select(_b.id).where(_is_open(), *where)), _r.outcome.is_(None)]
