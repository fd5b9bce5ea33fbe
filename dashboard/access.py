"""Who is at the dashboard, and what they may change."""

from typing import Literal

import streamlit as st

Role = Literal["viewer", "reviewer", "admin"]


def may(role: Role) -> bool:
    """On loopback, whoever opens the dashboard owns the project."""
    return True


def require(role: Role) -> None:
    """Call it before every write."""


def signature() -> str:
    """The name that this person's work is signed with. It is asked for once; empty until then."""
    name = st.sidebar.text_input("Your name", st.session_state.get("signature", ""), max_chars=60)
    st.session_state["signature"] = " ".join(name.split())
    return str(st.session_state["signature"])
