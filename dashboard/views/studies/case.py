"""One case: what there is to read, and the form for an evaluation of it."""

from collections.abc import Mapping
from textwrap import shorten
from typing import TypeVar, get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components.text import muted, plain, tag
from dashboard.components.transcript import chat, said
from pipeline.model.study import (
    LABELS,
    SCORES,
    Case,
    Confidence,
    CriticalError,
    Design,
    Evaluation,
    Label,
    Mark,
    Preference,
)
from pipeline.studies.evidence import NO_REPLY, as_text, citable, occurs_in

T = TypeVar("T", bound=str)

OPTION_CHARS = 110


def show_case(case: Case, evidence: Mapping[str, str], titles: Mapping[Label, str] = {}) -> None:
    left, right = st.columns(2)
    with left, st.card("The conversation so far"):
        if case.context:
            st.html(chat(case.context))
        else:
            st.caption("Each response is a whole conversation on one task. Judge the assistant.")
    with right, st.card("Facts and policy"):
        st.html(tag("div", *(said(f"{number}. {text}") for number, text in evidence.items())))
    for label, column in zip(LABELS, st.columns(2), strict=True):
        messages = case.responses[label]
        with column, st.card(plain(titles.get(label, f"Response {label}"))):
            if len(messages) > 1:
                st.html(chat(messages))
            else:
                st.html(muted(text) if (text := as_text(messages)) == NO_REPLY else said(text))


def evaluation_form(design: Design, case: Case, saved: Evaluation, key: str) -> Evaluation:
    """Return what the form holds now."""
    scores, errors = {}, {}
    for label, column in zip(LABELS, st.columns(2), strict=True):
        with column, st.container(border=True, gap="xsmall"):
            scores[label] = _scores(design, label, saved.scores[label], key)
            if error := _critical_error(design, case, label, saved.errors.get(label), key):
                errors[label] = error
    row = st.container(horizontal=True, gap="large")
    preference = _choice(row, "Which is better?", Preference, saved.preference, f"{key} better")
    confidence = _choice(row, "How sure are you?", Confidence, saved.confidence, f"{key} sure")
    mark = _choice(row, "This case is", Mark, saved.mark, f"{key} mark")
    reason = st.text_area("Why? Point to the evidence.", saved.reason, height=68, key=f"{key} why")
    return Evaluation(
        scores=scores,
        preference=preference,
        reason=reason.strip(),
        confidence=confidence,
        errors=errors,
        mark=mark or "clear",
        seconds=saved.seconds,
    )


def _choice(place: DeltaGenerator, label: str, kind: object, saved: T | None, key: str) -> T | None:
    options: tuple[T, ...] = get_args(kind)
    return place.segmented_control(
        label, options, default=saved, required=True, format_func=str.capitalize, key=key
    )


def _scores(design: Design, label: Label, saved: Mapping[str, int], key: str) -> dict[str, int]:
    st.caption(f"Score {label}. A 5 is always the best.")
    scores = {}
    for d in design.rubric:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(d.title, help=f"**5:** {d.best}  \n**1:** {d.worst}", width="stretch")
            if score := st.segmented_control(
                f"{label}: {d.title}",
                SCORES,
                default=saved.get(d.name),
                required=True,
                label_visibility="collapsed",
                key=f"{key} {label} {d.name}",
            ):
                scores[d.name] = score
    return scores


def _critical_error(
    design: Design, case: Case, label: Label, saved: CriticalError | None, key: str
) -> CriticalError | None:
    key = f"{key} {label} error"
    if not st.checkbox(f"{label} has a critical error", bool(saved), key, plain(design.critical)):
        return None
    saved, evidence = saved or CriticalError(), citable(case, design.facts, design.policy)
    quote = st.text_input(f"The words from {label}", saved.quote, key=f"{key} quote").strip()
    if quote and not occurs_in(quote, case.responses[label]):
        st.warning(f"These words do not occur in response {label}. Copy them from above.")
    breaks = st.selectbox(
        f"The fact or rule that {label} breaks",
        list(evidence),
        list(evidence).index(saved.breaks) if saved.breaks in evidence else None,
        format_func=lambda number: shorten(f"{number}. {evidence[number]}", OPTION_CHARS),
        key=f"{key} breaks",
    )
    return CriticalError(quote, breaks or "")
