"""The frame around every page: the project, the navigation and the shared filters."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from dashboard import access
from dashboard.components.account import show_account, show_refusal
from dashboard.components.coverage import show_coverage
from dashboard.components.filters import filters_in_url, shared_filters
from dashboard.components.links import follow_links, link_button, page_url
from dashboard.components.text import plain, tag
from dashboard.data import Data, current_data
from dashboard.views import (
    agreement,
    alerts,
    compare,
    conversations,
    exemplars,
    failures,
    harness,
    importing,
    intents,
    judge_setup,
    local_judge,
    metrics,
    nps,
    overview,
    review,
    runs,
    studies,
)
from pipeline.jobs.review.publishing import wait_for_labels
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.traffic import conversation_count

Render = Callable[[Data, Filters], None]


class _Page(NamedTuple):
    title: str
    path: str
    icon: str
    render: Render | None = None  # None for the import, which needs no conversations
    shows_scores: bool = True
    is_filtered: bool = True


_SECTIONS = {
    "How is quality moving?": [
        _Page("Overview", "overview", "monitoring", overview.render),
        _Page("Alerts", "alerts", "notifications", alerts.render, False),
    ],
    "What went wrong?": [
        _Page("What goes wrong", "failures", "report", failures.render),
        _Page("Conversations", "conversations", "forum", conversations.render, False),
        _Page("Intents", "intents", "category", intents.render),
    ],
    "Did the change help?": [
        _Page("Compare", "compare", "compare_arrows", compare.render),
        _Page("Blind studies", "studies", "visibility_off", studies.render, False, False),
    ],
    "Can the judge be trusted?": [
        _Page("Review", "review", "rate_review", review.render, False, False),
        _Page("Judge against people", "judge", "balance", agreement.render),
        _Page("NPS", "nps", "thumbs_up_down", nps.render),
        _Page("Exemplars", "exemplars", "school", exemplars.render, False, False),
        _Page("Local judge", "local", "memory", local_judge.render, False),
        _Page("Harness", "harness", "science", harness.render, False, False),
    ],
    "Set-up": [
        _Page("Import", "import", "upload"),
        _Page("Connect a judge", "connect", "power", judge_setup.render, False, False),
        _Page("Metrics", "metrics", "rule", metrics.render, False, False),
        _Page("Runs", "runs", "history", runs.render, False, False),
    ],
}


def main() -> None:
    here = Path(__file__).parent
    st.set_page_config(page_icon=here / "icon.svg", layout="wide", initial_sidebar_state=250)
    st.logo(here / "logo.svg", icon_image=here / "icon.svg")
    st.html(here / "style.css")
    follow_links()
    sections = {
        section: [
            st.Page(partial(_show, p), title=p.title, url_path=p.path, icon=f":material/{p.icon}:")
            for p in pages
        ]
        for section, pages in _SECTIONS.items()
    }
    # The server turns strangers away. This stops someone whose role ends while they are here.
    if not (visitor := access.visitor()).role:
        st.navigation(sections, position="hidden")
        show_refusal(visitor)
        return
    try:
        st.navigation(sections, expanded=True).run()
    except ChatgaugeError as error:
        st.error(plain(str(error)))
    show_account(visitor)


def _show(page: _Page) -> None:
    if page.path != "review":  # so that a label is on the next page that its author opens
        wait_for_labels(review.WAIT_SECONDS)
    data = current_data()
    is_empty = not data.query(conversation_count, Filters())
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        st.title(
            "Import your conversations" if is_empty else page.title, anchor=False, width="content"
        )
        if notice := data.project.settings.notice:
            st.html(tag("div", notice, css="notice"), width="content")
    if page.render is None or is_empty:
        importing.render(data.project, has_conversations=not is_empty)
        return
    if not page.is_filtered:
        page.render(data, Filters())
        return
    filters = shared_filters(data)
    # A link to one conversation must open whatever the filters are.
    is_link = page.path == "conversations" and "id" in st.query_params
    if not is_link and not data.query(conversation_count, filters):
        st.info("No conversations match the filters. Widen the dates, or clear a filter.")
        link_button("Clear the filters", page_url("", filters_in_url(Filters())))
        return
    if page.shows_scores:
        show_coverage(data, filters)
    page.render(data, filters)


# The worker processes of an import load this file too, under another name.
if __name__ == "__main__":
    main()
