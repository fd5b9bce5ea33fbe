"""What changed when, with a form for people's notes."""

from math import ceil

import streamlit as st

from dashboard import access
from dashboard.components.text import muted, plain, tag
from dashboard.data import Data
from pipeline.jobs.timeline_notes import LONGEST_NOTE, add_note, remove_note
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.reports.timeline import timeline
from pipeline.warehouse.queries.traffic import totals

PAGE_SIZE = 10

_KINDS = {"model": "Model", "judge": "Judge", "note": "Note"}


def show_timeline(data: Data) -> None:
    caption = "New models, new judges and your notes. Trends mark them, and alerts name them."
    with st.card("Timeline", caption=caption, height="content"):
        if access.may("reviewer"):
            _form(data)
        marks = timeline(data.view)[::-1]
        listing, page = st.container(), 1
        if len(marks) > PAGE_SIZE:
            page = st.pagination(ceil(len(marks) / PAGE_SIZE))
        for mark in marks[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            with listing.container(horizontal=True, wrap=False, vertical_alignment="center"):
                about = muted(f"{mark.day:%b %d, %Y}", _KINDS[mark.kind])
                st.html(tag("div", tag("div", mark.text, css="said"), about))
                is_mine = mark.id and access.may("reviewer")
                if is_mine and st.button("Remove", key=f"note {mark.id}", type="tertiary"):
                    access.require("reviewer")
                    remove_note(data.project, mark.id or 0)
                    st.rerun()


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
