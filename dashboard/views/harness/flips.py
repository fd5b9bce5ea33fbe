"""The cases on which a variant of the judge answered differently from the first."""

from collections import Counter

import streamlit as st

from dashboard.components.text import Html, Tone, chip, tag
from dashboard.components.transcript import chat
from pipeline.model.metric import title_of
from pipeline.project import Project
from pipeline.reports.harness.goldsets import Case, read_case
from pipeline.reports.harness.report import Flip, HarnessReport

_CHANGES = {"broke": "Broke", "fixed": "Fixed", "neither": "Neither"}


def show_flips(project: Project, report: HarnessReport, variant: str, metric: str) -> None:
    flips = [flip for flip in report.flips if (flip.variant, flip.metric) == (variant, metric)]
    if not flips:
        st.caption("No answer differs on this metric.")
        return
    counts, key = (
        Counter(flip.change for flip in flips),
        f"{report.goldset.name} {variant} {metric}",
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    change = row.segmented_control(
        "Cases that it",
        options := [change for change in _CHANGES if counts[change]],
        default=options[0],
        required=True,
        format_func=lambda change: f"{_CHANGES[change]} {counts[change]:,}",
        key=f"change {key}",
    )
    chosen = [flip for flip in flips if flip.change == change]
    number = row.number_input(
        f"Case, of {len(chosen):,}", 1, len(chosen), width=160, key=f"case {key} {change}"
    )
    flip = chosen[number - 1]
    case = read_case(project, report.goldset.name, flip.conversation_id, metric)
    left, right = st.columns([3, 2], gap="medium")
    left.html(chat(case.messages))
    right.html(_answers(case, flip, report.variants[0].name))


def _answers(case: Case, flip: Flip, first: str) -> Html:
    results = {result.variant: result for result in case.results}
    parts = [_answer(x.rater, x.value, "", "a person's label", x.note) for x in case.labels]
    for name in (first, flip.variant):
        if (result := results.get(name)) and result.value:
            tone: Tone = "good" if result.value in flip.people else "bad"
            sure = f"{result.confidence or 0:.0%} sure"
            parts.append(_answer(name, result.value, tone, sure, result.reason))
    return tag("div", *parts, tag("div", f"Conversation {flip.conversation_id}", css="muted"))


def _answer(who: str, value: str, tone: Tone, aside: str, reason: str) -> Html:
    return tag(
        "div",
        tag("b", who),
        chip(title_of(value), tone),
        tag("span", aside, css="muted"),
        tag("div", reason, css="said"),
        css="rating",
    )
