"""What do users come for, and where are the most let down?"""

from dataclasses import replace

import streamlit as st

from dashboard import access
from dashboard.charts.intents import volume_against_quality
from dashboard.components import intent_editing
from dashboard.components.chart import linked_chart
from dashboard.components.glossary import definitions
from dashboard.components.links import conversations_link, conversations_url, link
from dashboard.components.tables import show_table
from dashboard.components.text import chip, plain, tag
from dashboard.components.worst import worst_url
from dashboard.data import Data
from pipeline.jobs.intents.edits import correct_intent
from pipeline.model.condition import FLAGGED
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports import wording
from pipeline.reports.intents import (
    UNFLAGGED,
    IntentFigures,
    IntentReport,
    intent_report,
    quality_measures,
)
from pipeline.reports.new_topics import NewTopic, new_topics
from pipeline.warehouse.queries.intents import mentions

MOST_ROWS = 16


def render(data: Data, filters: Filters) -> None:
    answer, arrivals = st.container(), st.container()
    card = st.card(
        "Volume against quality",
        caption="Work on the lower right first. Click a point to read its conversations.",
    )
    measures = {series.title: series for series in data.report(quality_measures, filters)}
    title = card.header_extras.selectbox(
        "Quality",
        measures,
        label_visibility="collapsed",
        width=240,
        key="quality",
        bind="query-params",
    )
    report = data.report(intent_report, filters, measures[title])
    said = wording.intents_in_short(report) or "No intent stands out."
    answer.subheader(plain(said), anchor=False, help=plain(report.measure.definition) or None)
    with card:
        if shown := [one for one in report.intents if one.quality and not one.quality.too_few]:
            linked_chart(
                volume_against_quality(shown, report.measure),
                "intents",
                lambda _, point: conversations_url(intent=[shown[point].intent]),
            )
        else:
            st.caption("There are too few conversations in each intent to tell.")
    _table(report, definitions(data))
    intent_editing.edit_all(data)
    with arrivals:
        for topic in data.report(new_topics, filters):
            _new_topic(data, filters, topic)


def _table(report: IntentReport, meanings: dict[str, str]) -> None:
    explained = f"Let down: the estimated number of conversations {report.let_down_means}."
    if report.growth_means:
        explained += f" Change: {report.growth_means}."
    with st.card("Where the most users are let down", caption=plain(explained)):
        measure = f">{report.measure.title}"
        headings = ["Intent", ">Conversations", ">Share", ">Change in share", "", measure]
        rows = (_row(one, report.measure) for one in report.intents)
        with st.container(
            height=620 if len(report.intents) > MOST_ROWS else "content", border=False
        ):
            show_table([*headings, ">95% interval", ">Let down"], rows, "intents", meanings)


def _row(one: IntentFigures, measure: Series) -> list[object]:
    trend = {"higher": "growing", "lower": "shrinking"}.get(one.growth_verdict)
    picked, quality = [one.intent], one.quality
    worst = (
        conversations_url(FLAGGED, intent=picked)
        if measure == UNFLAGGED
        else worst_url(measure, intent=picked)
    )
    return [
        link(conversations_url(intent=picked), one.intent),
        f"{one.conversations:,}",
        f"{one.share:.0%}",
        f"{one.growth.value * 100:+z.1f} pts" if one.growth else "–",
        chip(trend) if trend else "",
        measure.format(quality.value if quality else None),
        wording.interval(measure, quality) if quality else "",
        "–" if one.let_down is None else link(worst, f"{one.let_down:,}"),
    ]


def _new_topic(data: Data, filters: Filters, topic: NewTopic) -> None:
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    row.html(tag("div", chip("New topic"), " ", wording.new_topic(topic)))
    with row:
        conversations_link("Read", search=topic.phrase)
    if row.button(
        "Make it an intent", key=f"make {topic.phrase}", disabled=not access.may("admin")
    ):
        access.require("admin")
        found = mentions(data.view.warehouse, replace(filters, first_day=topic.since), topic.phrase)
        correct_intent(data.project, found, topic.phrase)
        st.rerun()
