"""Sums by intent, and the openings in which new topics are sought."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, func, select

from pipeline.model.filters import Filters
from pipeline.warehouse.queries.observations import ratio_sums
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.queries.users import Users
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import HAS_TEXT, conversation_facts

_c = conversation_facts.c


def flagged_sums(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """By `intent`: `n`, and the sums behind the share that is not flagged."""
    users = Users.within(warehouse, filters)
    each = _of_each(users, filters, func.count().filter(~_c.flagged), func.count())
    sums = func.sum(each.v).label("n"), *ratio_sums(each.u, each.v)
    return users.ungrouped(warehouse.fetch(select(each.intent, *sums).group_by(each.intent)))


def share_sums(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """By `intent`, the sums behind its share of traffic. `n`, `v` and `vv` are of all traffic."""
    users = Users.within(warehouse, filters)
    all_of_the_user = func.sum(func.count()).over(partition_by=users.key(_c.user_key))
    each = _of_each(users, filters, func.count(), all_of_the_user)
    sums = warehouse.fetch(select(each.intent, *ratio_sums(each.u, each.v)).group_by(each.intent))
    return users.ungrouped(sums.with_columns(n=pl.sum("u"), v=pl.sum("u"), vv=pl.sum("uv")))


def _of_each(users: Users, filters: Filters, u: ColumnElement[Any], v: ColumnElement[Any]) -> Any:
    query = select(_c.intent, u.label("u"), v.label("v")).where(
        *within(conversation_facts, filters)
    )
    return query.group_by(_c.intent, users.key(_c.user_key)).subquery().c


def sample_of_openings(warehouse: Warehouse, filters: Filters, limit: int) -> list[str]:
    """Evenly from each day, and one for each user, so that nobody makes a topic alone."""
    first = (
        select(_c.user_key, _c.opening, _c.sample_order, _c.day)
        .where(HAS_TEXT, *within(conversation_facts, filters))
        .order_by(_c.sample_order, _c.day)
        .limit(limit)
    )
    rows = warehouse.fetch(first).unique("user_key", keep="first", maintain_order=True)
    return rows["opening"].to_list()


def mention_counts(warehouse: Warehouse, filters: Filters, phrases: Sequence[str]) -> pl.DataFrame:
    """By `intent`, the openings that have each phrase, in a column named for its position."""
    openings = _openings(filters)
    counts = (func.count().filter(_has(openings, p)).label(str(i)) for i, p in enumerate(phrases))
    return warehouse.fetch(select(openings.intent, *counts).group_by(openings.intent))


def mentions(warehouse: Warehouse, filters: Filters, phrase: str) -> list[str]:
    """The ids of the conversations whose opening has the phrase."""
    openings = _openings(filters)
    query = select(openings.id).where(_has(openings, phrase)).order_by(openings.id)
    return warehouse.fetch(query)["id"].to_list()


def _openings(filters: Filters) -> Any:
    query = select(_c.id, _c.intent, func.lower(_c.opening).label("words"))
    return query.where(HAS_TEXT, *within(conversation_facts, filters)).subquery().c


def _has(openings: Any, phrase: str) -> ColumnElement[bool]:
    return func.strpos(openings.words, phrase) > 0
