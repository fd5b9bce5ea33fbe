"""Those who answered the survey, and everyone."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from sqlalchemy import func, select

from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.warehouse.queries.observations import signal_value
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts

_c, _r = conversation_facts.c, rating_facts.c


def responders(warehouse: Warehouse, signals: Sequence[Series], filters: Filters) -> pl.DataFrame:
    """A row for each surveyed conversation: `user_key`, `intent`, and a column for each signal."""
    surveyed = select(_r.conversation_id).where(_r.source == "survey", _r.weight > 0)
    query = select(
        _c.user_key, _c.intent, *(signal_value(one).label(one.metric) for one in signals)
    )
    return warehouse.fetch(query.where(_c.id.in_(surveyed), *within(conversation_facts, filters)))


def signal_means(
    warehouse: Warehouse, signals: Sequence[Series], filters: Filters
) -> dict[str, Any]:
    query = select(*(func.avg(signal_value(one)).label(one.metric) for one in signals))
    return warehouse.fetch(query.where(*within(conversation_facts, filters))).row(0, named=True)
