"""The conversations behind an alert."""

from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, select

from pipeline.model.alert import CONVERSATIONS, COVERAGE, Finding, Place
from pipeline.warehouse.queries.alert_sums import inside
from pipeline.warehouse.queries.observations import SIGNALS, is_series, signal_value
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts

EXAMPLES = 3

_c, _r = conversation_facts.c, rating_facts.c


def worst_conversations(warehouse: Warehouse, found: Finding) -> pl.DataFrame:
    """Those of its segment and days that lie furthest in the direction of its first move."""
    move = found.moves[0]
    watched, place = move.watched, Place(move.segment, found.since, found.last_day)
    query = select(_c.id, _c.day, _c.opening).where(*inside(conversation_facts, place))
    value: ColumnElement[Any]
    if watched == CONVERSATIONS:
        value = _c.day
    elif watched == COVERAGE:
        answered = select(_r.conversation_id).where(
            *inside(rating_facts, place), _r.source == "judge"
        )
        value = _c.id.in_(answered.where(_r.status == "scored"))
        failed = _c.id.in_(answered.where(_r.status.in_(["failed", "pending"])))
        query = query.order_by(failed.desc())
    elif watched.series.source == "signal":
        value = next(signal_value(one) for one in SIGNALS if one.key == watched.series.key)
    else:
        value = _r.value == watched.choice if watched.choice else _r.score
        query = query.where(_r.conversation_id == _c.id, is_series(watched.series))
        query = query.where(*inside(rating_facts, place))
    furthest = (value.desc() if move.change > 0 else value.asc()).nulls_last()
    return warehouse.fetch(query.order_by(furthest, _c.severity.desc(), _c.id).limit(EXAMPLES))
