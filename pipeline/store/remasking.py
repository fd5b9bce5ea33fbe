"""Replaces stored text in place, and erases what it replaced."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select, union

from pipeline.model.measures import Measures
from pipeline.model.prepared import Masked
from pipeline.store.database import Store
from pipeline.store.local_judge import clear_local_scores, local_model
from pipeline.store.search import index, unindex
from pipeline.store.snapshot import mark_all_dirty
from pipeline.store.tables import (
    HAS_TEXT,
    conversation,
    intent_label,
    intent_model,
    intent_name,
    rating,
    transcript,
    waiting_facts,
)

# A note may have come before its conversation, and so may a conversation's tags.
_ID_COLUMNS = (conversation.c.id, waiting_facts.c.conversation_id, rating.c.conversation_id)


def count_ids(connection: Connection) -> int:
    ids = union(*map(select, _ID_COLUMNS)).subquery()
    return connection.scalar(select(func.count()).select_from(ids)) or 0


def batches_of_ids(store: Store, size: int) -> Iterator[list[str]]:
    """Every id under which text may be stored. No read stays open between batches."""
    last = ""
    while True:
        with store.read() as connection:
            queries = (
                select(id_).where(id_ > last).distinct().order_by(id_).limit(size)
                for id_ in _ID_COLUMNS
            )
            ids = sorted({id_ for query in queries for id_ in connection.scalars(query)})[:size]
        if not ids:
            return
        yield ids
        last = ids[-1]


def read_notes(connection: Connection, ids: Sequence[str]) -> dict[str, list[Row[Any]]]:
    """Each conversation's notes and judge reasons, with the keys of their ratings."""
    query: Select[Any] = select(*rating.primary_key, rating.c.reason).where(
        rating.c.conversation_id.in_(ids), rating.c.reason.is_not(None)
    )
    notes: dict[str, list[Row[Any]]] = {}
    for row in connection.execute(query):
        notes.setdefault(row.conversation_id, []).append(row)
    return notes


def replace_note(connection: Connection, note: Row[Any], text: str) -> None:
    # Matching the old text too leaves alone a note that a reviewer has rewritten meanwhile.
    is_this = [rating.c[name] == value for name, value in note._asdict().items()]
    connection.execute(rating.update().where(*is_this).values(reason=text, flaw=None))


def replace_waiting_facts(connection: Connection, masked: Masked) -> None:
    is_this = waiting_facts.c.conversation_id == masked.conversation.id
    values = {"facts": masked.conversation, "placeholders": masked.placeholders}
    connection.execute(waiting_facts.update().where(is_this).values(values))


def replace_conversation(connection: Connection, masked: Masked, measures: Measures) -> None:
    """The revision and the hashes of the raw text stay: nobody said anything new."""
    text = masked.conversation
    unindex(connection, [text.id])
    connection.execute(
        conversation.update()
        .where(conversation.c.id == text.id)
        .values(tags=text.tags, **asdict(measures))
    )
    connection.execute(
        transcript.update()
        .where(transcript.c.conversation_id == text.id)
        .values(messages=text.messages, placeholders=masked.placeholders)
    )
    index(connection, {text.id: text.messages})
    # The judge's few words for a flaw are not worth masking again: its reasons stand in for them.
    connection.execute(rating.update().where(rating.c.conversation_id == text.id).values(flaw=None))


def drop_learned_models(store: Store, connection: Connection) -> None:
    """They hold words of the old text, as do the names of the intents that they discovered."""
    if connection.execute(intent_model.delete()).rowcount:
        unassigned = {"read_intent": None, "opening_intent": None, "intent_model_id": 0}
        connection.execute(conversation.update().where(HAS_TEXT).values(unassigned))
        mark_all_dirty(store, connection)
    drop_local_model(store, connection)


def drop_local_model(store: Store, connection: Connection) -> None:
    if connection.execute(local_model.delete()).rowcount:
        clear_local_scores(store, connection)
        mark_all_dirty(store, connection)


def mask_intent_names(store: Store, connection: Connection, mask: Callable[[str], str]) -> None:
    """A discovered topic is named after its words, and corrections, renames and the
    conversations whose text has expired keep that name."""
    assigned = conversation.c["read_intent", "opening_intent"]
    for column in (*assigned, intent_label.c.intent, *intent_name.c["shown_as", "intent"]):
        for name in connection.scalars(select(column).where(column.is_not(None)).distinct()).all():
            if (masked := mask(name)) != name:
                change = column.table.update().values({column: masked})
                statement = column.table.delete() if column.primary_key else change
                connection.execute(statement.where(column == name))
                mark_all_dirty(store, connection)
