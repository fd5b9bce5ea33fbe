"""The Overview's trend of any one series."""

from datetime import date
from typing import get_args

import streamlit as st

from dashboard.charts.trends import trend_line
from dashboard.components.chart import show_chart
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.summary import trend
from pipeline.warehouse.queries.contrasts import side_values
from pipeline.warehouse.queries.scope import NOT_GIVEN
from pipeline.warehouse.queries.scores import Grain

FEWEST_A_DAY = 10
MOST_DAYS = 92
MOST_MARKS = 3


def show_trend(
    data: Data, filters: Filters, series: list[Series], n: int, first: date, last: date
) -> None:
    card = st.card("Trend", caption="The band is the 95% interval.")
    with card.header_extras:
        chosen = st.selectbox(
            "Measure",
            series,
            format_func=lambda s: s.title,
            label_visibility="collapsed",
            width=220,
        )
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
        )
    points = data.report(trend, chosen, filters, grain)
    marks = [(day, text) for day, text in _marks(data, chosen) if first < day <= last]
    with card:
        show_chart(trend_line(points, chosen, marks), "trend")


def _marks(data: Data, series: Series) -> list[tuple[date, str]]:
    """Where the judge changed, and where a model first appeared."""
    judges = data.view.judges.filter(metric=series.metric).sort("first_day")
    marks = [(day, "New judge") for day in judges["first_day"][1:] if series.source == "judge"]
    models = data.query(side_values, "model", Filters()).select("first_day", "value").rows()
    arrivals = [(day, f"{name} starts") for day, name in models if name != NOT_GIVEN]
    # Among many models, a first day marks no change.
    return marks + (arrivals if len(arrivals) <= MOST_MARKS else [])
