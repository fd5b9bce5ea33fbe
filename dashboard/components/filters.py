"""The filters that every page shares. They live in the URL, so a link keeps them."""

from datetime import UTC, date, datetime, timedelta

import streamlit as st

from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.traffic import counts_by

ALL_DATES, CUSTOM = "All dates", "Custom"
_RECENT_DAYS = {"Last 7 days": 7, "Last 30 days": 30, "Last 90 days": 90}


def sidebar_filters(data: Data) -> Filters:
    with st.sidebar:
        first_day, last_day = _dates(data)
        picks = [
            st.multiselect(
                name.title(),
                data.query(counts_by, Filters(), name)[name].sort().to_list(),
                placeholder="All",
                key=name,
                bind="query-params",
                persist_state="session",
            )
            for name in ("agent", "model", "intent")
        ]
    return Filters(first_day, last_day, *map(tuple, picks))


def dates_in_words(first: date, last: date) -> str:
    if first == last:
        return f"{last:%b %d, %Y}"
    return f"{first:%b %d}{f', {first.year}' * (first.year != last.year)} to {last:%b %d, %Y}"


def _dates(data: Data) -> tuple[date | None, date | None]:
    days = sorted(data.query(counts_by, Filters(), "day")["day"])
    # Counted back from the newest conversation: an old export must not open on an empty page,
    # nor a mistyped year on a single conversation.
    today = datetime.now(UTC).astimezone(data.project.settings.zone).date()
    newest = max((day for day in days if day <= today), default=days[-1])
    choice = st.selectbox(
        "Dates",
        [*_RECENT_DAYS, ALL_DATES, CUSTOM],
        index=1,
        help="Counted back from the newest conversation.",
        key="dates",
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
        key="range",
        bind="query-params",
        persist_state="session",
    )
    return (picked[0], picked[-1]) if picked else (None, None)
