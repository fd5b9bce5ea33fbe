"""Shows people who the dashboard takes them for."""

from urllib.parse import quote

import streamlit as st

from dashboard import access
from dashboard.components.text import muted, plain
from pipeline.model.team_settings import Visitor

_YEAR_SECONDS = 365 * 24 * 3600


def show_account(visitor: Visitor) -> None:
    with st.sidebar:
        if visitor.email:
            st.html(muted(visitor.email, visitor.role))
            st.button("Sign out", icon=":material/logout:", type="tertiary", on_click=st.logout)
        elif name := access.typed_name():
            access.name_field("name field")
            _keep_in_browser(name)


def show_refusal(visitor: Visitor) -> None:
    st.warning(plain(visitor.refusal))
    st.button("Sign in again", on_click=st.logout)


def _keep_in_browser(name: str) -> None:
    """Streamlit reads cookies but cannot set one. Quoted, the name holds nothing but text."""
    cookie = f"{access.NAME_COOKIE}={quote(name, safe='')}; path=/; max-age={_YEAR_SECONDS}"
    st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)
