"""The scores and conversations behind a difference."""

from dataclasses import dataclass

import polars as pl

from pipeline.model.series import Series
from pipeline.reports.comparison.results import MIX, Comparison, Design, Segment
from pipeline.reports.view import View
from pipeline.warehouse.queries.compared_rows import Scores, pair_at, score_counts


@dataclass(frozen=True)
class Shapes:
    """The share of each point of a scale, on each side."""

    series: Series
    values: list[str]
    a: list[float]
    b: list[float]


def scores_of(design: Design, series: Series, segment: Segment | None = None) -> Scores:
    place = segment and (MIX[segment.kind], segment.name)
    return Scores(design.scope, series, place)


def scales(result: Comparison) -> list[Series]:
    rated = (d.series for d in result.differences if d.series.source not in ("signal", "outcome"))
    return [one for one in rated if not one.is_rate]


def shapes(view: View, scores: Scores) -> Shapes:
    counts = score_counts(view.warehouse, scores)
    found = counts.select("x", "score", pl.col("weight") / pl.sum("weight").over("x"))
    shares = {(x, score): share for x, score, share in found.iter_rows()}
    values = list(view.project.metrics[scores.series.metric].values)
    a, b = ([shares.get((x, float(value)), 0.0) for value in values] for x in (0, 1))
    return Shapes(scores.series, values, a, b)


def pair(view: View, scores: Scores, sign: int, position: int) -> pl.DataFrame:
    """A's run of a task, then B's. Of repeated runs, those that show the gap best."""
    runs = pair_at(view.warehouse, scores, sign, position)
    telling = pl.col("score") * (2 * pl.col("x") - 1) * sign
    return runs.sort("x", -telling, "id").unique("x", keep="first", maintain_order=True)
