"""Ways from one page to another."""

from collections.abc import Sequence

import streamlit as st


def page_at(path: str) -> st.Page:
    """Streamlit knows a page by its path, so a view can name another without importing it."""
    return st.Page(lambda: None, title=path, url_path=path)


def open_conversations(**wanted: str | Sequence[str]) -> None:
    """Go to the list, under the present filters and these."""
    st.session_state["wanted"] = {"search": "", **wanted}
    st.switch_page(page_at("conversations"))


def apply_wanted_filters() -> None:
    """Call it before the filters' widgets exist: their values cannot be set afterwards."""
    st.session_state.update(st.session_state.pop("wanted", {}))


def conversation_link(id_: str) -> None:
    st.page_link(page_at("conversations"), label="Read", query_params={"id": id_})
