"""Sums by intent, and the openings in which new topics are sought."""

import polars as pl
from sqlalchemy import func, select

from pipeline.model.filters import Filters
from pipeline.warehouse.queries.observations import ratio_sums
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import HAS_TEXT, conversation_facts

_c = conversation_facts.c


def flagged_sums(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """By `intent`: `n`, and the sums behind the share that is not flagged."""
    users = (
        select(_c.intent, func.count().filter(~_c.flagged).label("u"), func.count().label("v"))
        .where(*within(conversation_facts, filters))
        .group_by(_c.intent, _c.user_key)
        .subquery()
    ).c
    sums = func.sum(users.v).label("n"), *ratio_sums(users.u, users.v)
    return warehouse.fetch(select(users.intent, *sums).group_by(users.intent))


def share_sums(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """By `intent`, the sums behind its share of traffic. `n`, `v` and `vv` are of all traffic."""
    all_of_the_user = func.sum(func.count()).over(partition_by=_c.user_key)
    users = (
        select(_c.intent, func.count().label("u"), all_of_the_user.label("v"))
        .where(*within(conversation_facts, filters))
        .group_by(_c.intent, _c.user_key)
        .subquery()
    ).c
    sums = warehouse.fetch(
        select(users.intent, *ratio_sums(users.u, users.v)).group_by(users.intent)
    )
    return sums.with_columns(n=pl.sum("u"), v=pl.sum("u"), vv=pl.sum("uv"))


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


def mentions(warehouse: Warehouse, filters: Filters, phrase: str) -> pl.DataFrame:
    """The `id` and `intent` of the conversations whose opening has the phrase."""
    has_it = func.strpos(func.lower(_c.opening), phrase) > 0
    return warehouse.fetch(
        select(_c.id, _c.intent).where(has_it, HAS_TEXT, *within(conversation_facts, filters))
    )
