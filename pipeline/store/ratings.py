"""Writes and reads ratings, and the judge versions that they name."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, func, select

from pipeline.model.erasure import EXPIRED
from pipeline.model.rating import Rating, Source
from pipeline.store.conversations import find_expired
from pipeline.store.database import Store, batched, upsert
from pipeline.store.tables import HAS_FAILED, HAS_TEXT, WAS_UNMATCHED, conversation, judge, rating

_FIELDS = [field.name for field in fields(Rating)]
_RATINGS = select(*rating.c[*_FIELDS])


def save_ratings(store: Store, connection: Connection, ratings: Sequence[Rating]) -> None:
    expired = find_expired(connection, {r.conversation_id for r in ratings if r.reason or r.flaw})
    ratings = [_without_notes(r) if r.conversation_id in expired else r for r in ratings]
    stored = mark_conversations_dirty(store, connection, {r.conversation_id for r in ratings})
    rows = [
        {name: getattr(r, name) for name in _FIELDS}
        | {"was_unmatched": r.conversation_id not in stored}
        for r in ratings
    ]
    upsert(connection, rating, rows)


def _without_notes(one: Rating) -> Rating:
    """They would bring back words of a text that has expired."""
    return replace(one, reason=EXPIRED if one.status == "failed" else None, flaw=None)


def delete_ratings(store: Store, connection: Connection, ratings: Sequence[Rating]) -> None:
    """One that has been replaced since it was read stays."""
    for one in ratings:
        is_this = (c == getattr(one, c.name) for c in (*rating.primary_key, rating.c.rated_at))
        connection.execute(rating.delete().where(*is_this))
    mark_conversations_dirty(store, connection, {r.conversation_id for r in ratings})


def mark_conversations_dirty(
    store: Store, connection: Connection, ids: Collection[str]
) -> set[str]:
    """Returns those that are stored."""
    placed: dict[str, datetime] = {}
    for some in batched(ids):
        query = select(*conversation.c["id", "placed_at"]).where(conversation.c.id.in_(some))
        placed.update(connection.execute(query).all())
    store.mark_dirty(connection, placed.values())
    return set(placed)


def read_ratings(
    connection: Connection, ids: Collection[str], source: Source | None = None
) -> list[Rating]:
    query = _RATINGS if source is None else _RATINGS.where(rating.c.source == source)
    query = query.order_by(*rating.primary_key)
    return [
        Rating(**row)
        for some in batched(ids)
        for row in connection.execute(query.where(rating.c.conversation_id.in_(some))).mappings()
    ]


def read_peoples_labels(
    connection: Connection, start: datetime | None, end: datetime | None
) -> list[Rating]:
    """Those on the conversations that are placed in the span and have their text."""
    placed_at = conversation.c.placed_at
    query = _RATINGS.join(conversation, conversation.c.id == rating.c.conversation_id).where(
        rating.c.source == "human", HAS_TEXT
    )
    query = query.where(placed_at >= start) if start else query
    query = query.where(placed_at < end) if end else query
    return [Rating(**row) for row in connection.execute(query).mappings()]


def read_reasons(
    connection: Connection, ids: Collection[str], metric: str
) -> dict[tuple[str, str], tuple[str, str | None]]:
    """The judges' reason and kind of flaw, by conversation and judge version."""
    query = select(*rating.c["conversation_id", "judge_version", "reason", "flaw"]).where(
        rating.c.conversation_id.in_(ids), rating.c.metric == metric, rating.c.source == "judge"
    )
    rows = connection.execute(query)
    return {(id_, version): (why or flaw, flaw) for id_, version, why, flaw in rows if why or flaw}


def register_judge(connection: Connection, version: str, rater: str, prompt: Any = None) -> None:
    """Record a judge version on first use. One without a prompt is an imported one."""
    if not connection.scalar(select(judge.c.id).where(judge.c.version == version)):
        row = {"version": version, "rater": rater, "imported": prompt is None, "prompt": prompt}
        connection.execute(judge.insert(), row)


def llm_versions(connection: Connection) -> set[str | None]:
    return set(connection.scalars(select(judge.c.version).where(~judge.c.imported)))


def count_unmatched(connection: Connection) -> int:
    """Ratings that wait for their conversation."""
    arrived = select(conversation.c.id).where(conversation.c.id == rating.c.conversation_id)
    return connection.scalar(select(func.count()).where(WAS_UNMATCHED, ~arrived.exists())) or 0


def failure_reasons(connection: Connection, judge_version: str | None) -> dict[str, int]:
    """The commonest reasons why this judge failed, each with its number of conversations."""
    count = func.count(rating.c.conversation_id.distinct())
    query = select(rating.c.reason, count).where(
        HAS_FAILED, rating.c.judge_version == judge_version
    )
    rows = connection.execute(
        query.group_by(rating.c.reason).order_by(count.desc(), rating.c.reason).limit(10)
    )
    return dict(rows.all())
