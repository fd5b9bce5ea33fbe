"""Writes and reads intent labels, names and models, and the intents that these assign."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, func, select

from pipeline.model.intent import OTHER
from pipeline.store.database import Store, batched, upsert
from pipeline.store.ratings import mark_conversations_dirty
from pipeline.store.tables import (
    HAS_TEXT,
    conversation,
    intent_label,
    intent_model,
    intent_name,
    transcript,
)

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
    query = select(_c.id).where(HAS_TEXT, ~select(intent_label).where(_is_labelled).exists())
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
    store: Store,
    connection: Connection,
    model_id: int,
    rows: Sequence[Row[Any]],
    intents: Iterable[tuple[str, str]],
) -> None:
    """As read from all of each, and from its opening. One that has changed since is left."""
    changes = [
        {"key": row.id, "read": row.revision, "read_intent": whole, "opening_intent": opening}
        for row, (whole, opening) in zip(rows, intents, strict=True)
    ]
    is_as_read = _c.id == bindparam("key"), _c.revision == bindparam("read")
    update = conversation.update().where(*is_as_read, _c.intent_model_id < model_id)
    connection.execute(update.values(intent_model_id=model_id), changes)
    store.mark_dirty(connection, (row.placed_at for row in rows))


def latest_intent_model(connection: Connection) -> Row[Any] | None:
    newest = select(intent_model).order_by(intent_model.c.id.desc()).limit(1)
    return connection.execute(newest).first()


def save_intent_model(connection: Connection, *, is_new_version: bool, **columns: object) -> int:
    """Return its id. Only a new version assigns the whole history again."""
    id_ = max((connection.scalar(select(func.max(intent_model.c.id))) or 0) + is_new_version, 1)
    connection.execute(intent_model.delete())
    row = {"id": id_, **columns, "learned_at": datetime.now(UTC)}
    connection.execute(intent_model.insert(), row)
    return id_


def empty_intent_model(connection: Connection) -> None:
    connection.execute(intent_model.update().values(classifier=b"", opening_classifier=b""))


def carry_lesson(connection: Connection, old: str, new: str) -> None:
    connection.execute(intent_model.update().filter_by(lesson=old).values(lesson=new))


def intents_in_use(connection: Connection) -> set[str]:
    return set(connection.scalars(select(_c.read_intent).where(_c.read_intent != OTHER).distinct()))


def openings_of(
    connection: Connection, intent: str, but: Collection[str], limit: int
) -> Sequence[str]:
    query = select(_c.opening).where(_c.read_intent == intent, HAS_TEXT, _c.id.not_in(but))
    return connection.scalars(query.limit(limit)).all()


def replace_intent(connection: Connection, old: str, new: str) -> None:
    """Unlike a rename, it keeps no trace of the old name, nor of what that was shown as."""
    for column in (_c.read_intent, _c.opening_intent, intent_label.c.intent):
        connection.execute(column.table.update().where(column == old).values({column: new}))
    connection.execute(intent_name.delete().where(intent_name.c.intent == old))
    connection.execute(intent_name.update().filter_by(shown_as=old).values(shown_as=new))


def mark_named(connection: Connection) -> None:
    connection.execute(intent_model.update().values(wants_names=False))


def read_intent_names(connection: Connection) -> dict[str, str]:
    """From an intent's own name to the one that it is shown under, where they differ."""
    return dict(connection.execute(select(*intent_name.c).order_by(intent_name.c.intent)).all())


def save_intent_names(connection: Connection, names: Mapping[str, str]) -> None:
    upsert(connection, intent_name, [{"intent": i, "shown_as": name} for i, name in names.items()])
    connection.execute(intent_name.delete().where(intent_name.c.intent == intent_name.c.shown_as))


def _texts() -> Select[Any]:
    columns = _c["id", "revision", "placed_at", "opening", "read_intent"]
    return select(*columns, transcript.c.messages).join(transcript)
