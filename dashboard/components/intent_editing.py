"""Renaming, merging and correcting intents."""

import streamlit as st

from dashboard import access
from dashboard.components.progress import progress_bar
from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.jobs.intents.edits import correct_intent, rename_intents, show_as, update_intents
from pipeline.model.filters import Filters
from pipeline.model.intent import LONGEST_NAME, OTHER
from pipeline.reports.intents import intent_setup
from pipeline.warehouse.queries.traffic import counts_by


def correct_one(data: Data, id_: str, current: str) -> None:
    if not access.may("reviewer"):
        return
    with st.popover("Correct the intent", icon=":material/edit:"):
        names = list(dict.fromkeys([*_names(data), OTHER]))
        picked = st.selectbox(
            "Pick one, or type a new name",
            names,
            index=names.index(current),
            accept_new_options=True,
            key=f"intent of {id_} {current}",
        )
        st.caption("The next run learns from it for similar conversations.")
    if picked != current:
        access.require("reviewer")
        correct_intent(data.project, [id_], picked)
        st.rerun()


def edit_all(data: Data) -> None:
    if not access.may("admin"):
        return
    setup = intent_setup(data.view)
    with st.card("Rename or merge", caption=plain(setup.in_words)):
        with st.form("rename", clear_on_submit=True, border=False):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            options = [name for name in _names(data) if name != OTHER]
            old = row.multiselect("One intent to rename, or several to merge", options)
            new = row.text_input("New name", max_chars=LONGEST_NAME)
            if row.form_submit_button("Save") and old:
                access.require("admin")
                rename_intents(data.project, old, new, progress_bar())
                st.rerun()
        for own, name in setup.renamed.items():
            row = st.container(horizontal=True, vertical_alignment="center")
            row.caption(f"{plain(own)} → {plain(name)}", width="content")
            if row.button("Undo", key=f"undo {own}", type="tertiary"):
                access.require("admin")
                show_as(data.project, {own: own}, progress_bar())
                st.rerun()
        row = st.container(horizontal=True)
        learn = setup.has_corrections and row.button("Learn from the corrections now")
        afresh = setup.is_discovered and row.button(
            "Find the topics again", help="From today's traffic. Every conversation is reassigned."
        )
        if learn or afresh:
            access.require("admin")
            update_intents(data.project, progress_bar(), relearn=afresh)
            st.rerun()


def _names(data: Data) -> list[str]:
    return sorted(data.query(counts_by, Filters(), "intent")["intent"], key=str.casefold)
