"""What changed when, with a form for people's notes."""

import streamlit as st

from dashboard import access
from dashboard.components.text import muted, plain, tag
from dashboard.data import Data
from pipeline.jobs.timeline_notes import LONGEST_NOTE, add_note, remove_note
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.reports.timeline import timeline
from pipeline.warehouse.queries.traffic import totals

MOST_LISTED = 30

_KINDS = {"model": "Model", "judge": "Judge", "note": "Note"}


def show_timeline(data: Data) -> None:
    caption = "Trends mark these, and an alert names those near its start."
    with st.card("Timeline", caption=caption, height="content"):
        if access.may("reviewer"):
            _form(data)
        marks = timeline(data.view)[::-1]
        for mark in marks[:MOST_LISTED]:
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                about = muted(f"{mark.day:%b %d, %Y}", _KINDS[mark.kind])
                st.html(tag("div", tag("div", mark.text, css="said"), about))
                is_mine = mark.id and access.may("reviewer")
                if is_mine and st.button("Remove", key=f"note {mark.id}", type="tertiary"):
                    access.require("reviewer")
                    remove_note(data.project, mark.id or 0)
                    st.rerun()
        if len(marks) > MOST_LISTED:
            st.caption("`chatgauge timeline` lists the older ones.")


def _form(data: Data) -> None:
    with (
        st.form("note", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        newest = data.query(totals, Filters())["last_day"]
        day = st.date_input("Day", newest, format="YYYY-MM-DD", width=150)
        text = st.text_input(
            "What changed", max_chars=LONGEST_NOTE, placeholder="New system prompt"
        )
        is_submitted = st.form_submit_button("Add note")
    if is_submitted:
        access.require("reviewer")
        try:
            add_note(data.project, day, text)
        except ChatgaugeError as error:
            st.error(plain(str(error)))
        else:
            st.rerun()
