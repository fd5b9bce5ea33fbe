"""How much traffic there was, how good it was, and how that moved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from pipeline.analysis.estimates import Estimate, Verdict, difference, mean, ratio, verdicts
from pipeline.analysis.judge_steps import UNMEASURED_VARIANCE, pooled, without_steps
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.agreement.corrected import corrected_scores
from pipeline.reports.view import View
from pipeline.warehouse.queries.scores import (
    Grain,
    cell_counts,
    mean_sums,
    series_present,
)
from pipeline.warehouse.queries.traffic import conversation_count, counts_by, totals

CELL_STATUSES = ("scored", "not_applicable", "failed", "pending", "not_sampled")


@dataclass(frozen=True)
class Figure:
    series: Series
    estimate: Estimate
    change: Estimate | None = None  # from the previous period, with any judge step taken out
    verdict: Verdict = "unclear"
    note: str = ""


def series_with_data(view: View, filters: Filters) -> list[Series]:
    if filters == Filters():
        return view.series
    of_every_conversation = ("signal", "local")
    rated = [one for one in view.series if one.source not in of_every_conversation]
    present = series_present(view.warehouse, rated, filters) if rated else set()
    return [s for s in view.series if s.source in of_every_conversation or s.key in present]


def figures(view: View, series: Sequence[Series], filters: Filters) -> list[Figure]:
    """Each series that has data in the period."""
    now = mean_sums(view.warehouse, series, filters)
    earlier = filters.previous_period()
    before = mean_sums(view.warehouse, series, earlier) if earlier else now.clear()
    offsets = view.judge_offsets(series)
    level_now, level_before = (_by_series(without_steps(sums, offsets)) for sums in (now, before))
    changes, notes = {}, {}
    for position in sorted(level_now.keys() & level_before.keys()):
        periods = level_before[position], level_now[position]
        doubt = abs(periods[0]["doubt"] / periods[0]["v"] - periods[1]["doubt"] / periods[1]["v"])
        if doubt > UNMEASURED_VARIANCE**0.5:
            notes[position] = "The judge changed, and the step between the two was not measured."
            continue
        if doubt > 1e-9:
            notes[position] = "The judge changed; the change allows for the step between the two."
        start, end = (ratio(sums, series[position].step) for sums in periods)
        changes[position] = difference(start, end, doubt)
    called = dict(zip(changes, verdicts(list(changes.values())), strict=True))
    return [
        Figure(
            series[i],
            mean_of(series[i], sums),
            changes.get(i),
            called.get(i, "unclear"),
            notes.get(i, ""),
        )
        for i, sums in _by_series(now).items()
    ]


def trend(view: View, series: Series, filters: Filters, grain: Grain) -> pl.DataFrame:
    """`period`, `value`, `low`, `high` and `n`. A new judge's step is left in."""
    sums = pooled(mean_sums(view.warehouse, [series], filters, grain), ["period"])
    return trend_points(series, sums)


def trend_points(series: Series, sums: pl.DataFrame) -> pl.DataFrame:
    rows = [(row["period"], mean_of(series, row)) for row in sums.iter_rows(named=True)]
    return pl.DataFrame(
        [
            (period, e.value, *((None, None) if e.too_few else (e.low, e.high)), e.n)
            for period, e in rows
        ],
        schema={"period": pl.Date, "value": float, "low": float, "high": float, "n": int},
        orient="row",
    )


def shares(view: View, metric: str, filters: Filters) -> pl.DataFrame:
    """Every `value` of the metric, with its `share` of the verdicts and its `n` in the sample."""
    found = cell_counts(view.warehouse, filters).filter(metric=metric)
    values = pl.DataFrame({"value": view.project.metrics[metric].values})
    return values.join(found, on="value", how="left", maintain_order="left").select(
        "value",
        n=pl.col("in_sample").fill_null(0),
        share=(pl.col("v") / pl.sum("v")).fill_nan(0).fill_null(0),
    )


def coverage(view: View, filters: Filters) -> dict[str, dict[str, int]]:
    """For each metric that has a judge, its cells by status. They add up to the conversations."""
    conversations = conversation_count(view.warehouse, filters)
    cells = cell_counts(view.warehouse, filters)
    judged = {*cells["metric"], *(metric.name for metric in view.project.judged_metrics)}
    counts = {
        name: dict.fromkeys(CELL_STATUSES, 0) for name in view.project.metrics if name in judged
    }
    for metric, status, n in cells.select("metric", "status", "n").iter_rows():
        counts[metric][status] += n
    for by_status in counts.values():
        by_status["not_sampled"] = conversations - sum(by_status.values())
    return counts


def summary(view: View, filters: Filters) -> dict[str, Any]:
    return {
        **totals(view.warehouse, filters),
        "metrics": figures(view, view.series, filters),
        "corrected": corrected_scores(view, filters),
        "coverage": coverage(view, filters),
        **{
            f"{name}s": dict(counts_by(view.warehouse, filters, name).iter_rows())
            for name in ("intent", "agent", "model")
        },
    }


def mean_of(series: Series, sums: Mapping[str, Any]) -> Estimate:
    return mean(sums, series.step, series.bounds, series.is_rate)


def _by_series(sums: pl.DataFrame) -> dict[int, dict[str, Any]]:
    return {row["series"]: row for row in pooled(sums, ["series"]).iter_rows(named=True)}
