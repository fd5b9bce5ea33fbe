"""What the judge has yet to score."""

import polars as pl
from sqlalchemy import literal, select

from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import HAS_TEXT, conversation_facts, rating_facts

BRIDGE_SIZE = 100

_c, _r = conversation_facts.c, rating_facts.c


def judge_queue(warehouse: Warehouse, version: str) -> pl.DataFrame:
    """`id` and `selection`, newest day first, so that a budget stop leaves the oldest."""
    due = select(_c.id, _c.judge_due.label("selection"), _c.day, _c.sample_order).where(
        _c.judge_due.is_not(None)
    )
    # The bridge comes first, since it asks for every metric where the other may ask for one.
    both = pl.concat([_bridge(warehouse, version), warehouse.fetch(due)])
    unique = both.unique("id", keep="first", maintain_order=True)
    return unique.sort("day", "sample_order", descending=[True, False]).select("id", "selection")


def _bridge(warehouse: Warehouse, version: str) -> pl.DataFrame:
    """Recent conversations that an earlier LLM scored: the two verdicts give the step."""
    verdicts = select(_r.conversation_id).where(_r.source == "judge")
    earlier = verdicts.where(_r.judge_version != version, ~_r.is_imported, _r.status == "scored")
    again = verdicts.where(_r.judge_version == version, _r.status != "pending")
    recent = (
        select(_c.id, _c.day, _c.sample_order)
        .where(_c.id.in_(earlier), HAS_TEXT)
        .order_by(_c.day.desc(), _c.sample_order)
        .limit(BRIDGE_SIZE)
        .subquery()
    )
    selection = literal("bridge").label("selection")
    return warehouse.fetch(
        select(recent.c.id, selection, recent.c.day, recent.c.sample_order).where(
            recent.c.id.not_in(again)
        )
    )
