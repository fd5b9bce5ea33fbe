"""The frame around every page: the project, the navigation and the shared filters."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from dashboard.components.filters import sidebar_filters
from dashboard.components.links import apply_wanted_filters
from dashboard.components.text import plain
from dashboard.data import Data, current_data
from dashboard.views import agreement, compare, conversations, importing, intents, nps, overview
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.traffic import totals

Render = Callable[[Data, Filters], None]

# Each with its title, path and icon.
_ANSWERS: list[tuple[Render, str, str, str]] = [
    (overview.render, "Overview", "overview", "monitoring"),
    (conversations.render, "Conversations", "conversations", "forum"),
    (intents.render, "Intents", "intents", "category"),
    (agreement.render, "Judge against people", "judge", "balance"),
    (nps.render, "NPS", "nps", "thumbs_up_down"),
    (compare.render, "Compare", "compare", "compare_arrows"),
]


def main() -> None:
    st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    pages = [
        st.Page(
            partial(_show, render, title), title=title, url_path=path, icon=f":material/{icon}:"
        )
        for render, title, path, icon in [*_ANSWERS, (None, "Import", "import", "upload")]
    ]
    try:
        st.navigation(pages).run()
    except ChatgaugeError as error:
        st.error(plain(str(error)))


def _show(render: Render | None, title: str) -> None:
    data = current_data()
    if notice := data.project.settings.notice:
        st.info(plain(notice), icon=":material/info:")
    is_empty = not data.query(totals, Filters())["conversations"]
    st.title("Import your conversations" if is_empty else title, anchor=False)
    if render is None or is_empty:
        importing.render(data.project)
        return
    apply_wanted_filters()
    filters = sidebar_filters(data)
    # A link to one conversation must open whatever the filters are.
    is_link = render is conversations.render and "id" in st.query_params
    if is_link or data.query(totals, filters)["conversations"]:
        render(data, filters)
    else:
        st.info("No conversations match the filters. Widen the dates, or clear a filter.")


# The worker processes of an import load this file too, under another name.
if __name__ == "__main__":
    main()
