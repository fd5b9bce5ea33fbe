"""One day's rows as they are, for exports."""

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
