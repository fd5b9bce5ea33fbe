"""How those who answer the survey differ from everyone."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from pipeline.analysis.estimates import Estimate, Verdict, ratio, verdicts, with_t_interval
from pipeline.analysis.judge_steps import pooled
from pipeline.analysis.nps import sums_by_user
from pipeline.model.filters import Filters
from pipeline.model.metric import NPS_METRIC
from pipeline.model.series import Series
from pipeline.reports.view import View
from pipeline.warehouse.queries.responders import responders, signal_means
from pipeline.warehouse.queries.scores import mean_sums
from pipeline.warehouse.queries.traffic import counts_by

Kind = Literal["predicted", "intent", "signal"]

MOST_INTENTS = 12


@dataclass(frozen=True)
class Trait:
    kind: Kind
    series: Series  # for an intent, the share of conversations that have it
    everyone: float
    responders: float
    difference: Estimate
    verdict: Verdict


def responder_traits(view: View, filters: Filters, pairs: pl.DataFrame) -> list[Trait]:
    """The clearest difference first. `pairs` are the surveys that have a prediction."""
    signals = [one for one in view.series if one.source == "signal"]
    rows = responders(view.warehouse, signals, filters)
    if rows.is_empty():
        return []
    intents = counts_by(view.warehouse, filters, "intent")
    total = int(intents["n"].sum())
    means = signal_means(view.warehouse, signals, filters)
    # Each: what it is, everyone's mean and its error, and the responders' rows and value.
    asked: list[tuple[Kind, Series, float, float, pl.DataFrame, pl.Expr]] = [
        ("signal", one, means[one.metric], 0, rows, pl.col(one.metric))
        for one in signals
        if rows[one.metric].count()
    ]
    for name, n in intents.head(MOST_INTENTS * (len(intents) > 1)).iter_rows():
        share = Series(name, "signal", is_rate=True)
        asked.append(("intent", share, n / total, 0, rows, pl.col("intent") == name))
    predicted = Series(NPS_METRIC, "judge")
    sums = pooled(mean_sums(view.warehouse, [predicted], filters), ["series"])
    if pairs.height and sums.height:
        e = ratio(sums.row(0, named=True), step=1)
        asked.append(("predicted", predicted, e.value, e.error or 0, pairs, pl.col("predicted")))

    differences = [
        _difference(one, ratio(sums_by_user(frame, value), one.step), mean, error, total)
        for _, one, mean, error, frame, value in asked
    ]
    traits = [
        Trait(kind, one, mean, mean + difference.value, difference, verdict)
        for (kind, one, mean, *_), difference, verdict in zip(
            asked, differences, verdicts(differences), strict=True
        )
    ]
    return sorted(traits, key=lambda trait: trait.difference.p_value)


def _difference(
    series: Series, theirs: Estimate, everyone: float, error: float, total: int
) -> Estimate:
    variance = (theirs.error or 0) ** 2
    if series.is_rate:
        # A rare thing that no responder happened to have shows no spread among them.
        variance = max(variance, everyone * (1 - everyone) / theirs.n)
    # Responders are among everyone, so the two cannot differ once all have answered.
    variance = variance * max(1 - theirs.n / total, 1 / total) + error**2
    return with_t_interval(theirs.value - everyone, variance, theirs.n, theirs.clusters)
