"""Writes and reads intent labels, names and models, and the intents that these assign."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, func, select

from pipeline.store.database import Store, batched, upsert
from pipeline.store.ratings import mark_conversations_dirty
from pipeline.store.tables import conversation, intent_label, intent_model, intent_name, transcript

_c = conversation.c
_is_labelled = intent_label.c.conversation_id == _c.id


def read_intent_labels(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(select(*intent_label.c["conversation_id", "intent"])).all())


def save_intent_labels(
    store: Store,
    connection: Connection,
    labels: Mapping[str, str],
    *,
    are_corrections: bool = False,
) -> None:
    rows = [
        {"conversation_id": id_, "intent": intent, "is_correction": are_corrections}
        for id_, intent in labels.items()
    ]
    upsert(connection, intent_label, rows)
    mark_conversations_dirty(store, connection, labels.keys())


def arrived_labels(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    """The labels whose conversation is stored; of very many, the corrections and a sample."""
    query = select(intent_label).join(conversation, _is_labelled)
    order = intent_label.c.is_correction.desc(), _c.sample_rank
    return connection.execute(query.order_by(*order).limit(limit)).all()


def unlabelled_sample(connection: Connection, limit: int) -> list[str]:
    query = select(_c.id).where(~select(intent_label).where(_is_labelled).exists())
    return list(connection.scalars(query.order_by(_c.sample_rank).limit(limit)))


def read_texts(connection: Connection, ids: Collection[str]) -> list[Row[Any]]:
    """In the order of `ids`."""
    found = {
        row.id: row
        for some in batched(ids)
        for row in connection.execute(_texts().where(_c.id.in_(some)))
    }
    return [found[id_] for id_ in ids if id_ in found]


def read_unassigned(connection: Connection, model_id: int, limit: int) -> Sequence[Row[Any]]:
    return connection.execute(_texts().where(_c.intent_model_id < model_id).limit(limit)).all()


def count_unassigned(connection: Connection, model_id: int) -> int:
    return connection.scalar(select(func.count()).where(_c.intent_model_id < model_id)) or 0


def save_assigned(
    connection: Connection, model_id: int, intents: Mapping[str, tuple[str, str]]
) -> None:
    """Each conversation's intent as read from all of it, and from its opening."""
    rows = [
        {"key": id_, "read_intent": whole, "opening_intent": opening, "intent_model_id": model_id}
        for id_, (whole, opening) in intents.items()
    ]
    connection.execute(conversation.update().where(_c.id == bindparam("key")), rows)


def latest_intent_model(connection: Connection) -> Row[Any] | None:
    newest = select(intent_model).order_by(intent_model.c.id.desc()).limit(1)
    return connection.execute(newest).first()


def save_intent_model(connection: Connection, **columns: object) -> None:
    connection.execute(intent_model.insert(), {**columns, "learned_at": datetime.now(UTC)})


def mark_named(connection: Connection) -> None:
    connection.execute(intent_model.update().values(wants_names=False))


def read_intent_names(connection: Connection) -> dict[str, str]:
    """From an intent's own name to the one that it is shown under, where they differ."""
    return dict(connection.execute(select(*intent_name.c).order_by(intent_name.c.intent)).all())


def save_intent_names(connection: Connection, names: Mapping[str, str]) -> None:
    upsert(connection, intent_name, [{"intent": i, "shown_as": name} for i, name in names.items()])
    connection.execute(intent_name.delete().where(intent_name.c.intent == intent_name.c.shown_as))


def _texts() -> Select[Any]:
    columns = _c["id", "placed_at", "opening", "read_intent"]
    return select(*columns, transcript.c.messages).join(transcript)
