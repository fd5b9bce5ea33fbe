"""Freezing today's labels into a goldset."""

import streamlit as st

from dashboard import access
from dashboard.components.links import next_step
from dashboard.components.text import counted, plain
from dashboard.data import Data
from pipeline.jobs.harness.freeze import freeze
from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import title_of


def freeze_labels(data: Data) -> None:
    with st.popover("Freeze a goldset", icon=":material/ac_unit:"):
        with st.form("freeze", border=False):
            st.caption(
                "A copy of today's labels and their conversations that never changes, on which "
                "the harness compares judges. A settled value replaces the labels it settled."
            )
            name = st.text_input("Name of the goldset", placeholder="spring-review")
            metrics = st.multiselect(
                "Metrics", list(data.project.metrics), format_func=title_of, placeholder="All"
            )
            left, right = st.columns(2)
            first = left.date_input("Conversations from", None)
            last = right.date_input("Until", None)
            if not st.form_submit_button("Freeze", type="primary"):
                return
        try:
            access.require("reviewer")
            goldset, earlier = freeze(data.project, name.strip(), first, last, metrics)
        except ChatgaugeError as error:
            st.error(plain(str(error)))
            return
        st.success(
            f"Froze {counted(goldset.labels, 'label')} on "
            f"{counted(goldset.conversations, 'conversation')} as {plain(goldset.name)}."
            + (f" {earlier:,} of them were given on an earlier text." if earlier else "")
        )
        next_step("Test judges on it", "harness")
