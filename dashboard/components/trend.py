"""The Overview's trend of any one series."""

from datetime import date
from typing import get_args

import streamlit as st

from dashboard.charts.trends import last_day_of, trend_line
from dashboard.components.chart import linked_chart
from dashboard.components.text import plain
from dashboard.components.worst import worst_url
from dashboard.data import Data
from pipeline.model.alert import Mark
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.summary import trend
from pipeline.reports.timeline import timeline
from pipeline.warehouse.queries.scores import Grain

FEWEST_A_DAY = 10
MOST_DAYS = 92
MOST_MODEL_MARKS = 6


def show_trend(
    data: Data, filters: Filters, series: list[Series], n: int, first: date, last: date
) -> None:
    titled = {one.title: one for one in series}
    shown = titled.get(st.session_state.get("trend") or st.query_params.get("trend", ""), series[0])
    meaning = plain(shown.definition) or None
    card = st.card("Trend", caption="The band is the 95% interval.", help=meaning)
    with card.header_extras:
        title = st.selectbox(
            "Measure",
            titled,
            label_visibility="collapsed",
            width=220,
            key="trend",
            bind="query-params",
        )
        chosen = titled[title]
        days = (last - first).days + 1
        # Daily points of a few conversations each would show only noise.
        by_week = days > MOST_DAYS or (days > 14 and n < FEWEST_A_DAY * days)
        grain = st.selectbox(
            "By",
            get_args(Grain),
            index=int(by_week),
            format_func="By {}".format,
            label_visibility="collapsed",
            width=120,
            key="grain",
            bind="query-params",
        )
    points = data.report(trend, chosen, filters, grain)
    marks = marks_of(data, chosen, first, last)
    starts = points["period"]
    with card:
        linked_chart(
            trend_line(points, chosen, marks),
            "trend",
            lambda _, i: worst_url(
                chosen, days=(max(starts[i], first), min(last_day_of(starts[i], grain), last))
            ),
        )


def marks_of(data: Data, series: Series, first: date, last: date) -> list[tuple[date, str]]:
    """Where its judge changed, where a model started or took over, and people's notes."""
    return [
        (mark.day, mark.text)
        for mark in marks_within(data, first, last)
        if mark.kind != "judge" or (series.source == "judge" and series.metric in mark.metrics)
    ]


def marks_within(data: Data, first: date, last: date) -> list[Mark]:
    marks = [mark for mark in timeline(data.view) if first <= mark.day <= last]
    # Among many models, a first day marks no change.
    has_many = sum(mark.kind == "model" for mark in marks) > MOST_MODEL_MARKS
    return [mark for mark in marks if not (has_many and mark.kind == "model")]
