"""The top of the Overview: what changed, and what needs attention."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from dashboard.components.links import conversations_url, link, page_url
from dashboard.components.text import Html, counted, plain, tag
from dashboard.components.trend import marks_within
from dashboard.components.worst import worst_url
from dashboard.data import Data
from pipeline.model.condition import FLAGGED
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.model.series import Series
from pipeline.reports.agreement.report import distrusted
from pipeline.reports.agreement.wording import trust_in_words
from pipeline.reports.briefing import clear_moves, lead
from pipeline.reports.summary import Figure
from pipeline.warehouse.queries.traffic import counts_by

MOST_MODELS = 2


def show_briefing(
    data: Data, filters: Filters, figures: Sequence[Figure], traffic: Mapping[str, Any]
) -> None:
    st.subheader(plain(said := lead(figures, traffic)), anchor=False)
    lines = [
        _line(news.text, worst_url(news.series), "See the conversations")
        for news in clear_moves(figures, said)
    ]
    models = sorted(data.query(counts_by, filters, "model")["model"], key=len, reverse=True)
    marks = marks_within(data, traffic["first_day"], traffic["last_day"])
    for mark in [one for one in marks if one.kind == "model"][-MOST_MODELS:]:
        if model := next((name for name in models if mark.text.startswith(f"{name} ")), None):
            url = page_url("compare", {"by": "model", "b": model, "model": None})
            lines.append(_line(f"{mark.day:%b %d}: {mark.text}.", url, "Did it help?"))
    if flagged := traffic["flagged"]:
        share = flagged / traffic["conversations"]
        words = f"Flagged for a look: {counted(flagged, 'conversation')}, or {share:.0%}."
        if all(one.series.source == "signal" for one in figures):  # the lead has counted them
            words = "They are flagged by signals, such as a user who asks for a person."
        lines.append(_line(words, conversations_url(FLAGGED), "Read the worst"))
    if due := traffic["judge_due"]:
        words = f"Waiting for the judge: {counted(due, 'conversation')}."
        lines.append(_line(words, page_url("runs", {}), "See the cost"))
    if lines:
        st.html(tag("ul", *lines, css="briefing"))


def show_doubt(data: Data, filters: Filters, series: Series) -> None:
    """A score must not lead the page unchallenged if people's labels speak against its judge."""
    if series.source == "judge" and (found := data.report(distrusted, series.metric, filters)):
        url = page_url("judge", {"metric": title_of(series.metric)})
        line = _line(f"{series.title}. {trust_in_words(found)}", url, "See where they differ")
        st.html(tag("ul", line, css="briefing"))


def _line(text: str, url: str, label: str) -> Html:
    return tag("li", text, " ", link(url, label))
