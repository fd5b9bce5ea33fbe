"""A closed study: what people found, the decision, and what followed."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import access
from dashboard.charts.trends import trend_line
from dashboard.components.chart import show_chart
from dashboard.components.links import conversation_link, page_at
from dashboard.components.text import plain, results_table
from dashboard.data import Data
from dashboard.studies.case import show_case
from dashboard.studies.navigation import errors_in_place
from pipeline.export.studies import study_archive
from pipeline.jobs.studies.closing import decide
from pipeline.model.study import LABELS
from pipeline.reports.studies import wording
from pipeline.reports.studies.production import follow, to_follow, weekly
from pipeline.reports.studies.record import Record, unsealed
from pipeline.reports.studies.result import Result, study_result
from pipeline.studies.evidence import citable

MOST_LINKS = 2


def show_result(data: Data, name: str, person: str) -> None:
    record = unsealed(data.project, name)
    result = study_result(record)
    st.subheader(plain(wording.headline(result)), anchor=False)
    if cautions := wording.cautions(record, result):
        st.caption("  \n".join(map(plain, cautions)))
    _decision(data, record, person)
    for section in wording.sections(record, result):
        _section(section)
    for by, side, day in to_follow(data.view, record):
        followed = data.report(follow, by, side, day)
        with _section(wording.production(followed)), st.grid(3, min_column_width=260) as grid:
            for series in (row.series for row in followed if row.before or row.since):
                with grid.cell():
                    st.caption(f"{series.definition} By week.")
                    points = data.report(weekly, by, side, series)
                    show_chart(
                        trend_line(points, series, [(day, "Decision")]), f"{side} {series.metric}"
                    )
        if by in ("model", "agent"):
            label = plain(f"Read the conversations of {side}")
            st.page_link(page_at("conversations"), label=label, query_params={by: side})
    _cases(record, result)


def _section(section: wording.Section) -> DeltaGenerator:
    numbers = [i for i, heading in enumerate(section.headings) if heading.startswith(">")]
    with (card := st.card(plain(section.title), height="content")):
        if section.note:
            st.caption(plain(section.note))
        if section.rows:
            headings = [heading.removeprefix(">") for heading in section.headings]
            results_table(
                headings, section.rows, range(numbers[0], numbers[-1] + 1) if numbers else range(0)
            )
    return card


def _decision(data: Data, record: Record, person: str) -> None:
    name = record.study.design.name
    for decision in record.decisions[-1:]:
        st.success(plain(wording.decision_in_words(decision)), icon=":material/gavel:")
    if access.may("admin"):
        title = "Change the decision" if record.decisions else "Your decision"
        with st.expander(title, expanded=not record.decisions), st.form("decision", border=False):
            options = dict(enumerate([*record.sealed.sides, None]))
            place = st.radio(
                "Go with", options, None, lambda i: plain(options[i] or "Neither"), horizontal=True
            )
            reason = st.text_area("Why", height=68)
            if st.form_submit_button("Record the decision", type="primary"):
                _record(data, name, options, place, reason, person)
    st.download_button(
        "Export the whole record",
        partial(study_archive, data.view, name),
        f"{name}.zip",
        icon=":material/download:",
        on_click="ignore",
    )


def _record(
    data: Data, name: str, options: dict[int, str | None], place: int | None, reason: str, by: str
) -> None:
    if place is None:
        st.warning("Choose a side, or neither.")
        return
    with errors_in_place():
        access.require("admin")
        decide(data.project, name, options[place], reason, by)
        st.rerun()


def _cases(record: Record, result: Result) -> None:
    notes = {
        "critical error": {error.number for error in result.critical},
        "disagreement": result.disagreements,
        "marked": result.marked,
    }
    study = record.study
    st.subheader("Read the cases", anchor=False)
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
    results_table(
        ["Evaluator", "Chose", "Confidence", "The case is", "Reason"],
        [
            (who, e.preference, e.confidence, e.mark, e.reason)
            for who, e in record.people_on(number).items()
        ],
        range(0),
    )
    for id_ in record.keys[number].conversation_ids[:MOST_LINKS]:
        conversation_link(id_)
