"""How those who answer the survey differ from everyone."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from pipeline.analysis.estimates import Estimate, Verdict, ratio, verdicts, with_t_interval
from pipeline.analysis.judge_steps import pooled
from pipeline.analysis.nps import WORTH, Nps, sums_by_user, worth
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


class _Question(NamedTuple):
    kind: Kind
    series: Series
    everyone: float
    theirs: Estimate
    variance: float = 0.0  # of everyone's mean, where that is from a sample


def responder_traits(
    view: View, filters: Filters, predicted: Nps, pairs: pl.DataFrame
) -> list[Trait]:
    """The clearest difference first. `pairs` are the surveys that have a prediction."""
    signals = [one for one in view.series if one.source == "signal"]
    rows = responders(view.warehouse, signals, filters)
    if rows.is_empty():
        return []
    intents = counts_by(view.warehouse, filters, "intent")
    total, means = int(intents["n"].sum()), signal_means(view.warehouse, signals, filters)
    asked = [
        _Question("signal", one, means[one.metric], _mean(rows, pl.col(one.metric), one.step))
        for one in signals
        if rows[one.metric].count()
    ]
    if len(intents) > 1:
        asked += [
            _Question("intent", _share(name), n / total, _mean(rows, pl.col("intent") == name))
            for name, n in intents.head(MOST_INTENTS).iter_rows()
        ]
    if pairs.height and predicted.n:
        asked += _of_predictions(view, filters, predicted, pairs)
    differences = [_difference(question, total) for question in asked]
    traits = [
        Trait(q.kind, q.series, q.everyone, q.theirs.value, difference, verdict)
        for q, difference, verdict in zip(asked, differences, verdicts(differences), strict=True)
    ]
    return sorted(traits, key=lambda trait: trait.difference.p_value)


def _of_predictions(
    view: View, filters: Filters, predicted: Nps, pairs: pl.DataFrame
) -> list[_Question]:
    """The groups too: when the delighted and the angry both answer more, the mean hides it."""
    sums = pooled(mean_sums(view.warehouse, [Series(NPS_METRIC, "judge")], filters), ["series"])
    e, score = ratio(sums.row(0, named=True), step=1), Series("score", "judge")
    theirs = _mean(pairs, pl.col("predicted"))
    asked = [_Question("predicted", score, e.value, theirs, (e.error or 0) ** 2)]
    for (name, share), points in zip(predicted.groups.items(), sorted(set(WORTH)), strict=True):
        theirs = _mean(pairs, worth("predicted") == points)
        variance = share * (1 - share) / e.clusters
        asked.append(_Question("predicted", _share(name.lower()), share, theirs, variance))
    return asked


def _share(name: str) -> Series:
    return Series(name, "signal", is_rate=True)


def _mean(rows: pl.DataFrame, value: pl.Expr, step: float = 1) -> Estimate:
    return ratio(sums_by_user(rows, value), step)


def _difference(question: _Question, total: int) -> Estimate:
    theirs, everyone = question.theirs, question.everyone
    variance = (theirs.error or 0) ** 2
    if question.series.is_rate:
        # A rare thing that no responder happened to have shows no spread among them.
        variance = max(variance, everyone * (1 - everyone) / theirs.n)
    # Responders are among everyone, so the two cannot differ once all have answered.
    variance = variance * max(1 - theirs.n / total, 1 / total) + question.variance
    return with_t_interval(theirs.value - everyone, variance, theirs.n, theirs.clusters)
