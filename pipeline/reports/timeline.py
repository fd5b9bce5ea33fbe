"""What changed when: models, judges, and whatever people noted."""

import polars as pl

from pipeline.jobs.alert_cache import remembered
from pipeline.model.alert import Mark
from pipeline.model.filters import Filters
from pipeline.reports.view import View
from pipeline.store.alerts import read_notes
from pipeline.warehouse.queries.scope import NOT_GIVEN
from pipeline.warehouse.queries.traffic import counts_by

TAKES_OVER_AT = 0.75  # of a day's conversations
FEWEST_TO_TAKE_OVER = 20
ROLLOUT_DAYS = 3  # a model that takes over this soon after its start gets one mark


def timeline(view: View) -> list[Mark]:
    """Oldest first."""

    def derive() -> list[Mark]:
        traffic = counts_by(view.warehouse, Filters(), "day", "model")
        return [*_model_marks(traffic), *_judge_marks(view.judges)]

    marks = remembered(view.project, view.warehouse.manifest, "timeline", list[Mark], derive)
    with view.project.store.read() as connection:
        marks += [Mark(row.day, "note", row.text, id=row.id) for row in read_notes(connection)]
    return sorted(marks, key=lambda mark: mark.day)


def _model_marks(traffic: pl.DataFrame) -> list[Mark]:
    """From `n` by day and model: where each new model started, and where it took over."""
    day, n = pl.col("day"), pl.col("n")
    daily = (
        traffic.group_by("day", "model")
        .agg(n.sum())
        .with_columns(leads=(n >= TAKES_OVER_AT * n.sum().over("day")) & (n >= FEWEST_TO_TAKE_OVER))
    )
    models = daily.group_by("model").agg(start=day.min(), lead=day.filter("leads").min())
    marks = []
    for model, start, lead in models.sort("start", "model").iter_rows():
        if model != NOT_GIVEN and start > daily["day"].min():
            marks.append(Mark(start, "model", f"{model} starts"))
            if lead and (lead - start).days > ROLLOUT_DAYS:
                marks.append(Mark(lead, "model", f"{model} takes over"))
    return marks


def _judge_marks(judges: pl.DataFrame) -> list[Mark]:
    """From `View.judges`."""
    later = judges.filter(pl.col("first_day") > pl.min("first_day").over("metric"))
    changes = later.group_by("first_day").agg(pl.col("metric").unique().sort()).sort("first_day")
    return [Mark(day, "judge", "New judge", tuple(metrics)) for day, metrics in changes.iter_rows()]
