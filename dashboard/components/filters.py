"""The filters that every page shares. They live in the URL, so a link keeps them."""

from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, date, datetime, timedelta
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.traffic import counts_by

ALL_DATES, ONE_DAY, CUSTOM = "All dates", "One day", "Custom"
_RECENT_DAYS = {"Last 7 days": 7, "Last 30 days": 30, "Last 90 days": 90}
PAGE_PARAMETER = "p"
_USUAL_DATES = "Last 30 days"
_PICKS = ("agent", "model", "intent")


def shared_filters(data: Data) -> Filters:
    _restate_on_a_new_page()
    with _of_the_frame(), st.container(horizontal=True, gap="small", key="filters"):
        # Apart, since Streamlit stops writing a widget to the URL once another has moved it.
        with st.container(horizontal=True, gap="small", wrap=False):
            first_day, last_day = _dates(data)
        picks = [
            st.multiselect(
                name.title(),
                data.query(counts_by, Filters(), name)[name].sort().to_list(),
                placeholder=f"All {name}s",
                label_visibility="collapsed",
                key=name,
                on_change=_on_change,
                args=(name,),
                bind="query-params",
                persist_state="session",
            )
            for name in _PICKS
        ]
    return Filters(first_day, last_day, *map(tuple, picks))


def present_filters_in_url() -> dict[str, object]:
    dates = st.session_state.get("dates", _USUAL_DATES)
    return {
        "dates": dates != _USUAL_DATES and dates,
        "range": dates == CUSTOM and st.session_state.get("range"),
        "day": dates == ONE_DAY and st.session_state.get("day"),
        **{name: st.session_state.get(name) for name in _PICKS},
    }


def filters_in_url(filters: Filters) -> dict[str, object]:
    picks = zip(_PICKS, (filters.agents, filters.models, filters.intents), strict=True)
    return {**period_in_url(filters.first_day, filters.last_day), **dict(picks)}


def period_in_url(first: date | None, last: date | None) -> dict[str, object]:
    if not (first and last):
        return {"dates": ALL_DATES, "range": None, "day": None}
    if first == last:  # Streamlit would drop the repeated day, and show half a range
        return {"dates": ONE_DAY, "range": None, "day": first}
    return {"dates": CUSTOM, "range": (first, last), "day": None}


def dates_in_words(first: date, last: date) -> str:
    if first == last:
        return f"{last:%b %d, %Y}"
    return f"{first:%b %d}{f', {first.year}' * (first.year != last.year)} to {last:%b %d, %Y}"


def _restate_on_a_new_page() -> None:
    """Now and then the browser draws them anew there, and would go back to their defaults."""
    run, state = get_script_run_ctx(), st.session_state
    if not run or state.get("filtered page") == run.page_script_hash:
        return
    state["filtered page"] = run.page_script_hash
    for key, value in present_filters_in_url().items():
        values = value if isinstance(value, list | tuple) else [value]
        if value and st.query_params.get_all(key) == list(map(str, values)):  # a link may differ
            state[key] = value


def _on_change(key: str) -> None:
    # Once set here, Streamlit writes it to the URL itself. The browser alone sometimes fails to.
    st.session_state[key] = st.session_state[key]
    st.query_params.pop(PAGE_PARAMETER, None)


def _on_other_dates(newest: date) -> None:
    _on_change("dates")
    if st.session_state["dates"] == ONE_DAY and not st.session_state.get("day"):
        st.session_state["day"] = newest


def _of_the_frame() -> AbstractContextManager[None]:
    """Streamlit drops a page's own parameters on the way to another, and on the way back."""
    run = get_script_run_ctx()
    return run.run_with_active_hash(run.pages_manager.main_script_hash) if run else nullcontext()


def _dates(data: Data) -> tuple[date | None, date | None]:
    days = sorted(data.query(counts_by, Filters(), "day")["day"])
    # Counted back from the newest conversation: an old export must not open on an empty page,
    # nor a mistyped year on a single conversation.
    today = datetime.now(UTC).astimezone(data.project.settings.zone).date()
    newest = max((day for day in days if day <= today), default=days[-1])
    choice = st.selectbox(
        "Dates",
        [*_RECENT_DAYS, ALL_DATES, ONE_DAY, CUSTOM],
        index=list(_RECENT_DAYS).index(_USUAL_DATES),
        label_visibility="collapsed",
        key="dates",
        on_change=_on_other_dates,
        args=(newest,),
        bind="query-params",
        persist_state="session",
    )
    if choice == ALL_DATES:
        return None, None
    if choice in _RECENT_DAYS:
        return newest - timedelta(_RECENT_DAYS[choice] - 1), newest
    shared: dict[str, Any] = {
        "format": "YYYY-MM-DD",
        "label_visibility": "collapsed",
        "on_change": _on_change,
        "bind": "query-params",
        "persist_state": "session",
    }
    if choice == ONE_DAY:
        # With no default, the day stays in the URL even while it is the newest.
        day = st.date_input("Day", None, key="day", args=("day",), **shared) or newest
        return day, day
    picked = st.date_input(
        "From and to", (days[0], days[-1]), key="range", args=("range",), **shared
    )
    return (picked[0], picked[-1]) if picked else (None, None)
