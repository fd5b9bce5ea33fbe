"""Does the judge's prediction of NPS match what users answer?"""

import streamlit as st

from dashboard.charts.bars import shapes
from dashboard.charts.style import JUDGE, PEOPLE
from dashboard.components import guidance
from dashboard.components.chart import show_chart
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.reports.nps import nps_report
from pipeline.reports.wording import nps_interval, nps_value

SCORES = range(11)


def render(data: Data, filters: Filters) -> None:
    report = data.report(nps_report, filters)
    st.caption("The share of 9s and 10s minus the share of 0 to 6. Ranges are 95% intervals.")
    cards = {
        "Survey": report.survey,
        "Predicted, where both exist": report.paired_predicted,
        "Predicted, all traffic": report.predicted,
    }
    if 0 < report.paired_survey.n < report.survey.n:
        cards = {"Survey": report.survey, "Survey, where both exist": report.paired_survey} | cards
    if shown := {title: score for title, score in cards.items() if score.n}:
        with st.grid(4, min_column_width=190, border=True) as grid:
            for title, score in shown.items():
                with grid.cell():
                    st.metric(title, nps_value(score))
                    st.caption(f"{nps_interval(score)} · n = {score.n:,}")
        paired = report.paired_survey.n
        pair = (
            (report.paired_predicted, report.paired_survey)
            if paired
            else (report.predicted, report.survey)
        )
        sides = [
            side
            for side in zip(("Predicted", "Survey"), pair, (JUDGE, PEOPLE), strict=True)
            if side[1].n
        ]
        scope = (
            f"On the {paired:,} conversations that have both."
            if paired
            else " and ".join(side[0] for side in sides)
        )
        wide, narrow = st.columns([5, 3])
        with wide, st.card("The answers, from 0 to 10", caption=scope):
            shares = {
                name: ([s.shares.get(x, 0) for x in SCORES], colour) for name, s, colour in sides
            }
            show_chart(shapes([str(score) for score in SCORES], shares), "answers")
        with narrow, st.card("By group", caption="0 to 6, 7 or 8, and 9 or 10."):
            groups = {name: (list(s.groups.values()), colour) for name, s, colour in sides}
            show_chart(shapes(list(report.survey.groups), groups), "groups")
    if report.survey.n:
        st.caption("Those who answer a survey are not a random sample of all users.")
    else:
        guidance.no_surveys(data.project)
    if not report.predicted.n:
        guidance.no_predictions(data.project)
