"""Conditions as SQL, and what there is to put a condition on."""

from typing import Any

import polars as pl
from sqlalchemy import (
    ColumnElement,
    Double,
    FromClause,
    Integer,
    and_,
    cast,
    func,
    literal,
    or_,
    select,
)

from pipeline.model.condition import ANY_METRIC, STATUSES, Condition, number
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.observations import SIGNALS, signal_value
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts, tag_facts

MOST_CHOICES = 200
TOOL_SEPARATOR = ","

_c, _r, _t = conversation_facts.c, rating_facts.c, tag_facts.c


def _as_number(is_so: ColumnElement[bool]) -> ColumnElement[Any]:
    return cast(cast(is_so, Integer), Double)


YES_OR_NO = {
    **{one.metric: signal_value(one) for one in SIGNALS if one.is_rate},
    "mood_improved": _as_number(_c.sentiment_shift == "better"),
}
AMOUNTS = {
    **{one.metric: signal_value(one) for one in SIGNALS if not one.is_rate},
    "tool_calls": cast(_c.tool_calls, Double),
    "duration_seconds": _c.duration_seconds,
}
FACTS = {
    **{name: _c[name] for name in ("opening_intent", "sentiment_start", "sentiment_end")},
    **{name: _c[name] for name in ("task_id", "user_id")},
    "tool": _c.tools,
}


def meets(condition: Condition, filters: Filters) -> ColumnElement[bool]:
    """The filters only spare the engine work."""
    name, values = condition.name, condition.values
    if condition.kind == "signal":
        return _has_number(_signal(name), condition)
    if condition.kind == "tag":
        tagged = select(_t.conversation_id).where(_t.name == name, _has_text(_t.value, condition))
        return _c.id.in_(
            tagged.where(*within(tag_facts, Filters(filters.first_day, filters.last_day)))
        )
    if condition.kind != "fact":
        return _c.id.in_(select(_r.conversation_id).where(*_ratings(condition, filters)))
    if name == "flagged":
        return _has_number(_as_number(_c.flagged), condition)
    if name not in FACTS:
        raise ChatgaugeError(f"Conversations have no {name} to filter by.")
    if name == "tool" and values:
        tools = literal(TOOL_SEPARATOR) + _c.tools + TOOL_SEPARATOR
        return or_(*(func.strpos(tools, TOOL_SEPARATOR + v + TOOL_SEPARATOR) > 0 for v in values))
    return _has_text(FACTS[name], condition)


def scores_of(condition: Condition, filters: Filters) -> tuple[FromClause, ColumnElement[Any]]:
    """What to select conversations from, and each one's score there."""
    if condition.kind == "signal":
        return conversation_facts, _signal(condition.name)
    scores = (
        select(_r.conversation_id, func.avg(_r.score).label("mean_score"))
        .where(*_ratings(condition, filters))
        .group_by(_r.conversation_id)
        .subquery()
    )
    return conversation_facts.join(scores, scores.c.conversation_id == _c.id), scores.c.mean_score


def rated_metrics(warehouse: Warehouse) -> pl.DataFrame:
    """Each `source` and `metric` that has a rating, an outcome or a pending cell."""
    return warehouse.fetch(select(_r.source, _r.metric).distinct().order_by(_r.source, _r.metric))


def tag_names(warehouse: Warehouse) -> list[str]:
    return warehouse.fetch(select(_t.name).distinct().order_by(_t.name))["name"].to_list()


def common_values(warehouse: Warehouse, condition: Condition) -> list[str]:
    """Of a tag or a fact, the most frequent first."""
    is_tag = condition.kind == "tag"
    value = _t.value if is_tag else FACTS[condition.name]
    query = select(value).where(value != "", *[_t.name == condition.name] * is_tag).group_by(value)
    found = warehouse.fetch(query.order_by(func.count().desc(), value).limit(MOST_CHOICES))
    values = found.to_series()
    if value is _c.tools:
        values = values.str.split(TOOL_SEPARATOR).explode().unique(maintain_order=True)
    return values.to_list()


def _signal(name: str) -> ColumnElement[Any]:
    if name not in (signals := YES_OR_NO | AMOUNTS):
        raise ChatgaugeError(f"There is no signal {name} to filter by.")
    return signals[name]


def _ratings(condition: Condition, filters: Filters) -> list[ColumnElement[bool]]:
    """The primary judge's, and those of people that count."""
    where = [_r.source == condition.kind, or_(_r.is_primary, _r.weight > 0)]
    if condition.name != ANY_METRIC:
        where.append(_r.metric == condition.name)
    if condition.kind == "outcome" or condition.is_range:
        wanted = _has_number(_r.score, condition)
    elif condition.values:
        wanted = or_(
            *(
                _r.status == v.strip("()") if v in STATUSES else _r.value == v
                for v in condition.values
            )
        )
    else:
        wanted = _r.status == "scored"
    return [*where, wanted, *within(rating_facts, filters)]


def _has_number(value: ColumnElement[Any], condition: Condition) -> ColumnElement[bool]:
    if condition.values:
        return or_(*(value == number(one) for one in condition.values))
    where: list[ColumnElement[bool]] = [value.is_not(None)]
    if condition.low is not None:
        where.append(value >= float(condition.low))
    if condition.high is not None:
        where.append(value <= float(condition.high))
    return and_(*where)


def _has_text(value: ColumnElement[Any], condition: Condition) -> ColumnElement[bool]:
    if condition.is_range:
        raise ChatgaugeError(f"{condition.name} holds text, so its filter cannot be a range.")
    return value.in_(condition.values) if condition.values else value != ""
