"""Which conversations each learned model has read, and so may hold words of."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Column, Connection, Table, Text, func, select

from pipeline.store.database import batched
from pipeline.store.tables import conversation, metadata

Model = Literal["intents", "local"]

model_source = Table(
    "model_source",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    comment="One row per learned model in use and conversation that it was taught on.",
)


def record_sources(connection: Connection, model: Model, ids: Collection[str]) -> bool:
    """False if one was erased while the model learned. That model must not be saved."""
    stored = (select(func.count()).where(conversation.c.id.in_(some)) for some in batched(ids))
    if sum(connection.scalar(query) or 0 for query in stored) < len(ids):
        return False
    connection.execute(model_source.delete().where(model_source.c.model == model))
    if rows := [{"conversation_id": id_, "model": model} for id_ in ids]:
        connection.execute(model_source.insert(), rows)
    return True


def models_taught_on(connection: Connection, ids: Collection[str]) -> set[str]:
    query = select(model_source.c.model).where(model_source.c.conversation_id.in_(ids))
    return set(connection.scalars(query))
