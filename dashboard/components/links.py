"""Ways from one page to another. Each is one step, which the browser's back button undoes."""

import json
from collections.abc import Hashable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TypedDict, Unpack
from urllib.parse import urlencode
from uuid import uuid4

import streamlit as st

from dashboard.components.filters import filters_in_url, period_in_url, present_filters_in_url
from dashboard.components.text import Html, tag
from pipeline.model.condition import Condition
from pipeline.model.filters import Filters

OVERVIEW = "./"  # the first page has no path of its own

_LEAVING = "leaving"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class Wanted(TypedDict, total=False):
    """What is left out stays as the shared filters have it."""

    filters: Filters  # instead of all the shared ones
    days: tuple[date, date]
    agent: Sequence[str]
    model: Sequence[str]
    intent: Sequence[str]
    search: str
    order: str


def page_url(path: str, parameters: Mapping[str, object]) -> str:
    """Under the present filters, unless the parameters name others."""
    given = {
        name: value for name, value in {**present_filters_in_url(), **parameters}.items() if value
    }
    return f"{path}?{urlencode(given, doseq=True, safe=':,()')}".removesuffix("?")


def conversations_url(*conditions: Condition, **wanted: Unpack[Wanted]) -> str:
    parameters: dict[str, object] = {}
    if "filters" in wanted:
        parameters |= filters_in_url(wanted.pop("filters"))
    if "days" in wanted:
        parameters |= period_in_url(*wanted.pop("days"))
    parameters |= {"q": wanted.pop("search", ""), "sort": wanted.pop("order", "")}
    return page_url("conversations", {**parameters, **wanted, "where": list(map(str, conditions))})


def conversation_url(id_: str, metric: str = "") -> str:
    """With a metric, it opens at the message that the verdict on that metric cites."""
    return page_url("conversations", {"id": id_, "at": metric})


def link(url: str, *children: object, css: str = "") -> Html:
    """For a cell of a table, or a number in a sentence."""
    return tag("a", *children, css=f"go {css}", href=url)


def link_button(label: str, url: str) -> None:
    st.html(link(url, label, css="button"), width="content")


def next_step(label: str, path: str, **parameters: object) -> None:
    """To another page. Unlike st.page_link, it puts the filters in the address."""
    st.html(link(page_url(path, parameters), label, css="button onward"), width="content")


def conversations_link(label: str, *conditions: Condition, **wanted: Unpack[Wanted]) -> None:
    link_button(label, conversations_url(*conditions, **wanted))


def conversation_link(id_: str, metric: str = "") -> None:
    link_button("Read", conversation_url(id_, metric))


def go_to(url: str) -> None:
    """For a callback. An element of its own would move the filters, and part them from the URL."""
    st.session_state[_LEAVING] = f"chatgauge.go({json.dumps(url)}); // {uuid4()}"


def scroll_to(*selectors: str, again_for: Hashable) -> None:
    """To the first that the page has. Until `again_for` changes, the reader is left in peace."""
    _run_script(f"chatgauge.scrollTo({json.dumps(selectors)}); // {hash(again_for)}")


def follow_links() -> None:
    """Once on every page. Without it, a link loads the whole dashboard again."""
    st.html(Path(__file__).with_suffix(".css"))
    st.html(Path(__file__).with_name("transcript.css"))
    _run_script(st.session_state.pop(_LEAVING, ""))


def _run_script(script: str) -> None:
    """It runs when it first appears, and again whenever its text changes."""
    html = f'<span class="unseen"></span><script>{_SCRIPT}{script}</script>'
    st.html(html, unsafe_allow_javascript=True)
