"""A closed study: what people found, the decision, and what followed."""

from datetime import date
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import access
from dashboard.charts.trends import last_day_of, point_of, trend_line
from dashboard.components.chart import linked_chart, show_chart
from dashboard.components.compared_conversations import side_url
from dashboard.components.links import conversation_link, link_button
from dashboard.components.tables import show_table
from dashboard.components.text import plain
from dashboard.data import Data
from dashboard.views.studies.case import show_case
from dashboard.views.studies.charts import preference_bar
from dashboard.views.studies.navigation import errors_in_place
from pipeline.export.studies import study_archive
from pipeline.jobs.studies.closing import decide
from pipeline.model.comparison import Sides
from pipeline.model.condition import YES, Condition
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.model.study import LABELS
from pipeline.reports.studies import wording
from pipeline.reports.studies.production import follow, to_follow, weekly
from pipeline.reports.studies.record import Record, unsealed
from pipeline.reports.studies.result import Result, study_result
from pipeline.studies.evidence import citable

MOST_LINKS = 2


def show_result(data: Data, name: str) -> None:
    record = unsealed(data.project, name)
    result = study_result(record)
    st.subheader(plain(wording.headline(result)), anchor=False)
    show_chart(preference_bar(result), "preference")
    if cautions := wording.cautions(record, result):
        st.caption("  \n".join(map(plain, cautions)))
    _decision(data, record)
    chapters = wording.chapters(record, result)
    *tabs, cases, production = st.tabs(
        [*chapters, "The cases", "In production"], key="chapter", bind="query-params"
    )
    for tab, sections in zip(tabs, chapters.values(), strict=True):
        with tab:
            for section in sections:
                _section(section)
    with cases:
        _cases(record, result)
    with production:
        if not record.decisions:
            st.info("Record a decision, and its escalation and correction rates are followed here.")
        for by, side, day in to_follow(data.view, record):
            _production(data, by, side, day)


def _production(data: Data, by: str, side: str, day: date) -> None:
    followed = data.report(follow, by, side, day)
    with _section(wording.production(followed)), st.grid(3, min_column_width=260) as grid:
        for series in (row.series for row in followed if row.before or row.since):
            with grid.cell():
                _weekly(data, Sides(by, side, side), series, day)
    if not any(row.since for row in followed):
        st.caption(plain(f"No conversation since has {side} as its {by}. Later runs fill this in."))
    else:
        url = side_url(Sides(by, side, side), 0, None, filters=Filters())
        link_button(f"Read the conversations of {side}", url)


def _weekly(data: Data, sides: Sides, series: Series, decided: date) -> None:
    st.caption(f"{series.definition} By week.")
    points = data.report(weekly, sides.by, sides.a, series)
    chart = trend_line(points, series, [(decided, "Decision")])

    def url(trace: int, point: int) -> str:
        _, first = point_of(chart, trace, point)
        week = Filters(first, last_day_of(first, "week"))
        return side_url(sides, 0, None, Condition.of(series, YES), filters=week)

    linked_chart(chart, f"{sides.a} {series.metric}", url)


def _section(section: wording.Section) -> DeltaGenerator:
    with (card := st.card(plain(section.title), height="content")):
        if section.note:
            st.caption(plain(section.note))
        if section.rows:
            show_table(section.headings, section.rows, section.title.lower())
    return card


def _decision(data: Data, record: Record) -> None:
    name = record.study.design.name
    for decision in record.decisions[-1:]:
        st.success(plain(wording.decision_in_words(decision)), icon=":material/gavel:")
    row = st.container(horizontal=True)
    if access.may("admin"):
        with row.popover("Change the decision") if record.decisions else st.card("Your decision"):
            _decision_form(data, name, [*record.sealed.sides, None])
    row.download_button(
        "Export the whole record",
        partial(study_archive, data.view, name),
        f"{name}.zip",
        icon=":material/download:",
        on_click="ignore",
    )


def _decision_form(data: Data, name: str, sides: list[str | None]) -> None:
    person = access.signature(inline=True)
    with st.form("decision", border=False), errors_in_place():
        place = st.radio(
            "Go with", range(3), None, lambda i: plain(sides[i] or "Neither"), horizontal=True
        )
        reason = st.text_area("Why", height=68)
        if st.form_submit_button("Record the decision", type="primary"):
            if place is None:
                raise ChatgaugeError("Choose a side, or neither.")
            access.require("admin")
            decide(data.project, name, sides[place], reason, person)
            st.rerun()


def _cases(record: Record, result: Result) -> None:
    notes = {
        "critical error": {error.number for error in result.critical},
        "disagreement": result.disagreements,
        "marked": result.marked,
    }
    study = record.study
    number = st.selectbox(
        "Case",
        [case.number for case in study.cases],
        format_func=lambda n: ", ".join([f"Case {n}", *(k for k, on in notes.items() if n in on)]),
        label_visibility="collapsed",
        width=360,
    )
    case = study.cases[number - 1]
    titles = {label: f"{label}: {record.side_at(number, label)}" for label in LABELS}
    show_case(case, citable(case, study.design.facts, study.design.policy), titles)
    show_table(
        ["Evaluator", "Chose", "Confidence", "The case is", "Reason"],
        [
            (who, e.preference, e.confidence, e.mark, e.reason)
            for who, e in record.people_on(number).items()
        ],
        f"case {number}",
    )
    for id_ in record.keys[number].conversation_ids[:MOST_LINKS]:
        conversation_link(id_)
