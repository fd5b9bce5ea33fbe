"""The conversations that are most worth a person's time."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, or_, select

from pipeline.model.metric import Metric
from pipeline.model.rating import BLIND
from pipeline.warehouse.queries.scope import has_text
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import HAS_TEXT, conversation_facts, rating_facts

UNSURE_BELOW = 0.7
DISPUTED_GAP = 0.5  # as a share of the scale

_c, _r = conversation_facts.c, rating_facts.c
_is_verdict = and_(_r.source == "judge", _r.is_primary)
_has_text = has_text(_r.conversation_id)


def disputed(warehouse: Warehouse, metrics: Sequence[Metric], limit: int) -> list[str]:
    """Where a judge, the local one included, is far from the primary judge or from a person."""
    other = rating_facts.alias("other").c

    def is_far(metric: Metric) -> ColumnElement[bool]:
        low, high = metric.scale or (0, 1)
        apart = func.abs(_r.score - other.score) >= DISPUTED_GAP * (high - low)
        return and_(_r.metric == metric.name, _r.value != other.value if metric.choices else apart)

    names = [metric.name for metric in metrics]
    query = select(_r.conversation_id).where(
        _r.conversation_id == other.conversation_id,
        _r.metric == other.metric,
        _r.metric.in_(names),
        other.metric.in_(names),
        or_(_is_verdict, _r.source == "human"),
        other.source.in_(["judge", "local"]),
        or_(*map(is_far, metrics)),
        _r.conversation_id.not_in(_labelled(metrics, times=2)),
    )
    return _ids(warehouse, query.where(_has_text), limit, func.max(_r.day).desc())


def unsure(warehouse: Warehouse, metrics: Sequence[Metric], limit: int) -> list[str]:
    query = select(_r.conversation_id).where(
        _is_verdict,
        _r.metric.in_([metric.name for metric in metrics]),
        _r.confidence < UNSURE_BELOW,
        _has_text,
        _r.conversation_id.not_in(_labelled(metrics, times=1)),
    )
    return _ids(warehouse, query, limit, func.max(_r.day).desc(), func.min(_r.confidence))


def flagged(warehouse: Warehouse, metrics: Sequence[Metric], limit: int) -> list[str]:
    """Newest first: worst first would tell the reviewer what the judge said."""
    query = select(_c.id).where(_c.flagged, HAS_TEXT, _c.id.not_in(_labelled(metrics, times=1)))
    return warehouse.fetch(query.order_by(_c.day.desc(), _c.id).limit(limit))["id"].to_list()


def disagreements(warehouse: Warehouse, limit: int) -> list[str]:
    """Where people's own labels differ and nobody has settled it, the widest gap first."""
    cells = _unsettled().subquery().c
    return _ids(warehouse, select(cells.conversation_id), limit, func.max(cells.gap).desc())


def count_disagreements(warehouse: Warehouse) -> int:
    cells = _unsettled().subquery().c
    return int(warehouse.fetch(select(func.count(cells.conversation_id.distinct()))).item())


def _unsettled() -> Select[Any]:
    answers = func.count(func.coalesce(_r.value, _r.status).distinct())
    gap = func.coalesce(func.max(_r.score) - func.min(_r.score), 0)
    return (
        select(_r.conversation_id, gap.label("gap"))
        .where(_r.source == "human", _r.selection.in_([*BLIND, "settled"]), _has_text)
        .group_by(_r.conversation_id, _r.metric)
        .having(answers > 1, ~func.bool_or(_r.selection == "settled"))
    )


def _labelled(metrics: Sequence[Metric], times: int) -> Select[Any]:
    """Those with so many labels, or with a random one, on each of the metrics."""
    own = rating_facts.alias().c
    cells = (
        select(own.conversation_id)
        .where(own.source == "human", own.metric.in_([metric.name for metric in metrics]))
        .group_by(own.conversation_id, own.metric)
        .having(or_(func.count() >= times, func.bool_or(own.is_random)))
        .subquery()
    )
    return select(*cells.c).group_by(*cells.c).having(func.count() == len(metrics))


def _ids(
    warehouse: Warehouse, query: Select[Any], limit: int, *order: ColumnElement[Any]
) -> list[str]:
    id_ = query.selected_columns[0]
    found = warehouse.fetch(query.group_by(id_).order_by(*order, id_).limit(limit))
    return found.to_series().to_list()
