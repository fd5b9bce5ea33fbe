"""Rows as they are, for exports and for one conversation."""

from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import Select, literal_column, select

from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts

_c, _r = conversation_facts.c, rating_facts.c


def facts_on(warehouse: Warehouse, day: date) -> pl.DataFrame:
    # A star, since the metrics' columns differ from project to project.
    query: Select[Any] = (
        select(literal_column("*")).select_from(conversation_facts).where(_c.day == day)
    )
    return warehouse.fetch(query.order_by(_c.started_at, _c.id))


def judge_cells_on(warehouse: Warehouse, day: date) -> pl.DataFrame:
    return warehouse.fetch(
        select(*_r["conversation_id", "metric", "judge_version", "status", "weight"]).where(
            _r.day == day, _r.source == "judge", _r.is_primary
        )
    )


def local_scores(warehouse: Warehouse, id_: str, day: date) -> pl.DataFrame:
    """The local judge's `metric` and `score` for one conversation."""
    return warehouse.fetch(
        select(_r.metric, _r.score).where(
            _r.conversation_id == id_, _r.day == day, _r.source == "local", _r.score.is_not(None)
        )
    )
