"""What went wrong?"""

from collections.abc import Mapping
from math import ceil
from typing import Any

import streamlit as st

from dashboard.components import guidance, intent_editing, transcript
from dashboard.components.label_correction import correct_verdict
from dashboard.components.text import Html, chip, counted, muted, plain, start_in_words, tag
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.reports.conversation import ConversationDetail, conversation_detail
from pipeline.warehouse.flags import SEPARATOR
from pipeline.warehouse.queries.traffic import count_listed, list_conversations, totals

PAGE_SIZE = 20
FLAGGED_FIRST = "Flagged first"


def render(data: Data, filters: Filters) -> None:
    if id_ := st.query_params.get("id"):
        _one(data, id_)
    else:
        _list(data, filters)


def _list(data: Data, filters: Filters) -> None:
    with st.container(horizontal=True):
        search = st.text_input(
            "Search",
            placeholder="Search by id, opening words or flag",
            icon=":material/search:",
            label_visibility="collapsed",
            key="search",
            persist_state="session",
        )
        order = st.selectbox(
            "Order",
            [FLAGGED_FIRST, "Newest first"],
            label_visibility="collapsed",
            width=170,
            key="order",
            persist_state="session",
        )
    found, traffic = data.query(count_listed, filters, search), data.query(totals, filters)
    flagged = "" if search else f", {traffic['flagged']:,} flagged by the judge, people or signals"
    st.caption(f"{counted(found, 'conversation')}{flagged}.")
    rows = st.container(gap="xsmall")
    # A new list starts on its first page; going back to the same one keeps the place.
    key = f"page {hash((filters, search, order, found))}"
    page = st.pagination(max(ceil(found / PAGE_SIZE), 1), key=key, persist_state="session")
    listed = data.query(
        list_conversations, filters, search, order == FLAGGED_FIRST, page - 1, PAGE_SIZE
    )
    st.session_state["listed"] = listed["id"].to_list()
    for facts in listed.iter_rows(named=True):
        with rows.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            opening = tag("div", facts["opening"] or "(The user said nothing.)", css="opening")
            st.html(tag("div", opening, _about(data, facts), _flags(facts)))
            st.button("Read", key=f"open {facts['id']}", on_click=_open, args=[facts["id"]])


def _one(data: Data, id_: str) -> None:
    listed = st.session_state.get("listed", [])
    neighbours = dict(enumerate(listed, -listed.index(id_))) if id_ in listed else {}
    with (buttons := st.container(horizontal=True)):
        st.button("All conversations", icon=":material/arrow_back:", on_click=_open, args=[None])
        for label, step in (("Previous", -1), ("Next", 1)):
            st.button(
                label, on_click=_open, args=[neighbours.get(step)], disabled=step not in neighbours
            )
    detail = conversation_detail(data.view, id_)
    if detail is None:
        st.info("There is no conversation with this id.")
        return
    facts = detail.facts
    with buttons:
        correct_verdict(data, detail)
        intent_editing.correct_one(data, id_, facts["intent"])
    extras = [
        f"{name}: {value}" for name, value in [*detail.tags.items(), *detail.outcomes.items()]
    ]
    st.html(tag("div", _about(data, facts), muted(facts["id"], *extras), _flags(facts)))
    left, right = st.columns([3, 2])
    with left, st.card("Transcript", height="content"):
        st.html(transcript.chat(detail.messages, detail.evidence, detail.cells))
    with right:
        _ratings(data, detail)


def _ratings(data: Data, detail: ConversationDetail) -> None:
    if detail.people:
        with st.card("What people said", height="content"):
            st.html(transcript.peoples_ratings(detail.people, detail.revision))
    judges = dict.fromkeys(cell.verdict.rater for cell in detail.cells if cell.verdict)
    with st.card(
        "The judge's reasoning", caption=plain(", ".join(judges)) or None, height="content"
    ):
        if any(cell.status != "not_sampled" for cell in detail.cells):
            st.html(transcript.verdicts(detail.cells))
        elif detail.cells or not data.view.judges.is_empty():
            st.markdown("Not sampled: the judge scores only a share of each day's conversations.")
        else:
            guidance.no_scores(data.project)
    if detail.local:
        caption = "A guess learned from this project's labels and verdicts, without an LLM."
        with st.card("Local judge", caption=caption, height="content"):
            st.html(transcript.local_scores(detail.local))


def _about(data: Data, facts: Mapping[str, Any]) -> Html:
    when = start_in_words(facts["started_at"], data.project.settings.zone)
    return muted(
        when, facts["agent"], facts["model"], facts["intent"], counted(facts["turns"], "turn")
    )


def _flags(facts: Mapping[str, Any]) -> Html:
    return tag("div", *(chip(why, "bad") for why in facts["flag_reasons"].split(SEPARATOR) if why))


def _open(id_: str | None) -> None:
    if id_ is None:
        st.query_params.pop("id", None)
    else:
        st.query_params["id"] = id_
