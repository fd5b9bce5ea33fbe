"""Lets the user correct what each column of a table holds, and who each sender is."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from dashboard.components.text import plain
from pipeline.ingest.tables.columns import NEEDS
from pipeline.ingest.tables.layout import Description, describe_table
from pipeline.model.settings import Settings
from pipeline.model.source_settings import FIELDS

_LAYOUTS = {
    "messages": "One message",
    "transcripts": "A whole conversation",
    "exchanges": "A question and its answer",
}
_ROLES = {
    "user": "The user",
    "assistant": "The assistant",
    "human": "A person on your side",
    "system": "The system prompt",
    "tool": "A tool",
    "note": "An internal note",
}
_OPTIONAL = ("id", "at", "started_at", "sequence", "user_id", "agent", "model", "task_id")


def corrected_settings(path: Path, settings: Settings, key: str) -> Settings:
    """The settings, with only what the user changed added to them."""
    found = describe_table(path, settings)
    if not found.columns:
        return settings
    is_unclear = bool(found.missing) or None in found.senders.values()
    with st.expander("Columns and senders", expanded=is_unclear):
        if columns := _changed_columns(found, key):
            settings = _with_source(settings, columns=settings.source.columns | columns)
            found = describe_table(path, settings)
        if changed := _changed_roles(found.senders, key):
            moved = {sender.casefold() for sender in changed}
            roles = {
                role: (
                    *(s for s in settings.source.roles.get(role, ()) if s.casefold() not in moved),
                    *(sender for sender, its_role in changed.items() if its_role == role),
                )
                for role in _ROLES
            }
            settings = _with_source(settings, roles={r: s for r, s in roles.items() if s})
    return settings


def with_date_order(settings: Settings, key: str) -> Settings:
    orders = {True: "3 April", False: "March 4"}
    day_first = st.radio(
        "03/04 in this file means",
        list(orders),
        index=None,
        format_func=orders.__getitem__,
        horizontal=True,
        key=f"{key} dates",
    )
    return _with_source(settings, day_first=day_first)


def _changed_columns(found: Description, key: str) -> dict[str, str]:
    layout = st.radio(
        "Each row is",
        list(_LAYOUTS),
        index=list(_LAYOUTS).index(found.layout),
        format_func=_LAYOUTS.__getitem__,
        horizontal=True,
        key=f"{key} layout",
    )
    # The fields of the other layouts must be empty, or the table could be read as one of those.
    picked = {field: "" for needs in NEEDS.values() for field in needs}
    with st.grid(4, min_column_width=200) as grid:
        for field in dict.fromkeys([*NEEDS[layout], *_OPTIONAL]):
            column = found.mapping.get(field)
            with grid.cell():
                picked[field] = (
                    st.selectbox(
                        FIELDS[field].capitalize(),
                        options := ["", *found.columns],
                        index=options.index(column or ""),
                        format_func=lambda name: name or "(none)",
                        key=f"{key} column {field}",
                    )
                    or ""
                )
    return {f: column for f, column in picked.items() if column != found.mapping.get(f, "")}


def _changed_roles(senders: Mapping[str, str | None], key: str) -> dict[str, str]:
    changed = {}
    if senders:
        st.caption("Who is each sender?")
    with st.grid(4, min_column_width=200) as grid:
        for sender, role in senders.items():
            with grid.cell():
                picked = st.selectbox(
                    plain(sender),
                    list(_ROLES),
                    index=None if role is None else list(_ROLES).index(role),
                    format_func=_ROLES.__getitem__,
                    placeholder="Choose",
                    key=f"{key} sender {sender}",
                )
            if picked and picked != role:
                changed[sender] = picked
    return changed


def _with_source(settings: Settings, **changes: object) -> Settings:
    return settings.model_copy(update={"source": settings.source.model_copy(update=changes)})
