"""The judge's verdicts beside people's answers on the same conversations."""

from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, func, select

from pipeline.model.filters import Filters
from pipeline.model.rating import Source
from pipeline.warehouse.queries.scope import within
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import rating_facts

_people = rating_facts.alias("people")
_judge, _person = rating_facts.c, _people.c


def label_pairs(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """Counts by metric, judge, `judge_value` and `human_value`. Each label is one pair."""
    keys: list[ColumnElement[Any]] = [
        *_judge["metric", "judge_order", "rater", "judge_version"],
        _judge.value.label("judge_value"),
        _person.value.label("human_value"),
    ]
    earlier = func.count().filter(_person.on_earlier_text).label("on_earlier_text")
    query = select(*keys, func.count().label("n"), earlier).where(*_paired("human", filters))
    return warehouse.fetch(query.group_by(*keys))


def random_label_pairs(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """One row per randomly labelled conversation and metric: the `verdict` and the mean `label`."""
    keys = _judge["metric", "judge_order"]
    return warehouse.fetch(
        select(*keys, _judge.score.label("verdict"), func.avg(_person.score).label("label"))
        .where(*_paired("human", filters), _judge.is_primary, _person.is_random)
        .where(_judge.score.is_not(None))
        .group_by(*keys, _judge.conversation_id, _judge.score)
    )


def survey_pairs(warehouse: Warehouse, filters: Filters) -> pl.DataFrame:
    """Counts, `n`, by `predicted` and `survey` score."""
    keys = _judge.score.label("predicted"), _person.score.label("survey")
    query = select(*keys, func.count().label("n")).where(*_paired("survey", filters))
    return warehouse.fetch(query.where(_judge.is_primary).group_by(*keys))


def primary_cells(warehouse: Warehouse, id_: str) -> pl.DataFrame:
    """The `metric`, `status` and `judge_version` that feed one conversation's facts."""
    return warehouse.fetch(
        select(*_judge["metric", "status", "judge_version"]).where(
            _judge.conversation_id == id_, _judge.source == "judge", _judge.is_primary
        )
    )


def _paired(source: Source, filters: Filters) -> list[ColumnElement[bool]]:
    return [
        _judge.conversation_id == _person.conversation_id,
        _judge.metric == _person.metric,
        _judge.source == "judge",
        _person.source == source,
        _judge.status == "scored",
        _person.status == "scored",
        *within(rating_facts, filters),
    ]
