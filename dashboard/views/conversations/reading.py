"""One conversation, its ratings, and the ways to its neighbours in the list."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import guidance, intent_editing, transcript
from dashboard.components.links import link, scroll_to
from dashboard.components.text import Html, muted, plain, tag
from dashboard.data import Data
from dashboard.views.conversations import wording
from dashboard.views.conversations.address import PAGE_SIZE, Address
from dashboard.views.conversations.label_correction import correct_verdict
from dashboard.views.conversations.results import LAST_READ, listing_of
from pipeline.model.filters import Filters
from pipeline.model.search import Query
from pipeline.reports.conversation import ConversationDetail, conversation_detail
from pipeline.reports.listing import Listing
from pipeline.reports.studies.held import WITHHELD, held_conversations


def show_one(data: Data, filters: Filters, address: Address) -> None:
    st.session_state[LAST_READ] = replace(address, metric="")
    with (buttons := st.container(horizontal=True, vertical_alignment="center")):
        place = st.empty()
        place.html(_steps(data, filters, address, place))
    detail = conversation_detail(data.view, address.id)
    if detail is None:
        is_held = address.id in held_conversations(data.project)
        st.info(
            f"This conversation is {WITHHELD}."
            if is_held
            else "There is no conversation with this id. Look for it in the list."
        )
        return
    facts = detail.facts
    with buttons:
        correct_verdict(data, detail)
        intent_editing.correct_one(data, address.id, facts["intent"])
    extras = (
        wording.field(name, value)
        for name, value in [*detail.tags.items(), *detail.outcomes.items()]
    )
    about = wording.about(facts, data.project.settings.zone)
    st.html(tag("div", about, muted(facts["id"], *extras), wording.flags(facts)))
    left, right = st.columns([3, 2])
    with left, st.card("Transcript", height="content", key="transcript"):
        _transcript(detail, address)
    with right:
        _ratings(data, detail)
    scroll_to(".sought:not(.cited) mark", ".sought", again_for=address)


def _transcript(detail: ConversationDetail, address: Address) -> None:
    formats_all = len(detail.messages) > transcript.FORMATTED_NEARBY and st.toggle(
        f"Format all {len(detail.messages):,} messages",
        help="Messages far from where this one opens are plain text, so that it opens quickly.",
        key=f"format {address.id}",
    )
    asked = [address.metric, *(condition.name for condition in address.conditions)]
    said_of_it = detail.evidence, detail.cells
    st.html(
        transcript.chat(detail.messages, *said_of_it, Query(address.search), asked, formats_all)
    )


def _steps(data: Data, filters: Filters, address: Address, place: DeltaGenerator) -> Html:
    # Remembered, since correcting a verdict may move it in the list, or out of it.
    if st.session_state.get("neighbours", [None])[0] != (filters, address):
        neighbours = _neighbours(listing_of(data, filters, address, place), address)
        st.session_state["neighbours"] = (filters, address), neighbours
    position, before, after = st.session_state["neighbours"][1]

    def step(label: str, key: str, to: Address | None) -> Html:
        inside = label, tag("kbd", key.upper())
        if to is None:
            return tag("span", *inside, css="button disabled")
        return link(to.url(), *inside, css=f"button key-{key}")

    steps = [step("All conversations", "u", replace(address, id="", metric=""))]
    if position:
        steps += [step("Previous", "k", before), step("Next", "j", after), muted(position)]
    return tag("div", *steps, css="steps")


def _neighbours(listing: Listing, address: Address) -> tuple[str, Address | None, Address | None]:
    start = max(address.start - 1, 0)
    near = dict(enumerate(listing.rows(start, PAGE_SIZE + 3)["id"], start))
    position = next((at for at, id_ in near.items() if id_ == address.id), None)
    if position is None:
        return "", None, None
    before, after = (
        replace(address, id=near[at], page=at // PAGE_SIZE + 1) if at in near else None
        for at in (position - 1, position + 1)
    )
    return f"{position + 1:,} of {listing.count:,}", before, after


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
