"""When the scores are too close, which do people prefer?

Only `design` and `result` ever hold a side's name.
"""

import streamlit as st

from dashboard import access
from dashboard.components.text import chip, counted, muted, plain, tag
from dashboard.data import Data
from dashboard.views.studies.design import show_design
from dashboard.views.studies.evaluating import show_evaluating
from dashboard.views.studies.navigation import go_to
from dashboard.views.studies.progress import show_progress
from dashboard.views.studies.result import show_result
from pipeline.model.filters import Filters
from pipeline.reports.studies.blind import Listed, blind_study, list_studies

EVALUATE, CHECKLIST = "Evaluate", "Checklist"


def render(data: Data, filters: Filters) -> None:
    listed = {one.name: one for one in list_studies(data.project)}
    name = st.query_params.get("study")
    if name in listed:
        _one(data, str(name))
    elif "new" in st.query_params:
        _back()
        show_design(data, listed.keys())
    else:
        if name:
            st.info("There is no study of this name.")
        _list(list(listed.values()))


def _list(studies: list[Listed]) -> None:
    """No model is named here, even of a closed study: evaluators pass through this page."""
    st.markdown(
        "When scores are too close to call, let people decide. They compare two answers to about "
        "30 prompts, without knowing whose they are. It takes each of them about an hour."
    )
    st.button(
        "New study",
        icon=":material/add:",
        type="secondary" if studies else "primary",
        on_click=go_to,
        kwargs={"new": "1"},
        disabled=not access.may("admin"),
    )
    for one in studies:
        is_open = one.status == "open"
        state = "Open" if is_open else "Decided" if one.is_decided else "Awaits a decision"
        title = tag("b", one.name), " ", chip(state)
        about = muted(
            counted(one.prompts, "prompt"),
            counted(one.evaluators, "evaluator"),
            f"frozen {one.frozen_at:%b %d, %Y}",
            one.is_simulated and "simulated",
        )
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            st.html(tag("div", *title, about))
            st.button(
                "Take part" if is_open else "See the result",
                key=f"study {one.name}",
                on_click=go_to,
                kwargs={"study": one.name},
            )


def _one(data: Data, name: str) -> None:
    study = blind_study(data.project, name)
    with (bar := st.container(horizontal=True, vertical_alignment="center")):
        _back()
        st.markdown(f"**{plain(name)}**{' (simulated)' * study.design.is_simulated}")
    if study.closed_at:
        show_result(data, name)
        return
    part = bar.segmented_control(
        "Part",
        [EVALUATE, CHECKLIST],
        default=EVALUATE,
        required=True,
        label_visibility="collapsed",
        key="part",
        bind="query-params",
    )
    if part == CHECKLIST:
        show_progress(data.project, name)
    else:
        show_evaluating(data.project, study)


def _back() -> None:
    st.button("All studies", icon=":material/arrow_back:", on_click=go_to)
