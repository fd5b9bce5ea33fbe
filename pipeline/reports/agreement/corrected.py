"""Corrected scores: the judge's means, put on people's footing by the random labels."""

from pipeline.analysis.corrected_scores import CELL, Corrected, Judged, correct
from pipeline.analysis.correction import FEWEST_LABELS
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.view import View
from pipeline.warehouse.queries.pairs import random_labels
from pipeline.warehouse.queries.scores import daily_sums, mean_sums
from pipeline.warehouse.queries.traffic import counts_by


def corrected_score(view: View, metric: str, filters: Filters) -> Corrected | None:
    """None unless the metric has both a judge and enough random labels."""
    known = {one.key: one for one in view.series}
    series, people = known.get((metric, "judge")), known.get((metric, "human"))
    if not (series and series.bounds and people and people.of_all_traffic):
        return None
    labels = random_labels(view.warehouse, metric, filters)
    if labels.height < FEWEST_LABELS:
        return None
    judged = Judged(
        daily_sums(view.warehouse, series, filters),
        mean_sums(view.warehouse, [series], filters),
        view.judge_offsets([series]),
    )
    return correct(labels, counts_by(view.warehouse, filters, *CELL), judged, series.bounds)


def corrected_scores(view: View, filters: Filters) -> dict[str, Corrected]:
    found = {name: corrected_score(view, name, filters) for name in view.project.metrics}
    return {name: score for name, score in found.items() if score}


def corrected_in_words(series: Series, corrected: Corrected) -> str:
    """Such as "1.62 (1.51 to 1.73)"."""
    e = corrected.estimate
    spread = (
        "too few to tell" if e.too_few else f"{series.format(e.low)} to {series.format(e.high)}"
    )
    return f"{series.format(e.value)} ({spread})"


def corrected_basis(series: Series, corrected: Corrected) -> str:
    basis = f"From the judge's verdicts and {corrected.estimate.n:,} random labels."
    if corrected.share_covered == 1:
        return basis
    return (
        f"{basis} They cover {min(corrected.share_covered, 0.99):.0%} of this traffic, between "
        f"{corrected.first_day:%b %d} and {corrected.last_day:%b %d}, and the estimate is of that "
        f"part alone. There the judge says {series.format(corrected.judged)}."
    )
