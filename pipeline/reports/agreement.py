"""Each judge against people, metric by metric."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pipeline.analysis.agreement import Agreement, Matrix, agreement
from pipeline.analysis.correction import corrected_mean
from pipeline.analysis.estimates import Estimate, ratio
from pipeline.model.filters import Filters
from pipeline.model.metric import Metric
from pipeline.model.series import Series
from pipeline.reports.view import View
from pipeline.warehouse.queries.pairs import label_pairs, random_label_pairs
from pipeline.warehouse.queries.scores import mean_sums


@dataclass(frozen=True)
class JudgeAgreement:
    metric: Metric
    judge: str
    judge_version: str
    counts: Matrix  # people's values down, the judge's across
    statistics: Agreement
    on_earlier_text: int  # labels given before their conversation was revised
    corrected: Estimate | None


def agreements(view: View, filters: Filters) -> list[JudgeAgreement]:
    """In the metrics' order, and the newest judge first."""
    pairs = label_pairs(view.warehouse, filters).sort("judge_order", descending=True)
    random_pairs = random_label_pairs(view.warehouse, filters)
    results = []
    for metric in view.project.metrics.values():
        of_metric = pairs.filter(metric=metric.name)
        for cells in of_metric.partition_by("judge_order", maintain_order=True):
            judge = cells.row(0, named=True)
            counts = _confusion(metric, cells)
            scores = None if metric.choices else np.array([metric.score(v) for v in metric.values])
            labelled = random_pairs.filter(metric=metric.name, judge_order=judge["judge_order"])
            results.append(
                JudgeAgreement(
                    metric,
                    judge["rater"],
                    judge["judge_version"],
                    counts,
                    agreement(counts, scores),
                    int(cells["on_earlier_text"].sum()),
                    _corrected(view, metric, filters, labelled),
                )
            )
    return results


def _confusion(metric: Metric, cells: pl.DataFrame) -> Matrix:
    counts = np.zeros((len(metric.values),) * 2)
    for human, judge, n in cells.select("human_value", "judge_value", "n").iter_rows():
        counts[metric.values.index(human), metric.values.index(judge)] = n
    return counts


def _corrected(
    view: View, metric: Metric, filters: Filters, labelled: pl.DataFrame
) -> Estimate | None:
    if labelled.is_empty():
        return None
    sums = mean_sums(view.warehouse, [Series(metric.name, "judge")], filters)
    sums = sums.filter(judge_order=labelled["judge_order"][0])
    if sums.is_empty():
        return None
    judged = ratio(sums.row(0, named=True), step=1)
    return corrected_mean(
        judged, labelled["label"].to_numpy(), labelled["verdict"].to_numpy(), step=1
    )
