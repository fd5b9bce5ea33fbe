"""The frame around every page: the project, the navigation and the shared filters."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dashboard.components import guidance
from dashboard.components.filters import sidebar_filters
from dashboard.components.text import plain
from dashboard.data import Data, current_data
from dashboard.views import agreement, compare, conversations, nps, overview
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.traffic import totals


def _page(render: Callable[[Data, Filters], None], title: str, path: str, icon: str) -> st.Page:
    def show() -> None:
        try:
            _show(render, title)
        except ChatgaugeError as error:
            st.error(plain(str(error)))

    return st.Page(show, title=title, url_path=path, icon=f":material/{icon}:", default=not path)


def _show(render: Callable[[Data, Filters], None], title: str) -> None:
    data = current_data()
    if notice := data.project.settings.notice:
        st.info(plain(notice), icon=":material/info:")
    st.title(title, anchor=False)
    if not data.query(totals, Filters())["conversations"]:
        guidance.no_conversations(data.project)
        return
    filters = sidebar_filters(data)
    # A link to one conversation must open whatever the filters are.
    if data.query(totals, filters)["conversations"] or "id" in st.query_params:
        render(data, filters)
    else:
        st.info("No conversations match the filters. Widen the dates, or clear a filter.")


st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
st.html(Path(__file__).with_name("style.css"))
st.navigation(
    [
        _page(overview.render, "Overview", "", "monitoring"),
        _page(conversations.render, "Conversations", "conversations", "forum"),
        _page(agreement.render, "Judge against people", "judge", "balance"),
        _page(nps.render, "NPS", "nps", "thumbs_up_down"),
        _page(compare.render, "Compare", "compare", "compare_arrows"),
    ]
).run()
