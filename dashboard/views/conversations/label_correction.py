"""Correcting a verdict while reading its conversation."""

import streamlit as st

from dashboard import access
from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.jobs.review.labels import Answer, Saved, save_correction, take_back
from pipeline.model.metric import NOT_APPLICABLE, title_of
from pipeline.model.rating import BLIND
from pipeline.model.review import LONGEST_NOTE
from pipeline.reports.conversation import ConversationDetail


def correct_verdict(data: Data, detail: ConversationDetail) -> None:
    if not access.may("reviewer"):
        return
    id_ = detail.facts["id"]
    # A new key after each change closes it and empties its fields.
    key = f"correction {id_} {hash(tuple(detail.people))}"
    with st.popover("Correct a verdict", icon=":material/rate_review:", key=key):
        if not (rater := access.signature(inline=True)):
            st.caption("Type your name and press Enter: a correction is signed with it.")
            return
        _form(data, detail, rater, key)
        for metric, label in detail.people:
            if (label.source, label.rater) == ("human", rater) and label.selection not in BLIND:
                words = f"Take back: {title_of(metric.name)}, {label.selection}"
                if st.button(plain(words), type="tertiary", icon=":material/undo:"):
                    access.require("reviewer")
                    take_back(data.project, Saved(label))
                    st.rerun()


def _form(data: Data, detail: ConversationDetail, rater: str, key: str) -> None:
    metrics = data.project.metrics
    names = dict.fromkeys([*(cell.metric.name for cell in detail.cells), *metrics])
    metric = metrics[st.selectbox("Metric", list(names), format_func=title_of, key=f"{key} metric")]
    with st.form(f"{key} {metric.name}", border=False):
        st.caption(plain(metric.definition))
        value = st.pills(
            "It should be",
            [*metric.values, NOT_APPLICABLE],
            format_func=lambda value: plain(title_of(value)),
        )
        note = st.text_input("Why (optional)", max_chars=LONGEST_NOTE)
        st.caption(
            "It is kept beside the judge's verdict and teaches the judge. You have seen the "
            "verdict, so it stays out of the estimates."
        )
        if not st.form_submit_button("Save the correction", type="primary"):
            return
    if value is None:
        st.warning("Pick what it should be.")
        return
    access.require("reviewer")
    answer = Answer(rater, metric, value, note)
    save_correction(data.project, detail.facts["id"], detail.revision, answer)
    st.rerun()
