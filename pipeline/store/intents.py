"""Writes and reads intent labels, intent models and the intents that these assign."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select

from pipeline.store.database import Store, upsert
from pipeline.store.ratings import mark_conversations_dirty
from pipeline.store.tables import conversation, intent_label, intent_model


def read_intent_labels(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(select(*intent_label.c)).all())


def save_intent_labels(store: Store, connection: Connection, labels: Mapping[str, str]) -> None:
    rows = [{"conversation_id": id_, "intent": intent} for id_, intent in labels.items()]
    upsert(connection, intent_label, rows)
    mark_conversations_dirty(store, connection, labels.keys())


def labelled_openings(connection: Connection, limit: int) -> list[tuple[str, str]]:
    query = select(conversation.c.opening, intent_label.c.intent).join(
        intent_label, intent_label.c.conversation_id == conversation.c.id
    )
    rows = connection.execute(query.order_by(conversation.c.sample_rank).limit(limit))
    return [(opening, intent) for opening, intent in rows]


def sample_of_openings(connection: Connection, limit: int) -> list[str]:
    query = select(conversation.c.opening).order_by(conversation.c.sample_rank).limit(limit)
    return list(connection.scalars(query))


def latest_intent_model(connection: Connection) -> Row[Any] | None:
    return connection.execute(select(intent_model).order_by(intent_model.c.id.desc())).first()


def save_intent_model(connection: Connection, lesson: str, classifier: bytes) -> None:
    row = {"lesson": lesson, "classifier": classifier, "learned_at": datetime.now(UTC)}
    connection.execute(intent_model.insert(), row)


def count_unassigned(connection: Connection, model_id: int) -> int:
    return (
        connection.scalar(select(func.count()).where(conversation.c.intent_model_id < model_id))
        or 0
    )


def read_unassigned(
    connection: Connection, model_id: int, limit: int
) -> Sequence[Row[str, str, datetime]]:
    c = conversation.c
    query = select(c.id, c.opening, c.placed_at).where(c.intent_model_id < model_id)
    return connection.execute(query.limit(limit)).all()


def save_assigned(connection: Connection, model_id: int, intents: Mapping[str, str]) -> None:
    update = conversation.update().where(conversation.c.id == bindparam("conversation_id"))
    rows = [
        {"conversation_id": id_, "opening_intent": intent, "intent_model_id": model_id}
        for id_, intent in intents.items()
    ]
    connection.execute(update, rows)
