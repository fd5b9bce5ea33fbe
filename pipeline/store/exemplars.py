"""The exemplars in use. They point to their text and notes, so no copy can outlive those."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, Integer, Table, Text, and_, func, select

from pipeline.model.exemplar import Exemplar
from pipeline.store.database import Store
from pipeline.store.ratings import mark_conversations_dirty
from pipeline.store.tables import UtcTime, judge, judge_exemplar, metadata, rating, transcript

exemplar = Table(
    "exemplar",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("value", Text, nullable=False),
    # These three name the rating whose note goes with it.
    Column("source", Text, nullable=False),
    Column("rater", Text, nullable=False),
    Column("selection", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("picked_at", UtcTime, nullable=False),
    comment="One row per conversation and metric that the judge is now shown as an example.",
)

exemplar_removed = Table(
    "exemplar_removed",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    comment="One row per conversation that the user does not want as an exemplar.",
)

_RATING_KEY = ("conversation_id", "metric", "source", "rater", "selection")


def read_exemplars(connection: Connection) -> list[Exemplar]:
    query = (
        select(
            *exemplar.c["conversation_id", "metric", "value"],
            func.coalesce(rating.c.reason, "").label("note"),
            transcript.c.messages,
        )
        .select_from(exemplar)
        .join(transcript, transcript.c.conversation_id == exemplar.c.conversation_id)
        .outerjoin(rating, and_(*(rating.c[name] == exemplar.c[name] for name in _RATING_KEY)))
        .order_by(exemplar.c.position)
    )
    return [Exemplar(**row) for row in connection.execute(query).mappings()]


def last_picked(connection: Connection) -> datetime | None:
    picked_at: datetime | None = connection.scalar(select(func.max(exemplar.c.picked_at)))
    return picked_at


def replace_exemplars(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    connection.execute(exemplar.delete())
    if rows:
        connection.execute(exemplar.insert(), rows)


def drop_exemplars(connection: Connection, dropped: Collection[Exemplar]) -> None:
    for one in dropped:
        is_this = exemplar.c.conversation_id == one.conversation_id, exemplar.c.metric == one.metric
        connection.execute(exemplar.delete().where(*is_this))


def read_removed(connection: Connection) -> set[str]:
    return set(connection.scalars(select(exemplar_removed.c.conversation_id)))


def set_removed(connection: Connection, id_: str, is_removed: bool) -> None:
    connection.execute(exemplar_removed.delete().where(exemplar_removed.c.conversation_id == id_))
    if is_removed:
        connection.execute(exemplar_removed.insert(), {"conversation_id": id_})


def record_shown(
    store: Store, connection: Connection, version: str, base_version: str, ids: Collection[str]
) -> None:
    """From now on, these conversations say nothing about this judge's agreement with people."""
    connection.execute(
        judge.update().where(judge.c.version == version).values(base_version=base_version)
    )
    known = select(judge_exemplar.c.conversation_id).filter_by(base_version=base_version)
    if new := sorted(set(ids) - set(connection.scalars(known))):
        rows = [{"base_version": base_version, "conversation_id": id_} for id_ in new]
        connection.execute(judge_exemplar.insert(), rows)
        mark_conversations_dirty(store, connection, new)
