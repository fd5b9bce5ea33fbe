"""The judge's verdicts beside people's answers on the same conversations.

These return a row for each answer: people give few, and intervals need to know whose they are.
"""

from collections.abc import Sequence
from datetime import date

import polars as pl
from sqlalchemy import ColumnElement, Date, and_, cast, func, select

from pipeline.model.filters import Filters
from pipeline.model.metric import NPS_METRIC
from pipeline.model.rating import BLIND, Source
from pipeline.warehouse.queries.scope import dimension, within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, rating_facts

_people = rating_facts.alias("people")
_judge, _person = rating_facts.c, _people.c
_ANSWERED = ("scored", "not_applicable")


def labelled_metrics(warehouse: Warehouse) -> list[str]:
    query = select(_person.metric).distinct().where(_person.source == "human")
    return sorted(warehouse.fetch(query)["metric"])


def labelled_judges(warehouse: Warehouse, names: Sequence[str], filters: Filters) -> pl.DataFrame:
    """Each such metric and judge version that can be set against a label, the newest first."""
    keys = _judge["metric", "judge_order", "rater", "judge_version", "base_version"]
    comparable = _judge.status == "scored", _person.status == "scored", _judge.metric.in_(names)
    return warehouse.fetch(
        select(*keys)
        .distinct()
        .where(*_labelled(filters), *comparable)
        .order_by(_judge.judge_order.desc())
    )


def label_pairs(warehouse: Warehouse, metric: str, filters: Filters) -> pl.DataFrame:
    """A row for each label and judge version. "Not applicable" is a null value."""
    return warehouse.fetch(
        select(
            *_judge["conversation_id", "day", "judge_order", "confidence", "is_exemplar"],
            *_person["rater", "selection", "on_earlier_text"],
            func.coalesce(cast(_person.rated_at, Date), _person.day).label("labelled_on"),
            _judge.value.label("judge_value"),
            _person.value.label("human_value"),
        ).where(*_labelled(filters), _judge.metric == metric)
    )


def people_pairs(warehouse: Warehouse, metric: str, filters: Filters) -> pl.DataFrame:
    """Each two independent labels on a conversation, in both orders: `first` and `second`."""
    sides = rating_facts.c, _people.c
    is_blind_label = (
        and_(c.source == "human", c.metric == metric, c.status == "scored", c.selection.in_(BLIND))
        for c in sides
    )
    one, other = sides
    return warehouse.fetch(
        select(one.conversation_id, one.value.label("first"), other.value.label("second")).where(
            *is_blind_label,
            one.conversation_id == other.conversation_id,
            one.rater != other.rater,
            *within(rating_facts, filters),
        )
    )


def random_labels(warehouse: Warehouse, metric: str, filters: Filters) -> pl.DataFrame:
    """A row for each randomly drawn conversation, as `corrected_scores.correct` takes them."""
    keys = [
        *_person["conversation_id", "day", "user_key"],
        *(dimension(_people, name) for name in ("agent", "model")),
    ]
    said = func.sum(_person.weight * _person.score) / func.nullif(func.sum(_person.weight), 0)
    drawn = (
        select(*keys, said.label("label"))
        .where(_person.source == "human", _person.metric == metric, _person.is_random)
        .where(*within(_people, filters))
        .group_by(*keys)
        .subquery()
    )
    its_verdict = and_(
        _judge.conversation_id == drawn.c.conversation_id,
        _judge.source == "judge",
        _judge.metric == metric,
        _judge.is_primary,
    )
    return warehouse.fetch(
        select(
            drawn,
            _judge.judge_order,
            _judge.score.label("verdict"),
            func.coalesce(_judge.status.in_(_ANSWERED), False).label("answered"),
            func.coalesce(_judge.weight > 0, False).label("in_sample"),
        )
        .outerjoin(rating_facts, its_verdict)
        .order_by(drawn.c.conversation_id)
    )


def survey_pairs(warehouse: Warehouse, filters: Filters, *, like: bool = False) -> pl.DataFrame:
    """A row for each survey answer with a prediction: `predicted` and `survey`.

    With `like`, those of any date and segment, by the judges that predict within the filters.
    """
    conditions = _paired("survey", Filters() if like else filters)
    if like:
        sample = rating_facts.alias("predictions")
        predicting = select(sample.c.base_version).where(
            sample.c.source == "judge",
            sample.c.metric == NPS_METRIC,
            sample.c.weight > 0,
            *within(sample, filters),
        )
        conditions.append(_judge.base_version.in_(predicting))
    return warehouse.fetch(
        select(
            *_judge["conversation_id", "day", "user_key", "is_exemplar"],
            _judge.score.label("predicted"),
            _person.score.label("survey"),
        ).where(
            *conditions,
            _judge.metric == NPS_METRIC,
            _judge.is_primary,
            _judge.status == "scored",
            _person.status == "scored",
        )
    )


def openings(warehouse: Warehouse, ids: Sequence[str], on_days: Sequence[date]) -> pl.DataFrame:
    """What a list shows of these conversations. Their days spare the engine work."""
    c = conversation_facts.c
    query = select(c.id.label("conversation_id"), *c["opening", "day", "agent", "model", "intent"])
    return warehouse.fetch(query.where(c.id.in_(ids), c.day.in_(on_days)))


def primary_cells(warehouse: Warehouse, id_: str, day: date) -> pl.DataFrame:
    """The `metric`, `status` and `judge_version` that feed one conversation's facts."""
    return warehouse.fetch(
        select(*_judge["metric", "status", "judge_version"]).where(
            _judge.conversation_id == id_,
            _judge.day == day,
            _judge.source == "judge",
            _judge.is_primary,
        )
    )


def _labelled(filters: Filters) -> list[ColumnElement[bool]]:
    # A settlement is the outcome of labels that are counted already.
    return [*_paired("human", filters), _person.selection != "settled"]


def _paired(source: Source, filters: Filters) -> list[ColumnElement[bool]]:
    return [
        _judge.conversation_id == _person.conversation_id,
        _judge.metric == _person.metric,
        _judge.source == "judge",
        _person.source == source,
        _judge.status.in_(_ANSWERED),
        _person.status.in_(_ANSWERED),
        *within(rating_facts, filters),
    ]
