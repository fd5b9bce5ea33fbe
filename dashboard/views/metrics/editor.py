"""Writing a metric, trying it on ten conversations, and saving it."""

import re

import streamlit as st

from dashboard import access
from dashboard.components.links import conversation_link
from dashboard.components.text import chip, muted, plain, tag
from dashboard.components.transcript import said, tone_of
from pipeline.jobs.judging.trial import SIZE, Tried, try_metric
from pipeline.model.filters import Filters
from pipeline.model.metric import Metric, title_of
from pipeline.project import Project
from pipeline.settings_file import draft_project, save_metric

_KINDS = {"verdict": "Success or fail", "scale": "A scale", "choice": "One of several choices"}


def edit_metric(project: Project, filters: Filters) -> None:
    picked = st.selectbox(
        "Metric to write",
        ["", *project.metrics],
        format_func=lambda name: title_of(name) or "A new metric",
        width=320,
    )
    metric = project.metrics.get(picked)
    name = picked or re.sub(r"\W+", "_", st.text_input("Name", width=320).strip().lower())
    fields: dict[str, object] = {
        "definition": st.text_area(
            "Definition",
            metric.definition if metric else "",
            placeholder="Start with the question. Then say when it succeeds, when it fails, and "
            "when it does not apply.",
        ),
        "example": st.text_area("A worked example", metric.example if metric else "", height=68),
        **(_kept_kind(project, metric) if metric else _new_kind()),
    }
    is_ready = bool(name and fields["definition"]) and access.may("admin")
    is_taken = not picked and name in project.metrics
    if is_taken:
        st.warning("A metric has this name. Pick it above to change it.")
    has_judge = project.judge_version is not None
    row = st.container(horizontal=True)
    if row.button(f"Try on {SIZE} conversations", disabled=not (is_ready and has_judge)):
        access.require("admin")
        draft = draft_project(project, name, fields).metrics[name]
        with st.spinner("Asking the judge"):
            st.session_state["trial"] = draft, *try_metric(project, draft, filters)
    if row.button("Save the metric", type="primary", disabled=is_taken or not is_ready):
        access.require("admin")
        save_metric(project, name, fields)
        st.session_state["saved metric"] = name
        st.rerun()
    draft, tried, spend = st.session_state.get("trial", (None, [], None))
    if draft and draft.name == name:
        st.caption(f"This trial cost {plain(str(spend))}. Its verdicts are not kept.")
        for one in tried:
            _tried(draft, one)


def _kept_kind(project: Project, metric: Metric) -> dict[str, object]:
    """Another scale would leave the stored verdicts with no meaning."""
    own = project.settings.metrics.get(metric.name)
    return own.model_dump(mode="json", include={"scale", "choices"}) if own else {}


def _new_kind() -> dict[str, object]:
    row = st.container(horizontal=True)
    kind = row.selectbox("The answer is", list(_KINDS), format_func=_KINDS.__getitem__, width=320)
    if kind == "scale":
        ends = {"Worst": 1, "Best": 5}.items()
        return {"scale": [row.number_input(label, value=n, width=140) for label, n in ends]}
    if kind == "choice":
        choices = row.text_input("Choices, with commas between").split(",")
        return {"choices": [choice.strip() for choice in choices]}
    return {}


def _tried(metric: Metric, one: Tried) -> None:
    answer = one.answer
    verdict = (
        chip(title_of(answer.value), tone_of(metric, answer.value)) if answer else chip("Failed")
    )
    reason = said(answer.reasoning if answer else one.why_not)
    with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(tag("div", muted(one.opening), verdict, reason))
        conversation_link(one.conversation_id)
