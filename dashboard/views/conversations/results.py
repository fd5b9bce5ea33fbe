"""The list: its search and order, one page of it, and its download."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import ceil
from typing import Any

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components.filters import filters_in_url
from dashboard.components.links import link, link_button, scroll_to
from dashboard.components.markup import marked
from dashboard.components.tables import downloads
from dashboard.components.text import Html, chip, counted, tag
from dashboard.data import Data
from dashboard.views.conversations import filtering, wording
from dashboard.views.conversations.address import PAGE_SIZE, Address
from pipeline.model.condition import Condition, digits
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.model.search import Query
from pipeline.reports.listing import Listing, is_an_id
from pipeline.reports.studies.held import WITHHELD, held_conversations
from pipeline.warehouse.queries.listing import ORDERS, SCORE_ORDERS, Selection

MOST_DOWNLOADED = 100_000
MOST_FLAGS = 4
LAST_READ = "last read"

_SEARCH_HELP = (
    "Finds conversations that have all of your words, in any case and with or without accents. "
    "*Refund* finds *refunded* too. Put quotes around an exact word or phrase."
)


def listing_of(data: Data, filters: Filters, address: Address, place: DeltaGenerator) -> Listing:
    """Only the latest is kept, since one may hold a million ids. `place` shows progress."""
    selection = Selection(filters, address.conditions, address.order)
    key = (
        data.view.warehouse.manifest,
        selection,
        address.search,
        held_conversations(data.project),
    )
    if st.session_state.get("listing", [None])[0] != key:

        def progress(stage: str, done: int, total: int) -> None:
            place.progress(done / total, f"{stage}. This happens once.")

        found = Listing(data.view, selection, Query(address.search), progress)
        st.session_state["listing"] = key, found
        place.empty()
    listing: Listing = st.session_state["listing"][1]
    return listing


def show_list(data: Data, filters: Filters, address: Address) -> None:
    scored = Selection(filters, address.conditions).scored
    if address.order in SCORE_ORDERS and not scored:
        address = replace(address, order=ORDERS[0])
    _controls(data, address, [*ORDERS, *SCORE_ORDERS * bool(scored)])
    with st.container():
        filtering.active_conditions(address)
        if (id_ := address.search.strip()) and is_an_id(data.view, id_):
            link_button("Open the conversation with this id", replace(address, id=id_).url())
        listing = listing_of(data, filters, address, st.empty())
        _count_and_download(data, listing)
    if not listing.count:
        _nothing_found(filters, address)
        return
    pages = ceil(listing.count / PAGE_SIZE)
    address = replace(address, page=min(address.page, pages))
    rows = listing.rows(address.start, PAGE_SIZE)
    passages = listing.passages(rows["id"].to_list())
    shown = (_row(data, address, row, passages, scored) for row in rows.iter_rows(named=True))
    st.html(tag("div", *shown, css="listed"))
    if pages > 1:
        turn = _kept_in_url("page", address.page, lambda page: address.but(page=page))
        st.pagination(pages, **turn)
    scroll_to(".listed .last-read", again_for=address)


def _controls(data: Data, address: Address, orders: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Search",
            placeholder='Search for words, a "phrase" or an id',
            icon=":material/search:",
            label_visibility="collapsed",
            **_kept_in_url("search", address.search, lambda text: address.but(search=text)),
        )
        filtering.add_condition(data, address)
        st.selectbox(
            "Order",
            orders,
            format_func=wording.order_in_words,
            label_visibility="collapsed",
            width=160,
            **_kept_in_url("order", address.order, lambda order: address.but(order=order)),
        )


def _kept_in_url(name: str, value: object, changed: Callable[[Any], Address]) -> dict[str, Any]:
    """A widget's arguments. Streamlit's own binding could not return to the first page too."""
    if st.session_state.get(key := f"list {name}") != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key]).show()}


def _count_and_download(data: Data, listing: Listing) -> None:
    def frame() -> pl.DataFrame:
        return listing.rows(0, MOST_DOWNLOADED, list(data.project.metrics))

    notes = [
        f"{counted(listing.count, 'conversation')}, "
        f"{listing.flagged:,} flagged by the judge, people or signals.",
        f"Some are {WITHHELD}." * bool(held_conversations(data.project)),
        f"A download has the first {MOST_DOWNLOADED:,}." * (listing.count > MOST_DOWNLOADED),
    ]
    if listing.count:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(" ".join(filter(None, notes)), width="content")
            downloads("conversations", frame)
    elif notes[1]:
        st.caption(notes[1])


def _nothing_found(filters: Filters, address: Address) -> None:
    st.info("No conversations match. Try fewer words, remove a filter, or widen the dates.")
    if address.search:
        st.caption(_SEARCH_HELP)
    with st.container(horizontal=True):
        if filters != Filters():
            link_button("Look in all conversations", address.but().url(**filters_in_url(Filters())))
        if address.search or address.conditions:
            link_button("Clear the search and filters", Address().url())


def _row(
    data: Data,
    address: Address,
    facts: Mapping[str, Any],
    passages: Mapping[str, str],
    scored: Condition | None,
) -> Html:
    query, opening = Query(address.search), facts["opening"] or "(The user said nothing.)"
    parts = [
        tag("div", marked(opening, query), css="opening"),
        wording.about(facts, data.project.settings.zone),
    ]
    passage = passages.get(facts["id"], "")
    if passage and not query.spans(opening):
        parts.append(tag("div", marked(passage, query), css="passage"))
    opened = replace(address, id=facts["id"], metric="")
    return link(
        opened.url(),
        tag("div", *parts, wording.flags(facts, *_score(facts, scored), most=MOST_FLAGS)),
        tag("span", "Read", css="read"),
        css="row" + " last-read" * (opened == st.session_state.get(LAST_READ)),
    )


def _score(facts: Mapping[str, Any], scored: Condition | None) -> list[Html]:
    """What the list is sorted by, unless a flag says it already."""
    score = facts.get("list_score")
    if scored is None or score is None or f"{title_of(scored.name)}:" in facts["flag_reasons"]:
        return []
    return [chip(f"{wording.subject(scored)}: {digits(round(score, 2))}")]
