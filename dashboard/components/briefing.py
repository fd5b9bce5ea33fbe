"""The top of the Overview: what changed, and what needs attention."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from dashboard.components.links import conversations_url, link, page_url
from dashboard.components.text import Html, counted, plain, tag
from dashboard.components.worst import worst_url
from dashboard.data import Data
from pipeline.model.condition import FLAGGED
from pipeline.reports.briefing import clear_moves, lead
from pipeline.reports.summary import Figure
from pipeline.reports.timeline import timeline

MOST_MODELS = 2


def show_briefing(data: Data, figures: Sequence[Figure], traffic: Mapping[str, Any]) -> None:
    st.subheader(plain(said := lead(figures, traffic)), anchor=False)
    lines = [
        _line(news.text, worst_url(news.series), "See the conversations")
        for news in clear_moves(figures, said)
    ]
    new_models = [
        mark
        for mark in timeline(data.view)
        if mark.kind == "model" and traffic["first_day"] <= mark.day <= traffic["last_day"]
    ]
    lines += [
        _line(f"{mark.day:%b %d}: {mark.text}.", page_url("compare", {}), "Did it help?")
        for mark in new_models[-MOST_MODELS:]
    ]
    if flagged := traffic["flagged"]:
        share = flagged / traffic["conversations"]
        words = f"Flagged for a look: {counted(flagged, 'conversation')}, or {share:.0%}."
        lines.append(_line(words, conversations_url(FLAGGED), "Read the worst"))
    if due := traffic["judge_due"]:
        words = f"Waiting for the judge: {counted(due, 'conversation')}."
        lines.append(_line(words, page_url("runs", {}), "See the cost"))
    if lines:
        st.html(tag("ul", *lines, css="briefing"))


def _line(text: str, url: str, label: str) -> Html:
    return tag("li", text, " ", link(url, label))
