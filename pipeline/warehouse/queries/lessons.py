"""The ratings that teach: the local judge learns from them, and exemplars are picked from them."""

from collections.abc import Collection

import polars as pl
from sqlalchemy import Date, and_, cast, func, or_, select, union

from pipeline.warehouse.queries.scope import has_text
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import rating_facts

MOST_FROM_PEOPLE = 5_000  # conversations
MOST_FROM_JUDGE = 3_000
CANDIDATES_PER_VALUE = 100

_r = rating_facts.c
_by_people = _r.source.in_(["human", "survey"])
_stands = and_(
    ~_r.on_earlier_text,
    _r.status.in_(["scored", "not_applicable"]),
    or_(_r.is_primary, and_(_by_people, _r.weight > 0)),
)
_teaches = and_(_stands, or_(_by_people, _r.source == "judge"))


def count_lessons(warehouse: Warehouse) -> pl.DataFrame:
    """`ratings` by `metric` and `by_people`."""
    rows = select(_r.metric, _by_people.label("by_people")).where(_teaches).subquery()
    return warehouse.fetch(select(*rows.c, func.count().label("ratings")).group_by(*rows.c))


def lessons(warehouse: Warehouse) -> pl.DataFrame:
    """All that is known of the newest conversations that people rated, and that the judge did."""
    newest = [
        select(_r.conversation_id)
        .where(_teaches, side)
        .group_by(_r.conversation_id)
        .order_by(func.max(_r.day).desc(), func.max(_r.user_key), _r.conversation_id)
        .limit(most)
        for side, most in ((_by_people, MOST_FROM_PEOPLE), (~_by_people, MOST_FROM_JUDGE))
    ]
    return warehouse.fetch(
        select(
            *_r["conversation_id", "user_key", "metric", "value", "score"],
            _by_people.label("by_people"),
            _r.weight,
        ).where(_teaches, _r.conversation_id.in_(union(*newest)))
    ).with_columns(weight=pl.when("by_people").then("weight").otherwise(1.0))


def exemplar_candidates(
    warehouse: Warehouse, metrics: Collection[str], among: Collection[str] | None = None
) -> pl.DataFrame:
    """People's newest undisputed ratings of each value, newest first."""
    cell = _r.conversation_id, _r.metric
    answer = func.coalesce(_r.value, _r.status)
    rated = (
        select(
            *_r["conversation_id", "metric", "source", "rater", "selection", "day", "rated_at"],
            answer.label("value"),
            (
                func.min(answer).over(partition_by=cell) == func.max(answer).over(partition_by=cell)
            ).label("is_undisputed"),
        )
        .where(_stands, _by_people, _r.metric.in_(list(metrics)))
        .where(
            has_text(_r.conversation_id) if among is None else _r.conversation_id.in_(list(among))
        )
        .subquery()
    )
    # By day: within one import, the ratings' times show only the order of their ids.
    rated_on = func.coalesce(cast(rated.c.rated_at, Date), rated.c.day)
    recency = rated_on.desc(), rated.c.day.desc(), rated.c.conversation_id, rated.c.rater
    ranked = (
        select(
            *rated.c,
            func.row_number()
            .over(partition_by=rated.c["metric", "value"], order_by=recency)
            .label("place"),
            func.row_number().over(order_by=recency).label("age"),
        )
        .where(rated.c.is_undisputed)
        .subquery()
    )
    newest = select(*ranked.c["conversation_id", "metric", "value", "source", "rater", "selection"])
    return warehouse.fetch(
        newest.where(ranked.c.place <= CANDIDATES_PER_VALUE).order_by(ranked.c.age)
    ).unique(["conversation_id", "metric"], keep="first", maintain_order=True)
