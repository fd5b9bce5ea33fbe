"""Draws a study's prompts, and follows its decision."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Date, cast, func, literal_column, select

from pipeline.model.comparison import Sides
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.warehouse.queries.contrasts import side_value
from pipeline.warehouse.queries.observations import observations
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.queries.users import Users
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import HAS_TEXT, conversation_facts

_c = conversation_facts.c


def drawn_conversations(
    warehouse: Warehouse, sides: Sides | None, filters: Filters, seed: int, limit: int
) -> pl.DataFrame:
    """`id` and `intent`: one of each intent, then another of each, and so on."""
    conditions = [_c.turns > 0, HAS_TEXT, *within(conversation_facts, filters)]
    if sides:
        value, joins = side_value(conversation_facts, _c.id, sides.by)
        conditions += [value.in_([sides.a, sides.b]), *joins]
    luck = _luck(_c.id, seed)
    # By the opening, which no model could affect.
    turn = func.row_number().over(partition_by=_c.opening_intent, order_by=luck)
    rows = select(_c.id, _c.opening_intent.label("intent"), luck.label("luck"), turn.label("turn"))
    r = rows.where(*conditions).subquery().c
    return warehouse.fetch(
        select(r.id, r.intent).where(r.turn <= limit).order_by(r.turn, r.luck).limit(limit)
    )


def drawn_tasks(
    warehouse: Warehouse, sides: Sides, filters: Filters, seed: int, limit: int
) -> pl.DataFrame:
    """`task_id`, `intent`, and a conversation of each side, `a` and `b`, drawn likewise."""
    value, joins = side_value(conversation_facts, _c.id, sides.by)
    # The id rides behind its 32 random characters, so that the least of these is a random pick.
    ticket = _luck(_c.id, seed).concat(_c.id)
    a, b = (func.min(ticket).filter(value == side) for side in (sides.a, sides.b))
    t = (
        select(_c.task_id, func.min(_c.opening_intent).label("intent"), a.label("a"), b.label("b"))
        .where(_c.task_id.is_not(None), HAS_TEXT, *joins, *within(conversation_facts, filters))
        .group_by(_c.task_id)
        .subquery()
    ).c
    luck = _luck(t.task_id, seed)
    ids = (func.substr(t[side], 33).label(side) for side in "ab")
    return warehouse.fetch(
        select(t.task_id, t.intent, *ids)
        .where(t.a.is_not(None), t.b.is_not(None))
        .order_by(func.row_number().over(partition_by=t.intent, order_by=luck), luck)
        .limit(limit)
    )


def opening_with(warehouse: Warehouse, openings: Collection[str], most_each: int) -> pl.DataFrame:
    """`id` and `opening` of the newest conversations that open with each of these."""
    place = func.row_number().over(partition_by=_c.opening, order_by=(_c.day.desc(), _c.id))
    rows = select(_c.id, _c.opening, place.label("place")).where(_c.opening.in_(openings))
    r = rows.subquery().c
    return warehouse.fetch(select(r.id, r.opening).where(r.place <= most_each))


def side_rate_sums(
    warehouse: Warehouse,
    series: Sequence[Series],
    by: str,
    side: str,
    days: tuple[date | None, date | None],
    *,
    weekly: bool = False,
) -> pl.DataFrame:
    """One side's sums by `series` and, if weekly, `period`. Each user is one cluster."""
    rows = observations(series, Filters(*days))
    value, joins = side_value(rows, rows.c.conversation_id, by)
    week = cast(func.date_trunc(literal_column("'week'"), rows.c.day), Date).label("period")
    keys = [rows.c.series, *[week] * weekly]
    totals = select(
        *keys,
        func.count().label("n"),
        func.sum(rows.c.score).label("u"),
        func.sum(rows.c.weight).label("v"),
    ).where(value == side, *joins)
    return Users.within(warehouse, Filters(*days)).sums(warehouse, totals, rows.c.user_key)


def _luck(text: ColumnElement[Any], seed: int) -> ColumnElement[str]:
    return func.md5(text.concat(f" {seed}"), type_=text.type)
