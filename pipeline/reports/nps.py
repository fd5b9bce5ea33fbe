"""Predicted NPS against the survey's."""

from dataclasses import dataclass

import polars as pl

from pipeline.analysis.nps import Nps, net_promoter_score
from pipeline.model.filters import Filters
from pipeline.model.metric import NPS_METRIC
from pipeline.model.series import Series
from pipeline.reports.view import View
from pipeline.warehouse.queries.pairs import survey_pairs
from pipeline.warehouse.queries.scores import distribution


@dataclass(frozen=True)
class NpsReport:
    predicted: Nps  # weighted to all traffic
    survey: Nps  # of those who answered
    paired_predicted: Nps  # these two: on the conversations that have both
    paired_survey: Nps


def nps_report(view: View, filters: Filters) -> NpsReport:
    predicted, survey = (
        net_promoter_score(distribution(view.warehouse, series, filters))
        for series in (Series(NPS_METRIC, "judge"), Series(NPS_METRIC, "survey"))
    )
    pairs, n = survey_pairs(view.warehouse, filters), pl.sum("n")
    paired = (
        net_promoter_score(pairs.group_by(score=side).agg(n, v=n, vv=n))
        for side in ("predicted", "survey")
    )
    return NpsReport(predicted, survey, *paired)
