"""What does the judge look for?"""

import streamlit as st

from dashboard import access
from dashboard.components.links import next_step
from dashboard.components.pending import show_pending
from dashboard.components.tables import show_table
from dashboard.components.text import plain
from dashboard.data import Data
from dashboard.views.metrics.editor import edit_metric
from pipeline.model.filters import Filters
from pipeline.model.metric import POLICY_METRIC, title_of
from pipeline.project import Project
from pipeline.settings_file import save_judge_settings


def render(data: Data, filters: Filters) -> None:
    project = data.project
    if name := st.session_state.pop("saved metric", None):
        st.success(
            f"{plain(title_of(name))} is saved. The next run scores it, back through history."
        )
    if not access.may("admin"):
        st.info(access.takes("admin", "Changing the metrics or running the judge"))
    if project.base_version is None:
        st.markdown("No judge is connected yet. These are what it will score.")
        next_step("Connect a judge", "connect")
    else:
        show_pending(data)
    with st.card("What the judge scores", caption="Any change here starts a new judge version."):
        _choice(project)
    with st.card("Add or reword a metric"):
        edit_metric(project, filters)
    with st.card("What each metric means"):
        rows = ([title_of(name), metric.definition] for name, metric in project.metrics.items())
        show_table(["Metric", "Definition"], rows, "metrics")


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
