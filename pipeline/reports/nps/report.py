"""Predicted NPS against the survey's."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from pipeline.analysis.estimates import Estimate, mean, ratio
from pipeline.analysis.judge_steps import pooled
from pipeline.analysis.nps import (
    WORTH,
    Nps,
    net_promoter_score,
    nps_estimate,
    sums_by_user,
    with_shares,
    worth,
)
from pipeline.analysis.nps_calibration import Calibration, calibrate
from pipeline.model.filters import Filters
from pipeline.model.metric import NPS_METRIC
from pipeline.model.series import Series
from pipeline.reports.nps.responders import Trait, responder_traits
from pipeline.reports.view import View
from pipeline.warehouse.queries.pairs import survey_pairs
from pipeline.warehouse.queries.scores import Grain, distribution, mean_sums
from pipeline.warehouse.queries.traffic import counts_by

PREDICTED, SURVEY = Series(NPS_METRIC, "judge"), Series(NPS_METRIC, "survey")

MOST_MISSES = 200
FEWEST_A_PERIOD = 20
MOST_PERIODS = 92


@dataclass(frozen=True)
class Period:
    start: date
    response_rate: Estimate
    scores: dict[str, Estimate]  # "predicted" and "survey", where they have an answer


@dataclass(frozen=True)
class NpsReport:
    conversations: int
    predicted: Nps  # weighted to all traffic
    survey: Nps  # of those who answered
    paired_predicted: Nps  # these three: on the conversations that have both
    paired_survey: Nps
    gap: Estimate | None  # predicted minus survey
    exemplars_left_out: int
    calibration: Calibration | None
    calibrated: Nps  # of all traffic
    responders: list[Trait]
    misses: pl.DataFrame  # `conversation_id`, `day`, `predicted` and `survey`, the largest first
    grain: Grain
    trend: list[Period]

    @property
    def response_rate(self) -> Estimate | None:
        return _rate(self.survey.n, self.conversations) if self.conversations else None


def nps_report(view: View, filters: Filters) -> NpsReport:
    predicted, survey = (_score(view, series, filters) for series in (PREDICTED, SURVEY))
    every_pair = survey_pairs(view.warehouse, filters)
    pairs = every_pair.filter(~pl.col("is_exemplar"))
    gap = worth("predicted") - worth("survey")
    calibration = calibrate(
        survey_pairs(view.warehouse, filters, like=True).filter(~pl.col("is_exemplar"))
    )
    calibrated = Nps()
    if calibration and (sampled := _estimate(view, PREDICTED, filters, calibration.worth)):
        calibrated = calibration.apply(predicted, sampled)
    days = counts_by(view.warehouse, filters, "day")
    grain = _grain(days["day"].sort(), survey.n or predicted.n)
    return NpsReport(
        int(days["n"].sum()),
        predicted,
        survey,
        net_promoter_score(pairs, "predicted"),
        net_promoter_score(pairs, "survey"),
        ratio(sums_by_user(pairs, gap), step=100) if pairs.height else None,
        every_pair.height - pairs.height,
        calibration,
        calibrated,
        responder_traits(view, filters, predicted, pairs),
        _misses(pairs),
        grain,
        _trend(view, filters, days, grain) if survey.n or predicted.n else [],
    )


def _score(view: View, series: Series, filters: Filters) -> Nps:
    estimate = _estimate(view, series, filters, WORTH)
    return (
        with_shares(estimate, distribution(view.warehouse, series, filters)) if estimate else Nps()
    )


def _estimate(
    view: View, series: Series, filters: Filters, values: Sequence[float]
) -> Estimate | None:
    sums = pooled(mean_sums(view.warehouse, [series], filters, worth=values), ["series"])
    return nps_estimate(sums.row(0, named=True)) if sums.height else None


def _misses(pairs: pl.DataFrame) -> pl.DataFrame:
    gap = (pl.col("predicted") - pl.col("survey")).abs()
    return (
        pairs.filter(gap > 0)
        .sort(gap, "day", "conversation_id", descending=True)
        .head(MOST_MISSES)
        .select("conversation_id", "day", pl.col("predicted", "survey").cast(int))
    )


def _grain(days: pl.Series, answers: int) -> Grain:
    """The finest at which a period has enough answers to show more than noise."""
    span = (days[-1] - days[0]).days + 1 if len(days) else 1
    periods = min(answers / FEWEST_A_PERIOD, MOST_PERIODS)
    if span <= max(periods, 7):
        return "day"
    return "week" if span / 7 <= max(periods, 9) else "month"


def _trend(view: View, filters: Filters, days: pl.DataFrame, grain: Grain) -> list[Period]:
    sums = mean_sums(view.warehouse, [PREDICTED, SURVEY], filters, grain, worth=WORTH)
    found: dict[date, dict[str, Estimate]] = {}
    for row in pooled(sums, ["series", "period"]).iter_rows(named=True):
        name = ("predicted", "survey")[row["series"]]
        found.setdefault(row["period"], {})[name] = nps_estimate(row)
    start = pl.col("day").dt.truncate({"day": "1d", "week": "1w", "month": "1mo"}[grain])
    periods = []
    for day, n in days.group_by(start).agg(pl.sum("n")).sort("day").iter_rows():
        scores = found.get(day, {})
        periods.append(
            Period(day, _rate(scores["survey"].n if "survey" in scores else 0, n), scores)
        )
    return periods


def _rate(count: int, n: int) -> Estimate:
    sums = {"n": n, "u": count, "v": n, "uu": count, "uv": count, "vv": n}
    return mean(sums, step=1, bounds=(0, 1), is_rate=True)
