"""The full-text index of the masked transcripts.

It is derived, so it is no part of the schema and is not copied between databases: it appears when
first needed, and catches up by itself.
"""

from collections.abc import Collection, Mapping, Sequence

import polars as pl
from sqlalchemy import Connection, column, exists, func, inspect, select, table

from pipeline.model.conversation import Message
from pipeline.model.progress import Progress, no_progress
from pipeline.model.search import Query, document
from pipeline.store.database import Store, batched
from pipeline.store.engines.search import ENTRIES, Fts5, Index, TextSearch
from pipeline.store.tables import transcript

_entry = table(ENTRIES, column("conversation_id"))
_id = transcript.c.conversation_id
_is_indexed = exists().where(_entry.c.conversation_id == _id)
_texts = select(_id, transcript.c.messages)


def index(connection: Connection, transcripts: Mapping[str, Sequence[Message]]) -> None:
    """Call it once they are stored."""
    if not transcripts:
        return
    if not _is_there(connection):
        for statement in _engine(connection).definition:
            connection.exec_driver_sql(statement)
    _engine(connection).add(connection, {i: document(i, m) for i, m in transcripts.items()})


def unindex(connection: Connection, ids: Collection[str]) -> None:
    """Call it before transcripts are replaced or deleted, in the same transaction."""
    for some in batched(ids if ids and _is_there(connection) else ()):
        rows = connection.execute(_texts.where(_id.in_(some), _is_indexed))
        if documents := {id_: document(id_, messages) for id_, messages in rows}:
            _engine(connection).remove(connection, documents)
            connection.execute(_entry.delete().where(_entry.c.conversation_id.in_(some)))


def erase_unindexed(store: Store) -> bool:
    """Call it before the store erases what was replaced. False if a reader keeps old words."""
    with store.read() as connection:
        is_there = _is_there(connection)
    return not is_there or _engine(connection).erase_removed(store)


def catch_up(store: Store, progress: Progress = no_progress) -> None:
    """Index what came by another way than an import, such as a move to another database."""
    with store.read() as connection:
        is_there = _is_there(connection)
        stored, indexed = (select(func.count()).select_from(one) for one in (transcript, _entry))
        if is_there and connection.scalar(stored) == connection.scalar(indexed):
            return
        missing = connection.scalars(select(_id).where(*[~_is_indexed] * is_there)).all()
    done = 0
    for some in batched(missing):
        progress("Indexing for search", done, len(missing))
        with store.write() as connection:  # someone else may be catching up too
            query = _texts.where(_id.in_(some), *[~_is_indexed] * _is_there(connection))
            index(connection, dict(connection.execute(query).all()))
        done += len(some)


def find(store: Store, query: Query) -> pl.Series:
    """The ids of the conversations that match, in no order."""
    with store.read() as connection:
        can_match = query.terms and _is_there(connection)
        found = _engine(connection).find(connection, query.terms) if can_match else None
    ids: pl.Series = pl.Series([found or "[]"]).str.json_decode(pl.List(pl.String))[0]
    return ids


def read_transcripts(store: Store, ids: Collection[str]) -> dict[str, list[Message]]:
    with store.read() as connection:
        return dict(connection.execute(_texts.where(_id.in_(ids))).all())


def _is_there(connection: Connection) -> bool:
    return inspect(connection).has_table(ENTRIES)


def _engine(connection: Connection) -> Index:
    return Fts5() if connection.dialect.name == "sqlite" else TextSearch()
