"""Adds and removes the list's conditions."""

from dataclasses import replace

import streamlit as st

from dashboard.components.links import link
from dashboard.components.text import tag
from dashboard.data import Data
from dashboard.views.conversations.address import Address
from dashboard.views.conversations.wording import condition_in_words, subject, value_in_words
from pipeline.model.condition import ANY_METRIC, FAILED, NO, PENDING, STATUSES, YES, Condition
from pipeline.warehouse.queries.conditions import (
    AMOUNTS,
    FACTS,
    YES_OR_NO,
    common_values,
    rated_metrics,
    tag_names,
)

_SOURCES = ("judge", "human", "survey", "local", "outcome")


def active_conditions(address: Address) -> None:
    def removable(condition: Condition) -> str:
        others = tuple(one for one in address.conditions if one != condition)
        url = address.but(conditions=others).url()
        cross = tag("span", tag("span", "Remove", css="spoken"), " ✕", css="cross")
        return link(url, condition_in_words(condition), cross, css="condition")

    if address.conditions:
        st.html(tag("div", *map(removable, address.conditions), css="conditions"))


def add_condition(data: Data, address: Address) -> None:
    # Once one is added it is a new form, empty and closed.
    key = f"filter {hash(address.conditions)}"
    form = st.popover("Add a filter", icon=":material/filter_list:", key=key, on_change="rerun")
    if not form.open:
        return
    with form, st.container(width=320):
        chosen = st.selectbox(
            "Filter by",
            _subjects(data),
            index=None,
            format_func=subject,
            placeholder="A metric, signal, tag or outcome",
            key=f"{key} subject",
        )
        if chosen:
            added = address.but(conditions=(*address.conditions, _ask(data, chosen)))
            if st.button("Apply", type="primary"):  # a callback would miss a number just typed
                added.show()
                st.rerun()


def _subjects(data: Data) -> list[Condition]:
    rated = sorted(data.query(rated_metrics).rows(), key=lambda row: _SOURCES.index(row[0]))
    is_judged = any(source == "judge" for source, _ in rated)
    return [
        Condition("fact", "flagged"),
        *[Condition("judge", ANY_METRIC)] * is_judged,
        *(Condition(source, metric) for source, metric in rated),
        *(Condition("signal", name) for name in (*YES_OR_NO, *AMOUNTS)),
        *(Condition("tag", name) for name in data.query(tag_names)),
        *(Condition("fact", name) for name in FACTS),
    ]


def _ask(data: Data, chosen: Condition) -> Condition:
    if _is_yes_or_no(data, chosen):
        answer = st.radio("Is", (YES, NO), format_func=str.title, horizontal=True)
        return replace(chosen, values=(answer,))
    if chosen.kind in ("signal", "outcome"):
        left, right = st.columns(2)
        low = left.number_input("From", value=None, step=1.0, format="%g", key=f"from {chosen}")
        high = right.number_input("To", value=None, step=1.0, format="%g", key=f"to {chosen}")
        return replace(chosen, low=low, high=high)
    if chosen.kind in ("tag", "fact"):
        values = st.multiselect(
            "Is any of",
            data.query(common_values, chosen),
            placeholder="Any value",
            accept_new_options=True,
            key=f"values {chosen}",
        )
    else:
        values = st.multiselect(
            "Is any of",
            _answers(data, chosen),
            format_func=value_in_words,
            placeholder="Any answer",
            key=f"values {chosen}",
        )
    return replace(chosen, values=tuple(values))


def _is_yes_or_no(data: Data, chosen: Condition) -> bool:
    if chosen.kind == "outcome":
        return any(one.is_rate for one in data.view.series if one.key == (chosen.name, "outcome"))
    return chosen.name in {"signal": YES_OR_NO, "fact": ["flagged"]}.get(chosen.kind, ())


def _answers(data: Data, chosen: Condition) -> tuple[str, ...]:
    if chosen.name == ANY_METRIC:
        return PENDING, FAILED
    statuses = {"judge": STATUSES, "human": STATUSES[:1]}.get(chosen.kind, ())
    return *data.project.metrics[chosen.name].values, *statuses
