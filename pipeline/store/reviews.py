"""What was done in the review queues, and what the random one holds next."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Integer,
    Select,
    Table,
    Text,
    case,
    func,
    select,
)

from pipeline.model.rating import BLIND
from pipeline.model.review import MOST_SKIPS, SECOND_OPINION_EVERY, Queue
from pipeline.store.tables import HAS_TEXT, UtcTime, conversation, metadata, rating

review = Table(
    "review",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("queue", Text, nullable=False),
    Column("rater", Text, nullable=False),
    Column("metric", Text),  # null for a skip
    Column("wants_second", Boolean, nullable=False),
    Column("reviewed_at", UtcTime, nullable=False),
    comment="One row per answer or skip in the random or the priority queue.",
)

_c, _r, _v = conversation.c, rating.c, review.c
_conversations = func.count(_v.conversation_id.distinct())


def log_review(
    connection: Connection, id_: str, queue: Queue, rater: str, metric: str | None
) -> int:
    """Return the row's id. Who gets a second reviewer goes by count, never by the answer."""
    answered = select(_conversations).where(_v.queue == queue, _v.metric.is_not(None))
    is_first = metric and not connection.scalar(answered.where(_v.conversation_id == id_))
    wants_second = is_first and (connection.scalar(answered) or 0) % SECOND_OPINION_EVERY == 0
    row = review.insert().values(
        conversation_id=id_,
        queue=queue,
        rater=rater,
        metric=metric,
        wants_second=bool(wants_second),
        reviewed_at=datetime.now(UTC),
    )
    return int(connection.execute(row.returning(_v.id)).scalar_one())


def delete_review(connection: Connection, row_id: int) -> None:
    connection.execute(review.delete().where(_v.id == row_id))


def is_skipped(connection: Connection, id_: str, queue: Queue, rater: str) -> bool:
    return bool(connection.scalar(select(_skipped(id_, queue, rater))))


def next_draws(connection: Connection, rater: str, metrics: Sequence[str], limit: int) -> list[str]:
    """The first by a hash of the id that lack a random label.

    The sample is thus all conversations below some rank. Those that arrive later below that rank
    come first, so that every day ends up with the same share.
    """
    query = _undrawn(metrics).where(~_skipped(_c.id, "random", rater))
    return list(connection.scalars(query.order_by(_c.review_rank).limit(limit)))


def second_opinions(
    connection: Connection, queue: Queue, rater: str, metrics: Sequence[str], limit: int
) -> list[str]:
    first = review.alias().c
    by_one_other = (
        select(_r.metric)
        .where(*_labels_of(first.conversation_id, metrics), _r.selection.in_(BLIND))
        .group_by(_r.metric)
        .having(func.count() == 1, func.max(_r.rater) != rater)
    )
    query = select(first.conversation_id).where(
        first.wants_second,
        select(_c.id).where(_c.id == first.conversation_id, HAS_TEXT).exists(),
        first.queue == queue,
        first.rater != rater,
        by_one_other.exists(),
        ~_skipped(first.conversation_id, queue, rater),
    )
    return list(connection.scalars(query.order_by(first.id).limit(limit)))


def count_reviews(connection: Connection, queue: Queue, rater: str) -> dict[str, int]:
    """Conversations: `offered`, `skipped` by anyone, `labelled`, and labelled by this rater."""
    is_answer = _v.metric.is_not(None)
    query = select(
        _conversations.label("offered"),
        _conversations.filter(~is_answer).label("skipped"),
        _conversations.filter(is_answer).label("labelled"),
        _conversations.filter(is_answer, _v.rater == rater).label("own"),
    )
    return connection.execute(query.where(_v.queue == queue)).one()._asdict()


def count_behind(connection: Connection, metric: str, limit: int) -> int:
    """Conversations that belong in the sample but came after their turn, and are still to do."""
    reached = connection.scalar(
        select(func.max(_c.review_rank))
        .join(review, _v.conversation_id == _c.id)
        .where(_v.queue == "random", _v.metric == metric)
    )
    offered = select(_v.id).where(_v.conversation_id == _c.id, _v.queue == "random")
    behind = _undrawn([metric]).where(_c.review_rank < (reached or 0), ~offered.exists())
    return connection.scalar(select(func.count()).select_from(behind.limit(limit).subquery())) or 0


def _undrawn(metrics: Sequence[str]) -> Select[Any]:
    drawn = select(func.count(_r.metric.distinct())).where(
        *_labels_of(_c.id, metrics), _r.selection == "random"
    )
    return select(_c.id).where(HAS_TEXT, drawn.scalar_subquery() < len(metrics))


def _labels_of(id_: ColumnElement[str], metrics: Sequence[str]) -> list[ColumnElement[bool]]:
    return [_r.conversation_id == id_, _r.metric.in_(metrics), _r.source == "human"]


def _skipped(id_: ColumnElement[str] | str, queue: Queue, rater: str) -> ColumnElement[bool]:
    """By this rater, or by enough others."""
    skips = select(func.coalesce(func.sum(case((_v.rater == rater, MOST_SKIPS), else_=1)), 0))
    skips = skips.where(_v.conversation_id == id_, _v.queue == queue, _v.metric.is_(None))
    return skips.scalar_subquery() >= MOST_SKIPS
