"""What the local judge said."""

from datetime import date

import polars as pl
from sqlalchemy import func, select

from pipeline.model.filters import Filters
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import rating_facts

_r = rating_facts.c
_is_local = _r.source == "local"


def local_counts(warehouse: Warehouse, filters: Filters) -> dict[str, int]:
    """The conversations that it scored, by metric."""
    query = select(_r.metric, func.count()).where(_is_local, *within(rating_facts, filters))
    return dict(warehouse.fetch(query.group_by(_r.metric)).iter_rows())


def local_scores_on(warehouse: Warehouse, day: date) -> pl.DataFrame:
    columns = _r["conversation_id", "metric", "rater", "status", "value", "score"]
    return warehouse.fetch(select(*columns).where(_is_local, _r.day == day))
