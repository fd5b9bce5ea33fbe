"""Who is at the dashboard, and what they may change."""

import os
from pathlib import Path
from urllib.parse import unquote

import streamlit as st

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import PROJECT_VARIABLE
from pipeline.model.team_settings import UNREADABLE_ROLES, Role, Visitor
from pipeline.project import Project

NAME_COOKIE = "chatgauge_name"
LONGEST_NAME = 60


def visitor() -> Visitor:
    """The roles are read each time, so that a change in chatgauge.toml holds at once."""
    # Decided when the server starts: no later edit of the settings can switch login off.
    if "is_logged_in" not in st.user:
        return Visitor(role="admin")
    try:
        project = Project(Path(os.environ[PROJECT_VARIABLE]))
    except ChatgaugeError:
        return Visitor(refusal=UNREADABLE_ROLES)
    return project.settings.dashboard.visitor(st.user.to_dict())


def may(role: Role) -> bool:
    """For what to show. Without login, whoever opens the dashboard owns the project."""
    return visitor().may(role)


def require(role: Role) -> None:
    """Call it before every write. tests/hosting/test_guards.py finds a write that lacks it."""
    if not may(role):
        raise ChatgaugeError(takes(role, "This"))


def takes(role: Role, doing: str) -> str:
    return f"{doing} takes the {role} role. Ask whoever runs this dashboard."


def signature(*, inline: bool = False) -> str:
    """What this person's work is signed with: their email, or without login a name.

    The name is asked for once, in the sidebar or in place, and is empty until then.
    """
    if known := visitor().email or typed_name():
        return known
    with st.container(width=320) if inline else st.sidebar:
        name_field("first name field")
    return ""


def typed_name() -> str:
    kept = unquote(st.context.cookies.get(NAME_COOKIE, ""))
    return " ".join(st.session_state.get("signature", kept).split())[:LONGEST_NAME]


def name_field(key: str) -> None:
    st.text_input(
        "Your name",
        typed_name(),
        max_chars=LONGEST_NAME,
        key=key,
        on_change=lambda: st.session_state.update(signature=st.session_state[key]),
    )
