"""Which of people's ratings is the judge shown as examples?"""

from collections.abc import Sequence

import streamlit as st

from dashboard import access
from dashboard.components.links import conversation_link, next_step
from dashboard.components.text import chip, counted, defined, plain, tag
from dashboard.components.transcript import chat, said, tone_of
from dashboard.data import Data
from pipeline.jobs.judging.exemplars import allow_exemplar, refresh_exemplars, remove_exemplar
from pipeline.model.exemplar import Exemplar
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.project import Project
from pipeline.reports.exemplars import exemplar_report

SHOWN_MESSAGES = 12


def render(data: Data, filters: Filters) -> None:
    project, report = data.project, exemplar_report(data.project)
    st.subheader(plain(report.in_words), anchor=False)
    st.caption(
        "Exemplars are examples that teach the judge how people rate: the newest of each rating, "
        "with their notes, picked again once a week. None counts toward agreement, or is shown for "
        "its own conversation. After a change, the judge scores 100 recent conversations again, to "
        "measure how far its scores moved."
        + " No judge is connected yet, so nothing is sent."
        * (project.base_version is None)
    )
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button("Pick from the newest labels now", disabled=not access.may("admin")):
        access.require("admin")
        refresh_exemplars(project)
        st.rerun()
    with row:
        if report.conversations:
            next_step("Test whether they help", "harness", test="exemplars")
        else:
            next_step("Label some conversations", "review")
    with st.grid(2, min_column_width=380, border=True) as grid:
        for ratings in report.conversations:
            with grid.cell():
                _exemplar(project, ratings)
    if report.removed:
        with st.expander(f"Removed: {counted(len(report.removed), 'conversation')}"):
            for id_ in report.removed:
                _removed(project, id_)


def _exemplar(project: Project, ratings: Sequence[Exemplar]) -> None:
    id_, messages = ratings[0].conversation_id, ratings[0].messages
    with st.container(height=260, border=False):
        st.html(chat(messages[:SHOWN_MESSAGES]))
    lines = (
        tag(
            "div",
            tag("b", defined(title_of(one.metric), project.metrics[one.metric].definition)),
            chip(title_of(one.value), tone_of(project.metrics[one.metric], one.value)),
            said(one.note),
            css="rating",
        )
        for one in ratings
    )
    st.html(tag("div", *lines))
    with st.container(horizontal=True, vertical_alignment="center"):
        conversation_link(id_)
        if st.button("Remove", key=f"remove {id_}", disabled=not access.may("admin")):
            access.require("admin")
            remove_exemplar(project, id_)
            st.rerun()


def _removed(project: Project, id_: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(id_)
        conversation_link(id_)
        if st.button("Allow again", key=f"allow {id_}", disabled=not access.may("admin")):
            access.require("admin")
            allow_exemplar(project, id_)
            st.rerun()
