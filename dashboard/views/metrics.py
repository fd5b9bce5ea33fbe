"""What does the judge look for?"""

import streamlit as st

from dashboard import access
from dashboard.components import guidance
from dashboard.components.metric_editor import edit_metric
from dashboard.components.progress import progress_bar
from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.jobs.forecast import forecast
from pipeline.model.filters import Filters
from pipeline.model.metric import POLICY_METRIC, title_of
from pipeline.project import Project
from pipeline.reports import wording
from pipeline.run import run
from pipeline.settings_file import save_judge_settings


def render(data: Data, filters: Filters) -> None:
    project = data.project
    if name := st.session_state.pop("saved metric", None):
        st.success(
            f"{plain(title_of(name))} is saved. The next run scores it, back through history."
        )
    if not access.may("admin"):
        st.info(access.takes("admin", "Changing the metrics or running the judge"))
    _pending(project)
    with st.card("What the judge scores", caption="Any change here starts a new judge version."):
        _choice(project)
    with st.card("Add or reword a metric"):
        edit_metric(project, filters)


def _pending(project: Project) -> None:
    if project.judge_version is None:
        with st.card("No judge yet"):
            guidance.no_scores(project)
        return
    if account := st.session_state.pop("judged", None):
        lines = [*wording.judge_account(account), account.fault or ""]
        (st.warning if account.fault else st.success)(plain(" ".join(lines)))
    if (expected := forecast(project)).calls:
        with st.card("Waiting for the judge"):
            st.markdown(plain(" ".join(expected.lines())))
            if st.button("Score them now", disabled=not access.may("admin")):
                access.require("admin")
                st.session_state["judged"] = run(project, progress=progress_bar())
                st.rerun()


def _choice(project: Project) -> None:
    scored = [metric.name for metric in project.base_rubric.metrics]
    picked = st.multiselect(
        "Metrics", list(project.metrics), scored, format_func=title_of, wrap=True
    )
    policy = saved = project.settings.judge.policy
    if POLICY_METRIC in picked:
        policy = st.text_area("Your policy", saved, placeholder="The rules that it must keep to.")
    is_changed = bool(picked) and (set(picked), policy) != (set(scored), saved)
    if st.button("Save the choice", disabled=not (is_changed and access.may("admin"))):
        access.require("admin")
        save_judge_settings(project.folder, metrics=picked, policy=policy)
        st.rerun()
