"""Reads whole days out of the store as frames, for publishing and export."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, Select, Text, case, cast, func, select

from pipeline.store.conversations import placed_in
from pipeline.store.database import Store, batched
from pipeline.store.intents import read_intent_names
from pipeline.store.tables import (
    UtcTime,
    conversation,
    dirty_day,
    intent_label,
    judge,
    judge_exemplar,
    rating,
)

CONVERSATIONS_PER_SNAPSHOT = 50_000
_ROWS_PER_FETCH = 20_000

_TYPES: dict[type, Any] = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}
_UNPUBLISHED = {
    "placed_at",
    "tags",
    "outcomes",
    "evidence",
    "review_rank",
    "intent_model_id",
    "local_scores",
    "local_model_id",
}

_later, _next = conversation.alias(), conversation.alias()
_NEXT_OF_THE_USER = (
    select(_later.c.id)
    .where(_later.c.user_id == conversation.c.user_id)
    .where(_later.c.started_at > conversation.c.started_at)
    .order_by(_later.c.started_at)
    .limit(1)
    .correlate(conversation)
    .scalar_subquery()
)
_CONVERSATIONS = (
    select(
        *(column for column in conversation.c if column.name not in _UNPUBLISHED),
        intent_label.c.intent,
        cast(conversation.c.local_scores, Text).label("local_scores"),
        _next.c.started_at.label("next_started_at"),
        _next.c.read_intent.label("next_intent"),
    )
    .select_from(conversation)
    .outerjoin(intent_label, intent_label.c.conversation_id == conversation.c.id)
    .outerjoin(_next, _next.c.id == _NEXT_OF_THE_USER)
)

_RATINGS = (
    select(
        *rating.c["conversation_id", "metric", "source", "rater", "judge_version", "revision"],
        *rating.c["status", "value", "selection", "failed_runs", "confidence"],
        # Reading a time is slow, and only people's are needed.
        case((rating.c.source != "judge", rating.c.rated_at)).label("rated_at"),
        func.coalesce(judge.c.base_version, rating.c.judge_version).label("base_version"),
        judge_exemplar.c.conversation_id.is_not(None).label("is_exemplar"),
        judge.c.id.label("judge_order"),
        judge.c.imported.label("is_imported"),
    )
    .select_from(conversation)
    .join(rating, rating.c.conversation_id == conversation.c.id)
    .outerjoin(judge, judge.c.version == rating.c.judge_version)
    .outerjoin(
        judge_exemplar,
        (judge_exemplar.c.base_version == judge.c.base_version)
        & (judge_exemplar.c.conversation_id == rating.c.conversation_id),
    )
)

_TAGS = {"conversation_id": pl.String, "day": pl.Date, "name": pl.String, "value": pl.String}
_OUTCOMES = {"conversation_id": pl.String, "metric": pl.String, "score": pl.Float64}


@dataclass(frozen=True)
class Snapshot:
    conversations: pl.DataFrame
    ratings: pl.DataFrame
    tags: pl.DataFrame
    outcomes: pl.DataFrame


def read_dirty_days(connection: Connection) -> dict[int, date]:
    return dict(connection.execute(select(*dirty_day.c)).all())


def clear_dirty_days(store: Store, ids: Sequence[int]) -> None:
    for some in batched(ids):
        with store.write() as connection:
            connection.execute(dirty_day.delete().where(dirty_day.c.id.in_(some)))


def read_all_days(store: Store, connection: Connection) -> set[date]:
    days: set[date] = set()
    query = select(conversation.c.placed_at).order_by(conversation.c.placed_at).limit(1)
    moment = connection.scalar(query)
    while moment:
        days.add(day := store.day_of(moment))
        moment = connection.scalar(query.where(conversation.c.placed_at >= store.span_of(day)[1]))
    return days


def mark_all_dirty(store: Store, connection: Connection) -> None:
    days = read_all_days(store, connection)
    store.mark_dirty(connection, (store.span_of(day)[0] for day in days))


def read_snapshots(
    store: Store, connection: Connection, days: Sequence[date]
) -> Iterator[Snapshot]:
    """Group the days so that memory stays flat. A day is never split: it is sampled as a whole."""
    sizes: dict[date, int] = {}
    for day in days:
        count = select(func.count()).where(*placed_in(*store.span_of(day)))
        sizes[day] = connection.scalar(count) or 0
        if sum(sizes.values()) >= CONVERSATIONS_PER_SNAPSHOT or day == days[-1]:
            yield _read_days(store, connection, sizes)
            sizes = {}


def read_whole_ratings(
    connection: Connection, span: tuple[datetime, datetime] | None
) -> pl.DataFrame:
    """The ratings of conversations placed in the span; with None, those with no conversation."""
    is_earlier = (rating.c.revision < func.coalesce(conversation.c.revision, 0)).label(
        "on_earlier_text"
    )
    query = select(rating, is_earlier).join(
        conversation, rating.c.conversation_id == conversation.c.id, isouter=span is None
    )
    return _frame(connection, query, [placed_in(*span) if span else [conversation.c.id.is_(None)]])


def _read_days(store: Store, connection: Connection, sizes: Mapping[date, int]) -> Snapshot:
    each_day = [placed_in(*store.span_of(day)) for day in sizes]
    tags: list[tuple[Any, ...]] = []
    outcomes: list[tuple[Any, ...]] = []
    extras = select(*conversation.c["id", "tags", "outcomes"])
    for day, on_day in zip(sizes, each_day, strict=True):
        for id_, its_tags, its_outcomes in connection.execute(extras.where(*on_day)):
            tags += [(id_, day, name, value) for name, value in its_tags.items()]
            outcomes += [(id_, name, float(value)) for name, value in its_outcomes.items()]
    intents = pl.col("intent", "read_intent", "opening_intent", "next_intent")
    days = pl.Series([day for day, size in sizes.items() for _ in range(size)], dtype=pl.Date)
    return Snapshot(
        _frame(connection, _CONVERSATIONS, each_day).with_columns(
            intents.replace(read_intent_names(connection)), day=days
        ),
        _frame(connection, _RATINGS, each_day),
        pl.DataFrame(tags, schema=_TAGS, orient="row"),
        pl.DataFrame(outcomes, schema=_OUTCOMES, orient="row"),
    )


def _frame(
    connection: Connection, query: Select[Any], parts: Iterable[Sequence[ColumnElement[bool]]]
) -> pl.DataFrame:
    """The rows that meet each set of conditions in turn."""
    schema = {
        column.name: pl.Datetime("us", "UTC")
        if isinstance(column.type, UtcTime)
        else _TYPES[column.type.python_type]
        for column in query.selected_columns
    }
    frames = [
        pl.DataFrame(list(zip(*rows, strict=True)), schema=schema, orient="col")
        for conditions in parts
        for rows in connection.execute(query.where(*conditions)).partitions(_ROWS_PER_FETCH)
    ]
    return pl.concat([pl.DataFrame(schema=schema), *frames], rechunk=True)
