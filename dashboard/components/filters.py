"""The filters that every page shares. They live in the URL, so a link keeps them."""

from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, date, datetime, timedelta

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.traffic import counts_by

ALL_DATES, CUSTOM = "All dates", "Custom"
_RECENT_DAYS = {"Last 7 days": 7, "Last 30 days": 30, "Last 90 days": 90}
PAGE_PARAMETER = "p"
_USUAL_DATES = "Last 30 days"
_PICKS = ("agent", "model", "intent")


def shared_filters(data: Data) -> Filters:
    with _of_the_frame(), st.container(horizontal=True, gap="small", key="filters"):
        first_day, last_day = _dates(data)
        picks = [
            st.multiselect(
                name.title(),
                data.query(counts_by, Filters(), name)[name].sort().to_list(),
                placeholder=f"All {name}s",
                label_visibility="collapsed",
                key=name,
                on_change=_to_first_page,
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
        **{name: st.session_state.get(name) for name in _PICKS},
    }


def filters_in_url(filters: Filters) -> dict[str, object]:
    picks = zip(_PICKS, (filters.agents, filters.models, filters.intents), strict=True)
    return {**period_in_url(filters.first_day, filters.last_day), **dict(picks)}


def period_in_url(first: date | None, last: date | None) -> dict[str, object]:
    if first and last:
        return {"dates": CUSTOM, "range": (first, last)}
    return {"dates": ALL_DATES, "range": None}


def dates_in_words(first: date, last: date) -> str:
    if first == last:
        return f"{last:%b %d, %Y}"
    return f"{first:%b %d}{f', {first.year}' * (first.year != last.year)} to {last:%b %d, %Y}"


def _to_first_page() -> None:
    st.query_params.pop(PAGE_PARAMETER, None)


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
        [*_RECENT_DAYS, ALL_DATES, CUSTOM],
        index=list(_RECENT_DAYS).index(_USUAL_DATES),
        label_visibility="collapsed",
        key="dates",
        on_change=_to_first_page,
        bind="query-params",
        persist_state="session",
    )
    if choice == ALL_DATES:
        return None, None
    if choice != CUSTOM:
        return newest - timedelta(_RECENT_DAYS[choice] - 1), newest
    picked = st.date_input(
        "From and to",
        (days[0], days[-1]),
        format="YYYY-MM-DD",
        label_visibility="collapsed",
        key="range",
        on_change=_to_first_page,
        bind="query-params",
        persist_state="session",
    )
    return (picked[0], picked[-1]) if picked else (None, None)
