"""Ratings, outcomes and signals in one shape, so that every statistic is written once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Double,
    Integer,
    Select,
    Subquery,
    and_,
    case,
    cast,
    func,
    literal,
    literal_column,
    select,
    union_all,
)

from pipeline.model.filters import Filters
from pipeline.model.metric import Metric
from pipeline.model.series import RETURN_DAYS, Series, choice_of
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import DIMENSIONS, conversation_facts, rating_facts

_c, _r = conversation_facts.c, rating_facts.c
_newest_day = select(func.max(conversation_facts.alias().c.day)).scalar_subquery()


def _trouble(name: str, definition: str) -> Series:
    return Series(name, "signal", definition, is_rate=True, bounds=(0, 1), higher_is_better=False)


SIGNALS: dict[Series, ColumnElement[Any]] = {
    Series("turns", "signal", "The times that the user spoke.", bounds=(0, float("inf"))): _c.turns,
    _trouble("asked_for_human", "The user asked for a person."): _c.asked_for_human,
    _trouble("repeated_request", "The user had to ask again."): _c.repeated_request,
    _trouble("mood_worsened", "The user ended in a worse mood."): _c.sentiment_shift == "worse",
    _trouble("tool_error", "A tool reported a failure."): _c.tool_errors > 0,
    _trouble("handed_off", "The chat was passed to a person."): _c.handed_off,
    _trouble("corrected_assistant", "The user said that it was wrong."): _c.corrected_assistant,
    _trouble("assistant_repeated", "The same reply was given twice."): _c.assistant_repeated,
    Series(
        "reply_seconds",
        "signal",
        "The typical wait for a reply.",
        bounds=(0, float("inf")),
        step=0,
        higher_is_better=False,
    ): _c.reply_seconds,
    Series(
        "came_back",
        "signal",
        "The same user started another conversation within a week. The newest week is left out.",
        is_rate=True,
        bounds=(0, 1),
    ): case((_c.day < _newest_day - literal_column(str(RETURN_DAYS)), _c.came_back)),
}


def available_series(warehouse: Warehouse, metrics: Mapping[str, Metric]) -> list[Series]:
    """Those with data: the judge's, outcomes, people's, the local judge's, then the signals."""
    found = warehouse.fetch(
        select(
            _r.metric,
            _r.source,
            func.bool_or(_r.is_random).label("has_random"),
            func.bool_and(_r.score == func.floor(_r.score)).label("is_whole"),
            and_(func.min(_r.score) >= 0, func.max(_r.score) <= 1).label("is_unit"),
        )
        .where(_r.source != "local", _r.weight > 0, _r.score.is_not(None))
        .group_by(_r.metric, _r.source)
    )
    series = [_series(row, metrics) for row in found.iter_rows(named=True)]
    local = _locally_scored(warehouse, metrics)
    series += [_series({"metric": name, "source": "local"}, metrics) for name in local]
    sources = ["judge", "outcome", "human", "survey", "local"]
    names = [*metrics, *sorted(found["metric"])]
    series.sort(key=lambda s: (sources.index(s.source), names.index(s.metric)))
    counts = (func.count(value).label(one.metric) for one, value in SIGNALS.items())
    known = warehouse.fetch(select(*counts).select_from(conversation_facts))
    # Without times or user ids some cannot be told. An empty project lists all.
    return [*series, *(one for one in SIGNALS if known[one.metric][0] or not known["turns"][0])]


def _locally_scored(warehouse: Warehouse, metrics: Iterable[str]) -> list[str]:
    """The local judge's rows are most of the table, and one of each metric tells."""
    scored = select(_r.metric).where(_r.source == "local", _r.score.is_not(None))
    firsts = (scored.where(_r.metric == name).limit(1) for name in metrics)
    return warehouse.fetch(union_all(*firsts))["metric"].to_list()


def _series(row: Mapping[str, Any], metrics: Mapping[str, Metric]) -> Series:
    if row["source"] == "outcome":
        is_rate = row["is_whole"] and row["is_unit"]
        return Series(
            row["metric"],
            "outcome",
            "An outcome that came with your export.",
            is_rate=is_rate,
            bounds=(0, 1) if is_rate else None,
            step=float(row["is_whole"]),
            primary=True,
        )
    metric = metrics[row["metric"]]
    return Series(
        metric.name,
        row["source"],
        "The survey answer, from 0 to 10." if row["source"] == "survey" else metric.definition,
        is_rate=metric.scale is None,
        bounds=metric.scale or (0, 1),
        step=float(row["source"] != "local"),
        higher_is_better=True,
        primary=metric.primary,
        of_all_traffic=row["source"] != "human" or row["has_random"],
    )


def is_of_random(series: Series) -> bool:
    """Where some labels were drawn at random, only those count."""
    return series.source == "human" and series.of_all_traffic


def is_series(series: Series) -> ColumnElement[bool]:
    """The rating facts that count toward it."""
    only_random = [_r.is_random] if is_of_random(series) else []
    return and_(_r.source == series.source, _r.metric == series.metric, _r.weight > 0, *only_random)


def observations(series: Sequence[Series], filters: Filters) -> Subquery:
    """One row per series and conversation (and rater): its dimensions, `score` and `weight`.

    `series` is the position in the list, and `one` sums to the number of conversations.
    """
    parts: list[Select[Any]] = []
    for position, one in enumerate(series):
        is_signal = one.source == "signal"
        is_of_all = one.source in ("signal", "outcome", "local")  # so no weights need reading
        table = conversation_facts if is_signal else rating_facts
        columns: dict[str, Any] = {
            "series": literal(position),
            "conversation_id": _c.id if is_signal else _r.conversation_id,
            "judge_order": _r.judge_order if one.source == "judge" else literal(0),
            "score": signal_value(one) if is_signal else _rated_value(one),
            "weight": literal(1.0) if is_of_all else _r.weight,
            "one": literal(1) if is_of_all else cast(_r.is_primary, Integer),
        }
        part = select(
            *table.c[*DIMENSIONS],
            *(column.label(name) for name, column in columns.items()),
        ).where(*within(table, filters))
        part = part.where(columns["score"].is_not(None))
        parts.append(part if is_signal else part.where(is_series(one)))
    return union_all(*parts).subquery()


def _rated_value(series: Series) -> ColumnElement[Any]:
    choice = choice_of(series)
    return cast(cast(_r.value == choice, Integer), Double) if choice else _r.score


def signal_value(signal: Series) -> ColumnElement[Any]:
    return cast(cast(SIGNALS[signal], Integer) if signal.is_rate else SIGNALS[signal], Double)


def ratio_sums(u: ColumnElement[Any], v: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    """What `analysis.estimates.ratio` needs, over rows that are independent clusters."""
    terms = {"u": u, "v": v, "uu": u * u, "uv": u * v, "vv": v * v}
    return [func.sum(term).label(name) for name, term in terms.items()]
