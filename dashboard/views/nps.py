"""Does the judge's prediction of NPS match what users answer?"""

from collections.abc import Mapping
from datetime import date
from typing import Any

import streamlit as st

from dashboard.charts.agreement import nps_over_time, response_rate_over_time
from dashboard.charts.bars import shapes
from dashboard.charts.style import CALIBRATED, JUDGE, PEOPLE
from dashboard.charts.trends import add_marks, last_day_of, point_of
from dashboard.components import guidance
from dashboard.components.chart import linked_chart, show_chart
from dashboard.components.disagreements import list_with_answers
from dashboard.components.links import conversations_url, link
from dashboard.components.tables import show_table
from dashboard.components.text import chip, counted, defined, plain, tag
from dashboard.components.trend import marks_of
from dashboard.data import Data
from pipeline.analysis.nps import GROUP_RANGES, SCORES
from pipeline.model.condition import Condition, Kind
from pipeline.model.filters import Filters
from pipeline.model.metric import NPS_METRIC
from pipeline.model.series import Series
from pipeline.reports.nps import wording as words
from pipeline.reports.nps.report import NpsReport, nps_report
from pipeline.reports.nps.responders import Trait
from pipeline.reports.wording import change_interval, nps_interval, nps_value

ANSWERS = [str(score) for score in SCORES]
FIRST_TRAITS = 6

_MEANINGS = {
    "Survey": "What users answered when asked how likely they are to recommend you.",
    "Predicted": "What the judge expects the users to answer, from reading their conversations.",
    "Calibrated": "The judge's prediction, corrected by what users really answer at each score.",
}


def render(data: Data, filters: Filters) -> None:
    report = data.report(nps_report, filters)
    if report.survey.n or report.predicted.n or report.paired_survey.n:
        st.subheader(words.nps_in_short(report), anchor=False)
        _scores(report)
        _shapes(report)
        _trend(data, report)
    if report.survey.n:
        with st.grid(1 + bool(report.predicted.n), min_column_width=440):
            _responders(report)
            if report.predicted.n:
                _calibration(report)
    else:
        with st.card("What users answer"):
            guidance.no_surveys()
    if report.misses.height:
        caption = "Where the prediction was furthest from the user's answer."
        with st.card("Largest misses", caption=caption, height="content"):
            list_with_answers(data, report.misses, _answers, NPS_METRIC, f"misses {filters}")
    if not report.predicted.n:
        with st.card("What the judge predicts"):
            guidance.no_predictions()


def _scores(report: NpsReport) -> None:
    st.caption(
        "NPS is the share of 9s and 10s minus the share of 0 to 6. Ranges are 95% intervals. "
        + words.gap_in_words(report)
    )
    scores = words.named_scores(report)
    with st.grid(max(len(scores), 4), min_column_width=160, border=True) as grid:
        for title, score in scores.items():
            with grid.cell():
                st.metric(title, nps_value(score), help=_MEANINGS[title.partition(",")[0]])
                behind = link(_score_url(title), counted(score.n, "conversation"))
                st.html(tag("div", f"{nps_interval(score)} · ", behind, css="muted"))


def _score_url(title: str) -> str:
    survey, judge = Condition("survey", NPS_METRIC), Condition("judge", NPS_METRIC)
    own, other = (survey, judge) if title.startswith("Survey") else (judge, survey)
    return conversations_url(own, *[other] * title.endswith(words.BOTH), order="lowest")


def _shapes(report: NpsReport) -> None:
    paired = report.paired_survey.n
    pair = (
        (report.paired_predicted, report.paired_survey)
        if paired
        else (report.predicted, report.survey)
    )
    sides = [s for s in zip(("Predicted", "Survey"), pair, (JUDGE, PEOPLE), strict=True) if s[1].n]
    scope = " and ".join(f"{name}: {counted(s.n, 'conversation')}" for name, s, _ in sides) + "."
    if paired:
        scope = f"On the {counted(paired, 'conversation')} with both."

    def url(side: int, low: int, high: int) -> str:
        kinds: tuple[Kind, Kind] = (
            ("survey", "judge") if sides[side][0] == "Survey" else ("judge", "survey")
        )
        own, other = kinds
        has_other = [Condition(other, NPS_METRIC)] * bool(paired)
        return conversations_url(Condition(own, NPS_METRIC, low=low, high=high), *has_other)

    wide, narrow = st.columns([5, 3])
    with wide, st.card("The answers, from 0 to 10", caption=scope):
        shares = {name: ([s.shares.get(x, 0) for x in SCORES], colour) for name, s, colour in sides}
        linked_chart(shapes(ANSWERS, shares), "answers", lambda side, x: url(side, x, x))
    with narrow, st.card("By group", caption="0 to 6, 7 or 8, and 9 or 10."):
        groups = {name: (list(s.groups.values()), colour) for name, s, colour in sides}
        chart = shapes(list(report.survey.groups), groups)
        linked_chart(chart, "groups", lambda side, group: url(side, *GROUP_RANGES[group]))


def _trend(data: Data, report: NpsReport) -> None:
    if len(report.trend) < 2:
        return
    wide, narrow = st.columns([5, 3]) if report.survey.n else (st.container(), None)
    caption = f"By {report.grain}." + " Predictions are of all traffic." * bool(report.predicted.n)
    with wide, st.card("NPS over time", caption=caption):
        chart = nps_over_time(report.trend)
        starts = [period.start for period in report.trend]
        add_marks(chart, marks_of(data, Series(NPS_METRIC, "judge"), starts[0], starts[-1]), starts)
        linked_chart(chart, "trend", lambda *point: _period_url(report, *point_of(chart, *point)))
    if narrow:
        with narrow, st.card("Response rate", caption="Of all conversations, asked or not."):
            rates = response_rate_over_time(report.trend)
            linked_chart(
                rates, "response rate", lambda *point: _period_url(report, *point_of(rates, *point))
            )


def _period_url(report: NpsReport, line: str, start: date) -> str:
    rated = Condition("judge" if line == "Predicted" else "survey", NPS_METRIC)
    return conversations_url(rated, days=(start, last_day_of(start, report.grain)), order="lowest")


def _responders(report: NpsReport) -> None:
    def table(traits: list[Trait], name: str) -> None:
        headings = ["", ">Responders", ">Everyone", ">Difference", ""]
        show_table(headings, map(_trait_row, traits), name)

    with st.card("Who answers"):
        st.markdown(plain(words.responders_in_words(report)))
        if all(trait.responders == trait.everyone for trait in report.responders):
            return
        table(report.responders[:FIRST_TRAITS], "responders")
        if rest := report.responders[FIRST_TRAITS:]:
            with st.expander(f"{len(rest)} more"):
                table(rest, "more responders")


def _trait_row(trait: Trait) -> list[str]:
    series = trait.series
    return [
        defined(words.trait_title(trait), series.definition),
        series.format(trait.responders),
        series.format(trait.everyone),
        change_interval(series, trait.difference),
        "" if trait.verdict == "unclear" else chip(trait.verdict),
    ]


def _calibration(report: NpsReport) -> None:
    meaning = (
        "Learned from the surveys: what users answer when the judge predicts each score. It allows "
        "for who answers only as far as the prediction tells them apart."
    )
    caption = "Distance is the share of answers that would have to move for two shapes to match."
    with st.card("Calibrated prediction", caption=caption, help=meaning):
        st.markdown(words.calibration_in_words(report))
        if report.calibration:
            colours = {"predicted": JUDGE, "calibrated": CALIBRATED, "survey": PEOPLE}
            held = report.calibration.held_out.shares
            sides = {name.title(): (held[name], colour) for name, colour in colours.items()}
            show_chart(shapes(ANSWERS, sides), "calibration")


def _answers(row: Mapping[str, Any]) -> list[str]:
    return [f"Survey: {row['survey']}", f"Predicted: {row['predicted']}"]
