"""What do users come for, and where are the most let down?"""

from dataclasses import replace

import streamlit as st

from dashboard import access
from dashboard.charts.intents import volume_against_quality
from dashboard.components import intent_editing
from dashboard.components.chart import clicked_point
from dashboard.components.links import open_conversations
from dashboard.components.text import chip, muted, plain, tag
from dashboard.data import Data
from pipeline.jobs.intent_edits import correct_intent
from pipeline.model.filters import Filters
from pipeline.reports import wording
from pipeline.reports.intents import IntentFigures, IntentReport, intent_report, quality_measures
from pipeline.reports.new_topics import NewTopic, new_topics
from pipeline.warehouse.queries.intents import mentions

PAGE_SIZE = 16
_HEADINGS = ("Intent", "Conversations", "Change in share", "", "Let down")


def render(data: Data, filters: Filters) -> None:
    answer, arrivals = st.container(), st.container()
    card = st.card(
        "Volume against quality",
        caption="Work on the lower right first. Click a point to read its conversations.",
    )
    measure = card.header_extras.selectbox(
        "Quality",
        data.report(quality_measures, filters),
        format_func=lambda series: series.title,
        label_visibility="collapsed",
        width=240,
    )
    report = data.report(intent_report, filters, measure)
    answer.markdown(plain(wording.intents_in_short(report)))
    with card:
        if shown := [one for one in report.intents if one.quality and not one.quality.too_few]:
            point = clicked_point(volume_against_quality(shown, report.measure), "intents")
            if point is not None:
                open_conversations(intent=[shown[point].intent])
        else:
            st.caption("There are too few conversations in each intent to tell.")
    _table(report)
    intent_editing.edit_all(data)
    with arrivals:
        for topic in data.report(new_topics, filters):
            _new_topic(data, filters, topic)


def _table(report: IntentReport) -> None:
    explained = f"Let down: the estimated number {report.let_down_means}."
    if report.growth_means:
        explained += f" Change: {report.growth_means}."
    with st.card("Where the most users are let down", caption=plain(explained)):
        rows = st.container(gap=None, key="intent-rows")
        pages = -(-len(report.intents) // PAGE_SIZE)
        start = PAGE_SIZE * (st.pagination(pages) - 1) if pages > 1 else 0
        headings = (muted(heading or report.measure.title) for heading in _HEADINGS)
        rows.html(tag("div", *headings, css="intent-row headings"))
        for one in report.intents[start : start + PAGE_SIZE]:
            row = rows.container(horizontal=True, wrap=False, vertical_alignment="center")
            row.html(
                tag("div", *(tag("div", *cell) for cell in _cells(one, report)), css="intent-row")
            )
            if row.button("Read", key=f"read {one.intent}", type="tertiary", width=44):
                open_conversations(intent=[one.intent])


def _cells(one: IntentFigures, report: IntentReport) -> list[list[object]]:
    def aside(text: str) -> object:
        return tag("span", f" {text}", css="muted aside")

    change = f"{one.growth.value * 100:+z.1f} pts" if one.growth else "–"
    trend = {"higher": "growing", "lower": "shrinking"}.get(one.growth_verdict)
    measure, quality = report.measure, one.quality
    return [
        [one.intent],
        [f"{one.conversations:,}", aside(f"{one.share:.0%}")],
        [change, " ", chip(trend)] if trend else [muted(change)],
        [measure.format(quality.value), aside(wording.interval(measure, quality))]
        if quality
        else ["–"],
        ["–" if one.let_down is None else f"{one.let_down:,}"],
    ]


def _new_topic(data: Data, filters: Filters, topic: NewTopic) -> None:
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    row.html(tag("div", chip("New topic"), " ", wording.new_topic(topic)))
    if row.button("Read", key=f"topic {topic.phrase}"):
        open_conversations(search=topic.phrase)
    if row.button(
        "Make it an intent", key=f"make {topic.phrase}", disabled=not access.may("admin")
    ):
        access.require("admin")
        found = mentions(data.view.warehouse, replace(filters, first_day=topic.since), topic.phrase)
        correct_intent(data.project, found["id"].to_list(), topic.phrase)
        st.rerun()
