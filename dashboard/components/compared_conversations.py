"""The conversations behind a difference: pairs side by side, or each side's extremes."""

from collections.abc import Mapping
from math import ceil
from typing import Any, Unpack

import streamlit as st

from dashboard.components.links import (
    Wanted,
    conversation_link,
    conversation_url,
    conversations_url,
    link,
)
from dashboard.components.text import Html, chip, muted, plain, tag
from dashboard.components.transcript import chat
from dashboard.data import Data
from pipeline.model.comparison import BUILT_IN_SIDES, PERIOD, TAG_PREFIX, Sides, read_period
from pipeline.model.condition import Condition
from pipeline.model.series import Series
from pipeline.reports.comparison.examples import pair
from pipeline.reports.comparison.results import Segment
from pipeline.reports.conversation import conversation_detail
from pipeline.reports.studies.held import WITHHELD
from pipeline.reports.wording import judgement
from pipeline.warehouse.queries.compared_rows import Scores, extremes, pair_counts

LISTED = 5
TRANSCRIPT_HEIGHT = 520


def show_pairs(data: Data, scores: Scores) -> None:
    counts, series, sides = data.query(pair_counts, scores), scores.series, scores.scope.sides
    words = {1: judgement(series, "higher"), -1: judgement(series, "lower"), 0: "the same"}
    if not (signs := [sign for sign in words if sign in counts]):
        st.caption("No task here has a score on both sides.")
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    sign = row.segmented_control(
        "Tasks on which B is",
        signs,
        default=max(signs, key=lambda sign: abs(sign) * counts[sign]),
        required=True,
        format_func=lambda sign: f"{words[sign].capitalize()} {counts[sign]:,}",
        key=f"pairs {hash(scores)}",
    )
    key = f"pair {hash(scores)} {sign}"
    number = row.number_input(f"Task, of {counts[sign]:,}", 1, counts[sign], width=160, key=key)
    runs = data.report(pair, scores, sign, number - 1).iter_rows(named=True)
    for column, name, run in zip(st.columns(2), (sides.a, sides.b), runs, strict=True):
        with column:
            score = chip(_score(series, run["score"]))
            st.html(tag("div", tag("b", name), " ", score, muted(f"Task {run['task_id']}")))
            if detail := conversation_detail(data.view, run["id"]):
                st.container(height=TRANSCRIPT_HEIGHT).html(
                    chat(detail.messages, detail.evidence, detail.cells)
                )
                conversation_link(run["id"])
            else:
                st.caption(f"This conversation is {WITHHELD}.")


def show_extremes(data: Data, scores: Scores, count: int) -> None:
    series, sides = scores.series, scores.scope.sides
    ends = ("Worst", "Best") if series.higher_is_better is not None else ("Highest", "Lowest")
    end = st.segmented_control(
        "Show", ends, default=ends[0], required=True, label_visibility="collapsed"
    )
    lowest = (end == ends[0]) == bool(series.higher_is_better)
    columns = st.columns(2, gap="small")
    page = st.pagination(max(ceil(count / LISTED), 1), key=f"extremes {hash(scores)} {end}")
    rows = range((page - 1) * LISTED, page * LISTED)
    for x, (column, name) in enumerate(zip(columns, (sides.a, sides.b), strict=True)):
        column.markdown(f"**{plain(name)}**")
        found = data.query(extremes, scores, x, lowest, rows).iter_rows(named=True)
        column.html(tag("div", *(_listed(series, one) for one in found), css="listed"))


def _listed(series: Series, found: Mapping[str, Any]) -> Html:
    opening = tag("div", found["opening"] or "(The user said nothing.)", css="opening")
    about = muted(_score(series, found["score"]), f"{found['day']:%b %d, %Y}")
    url = conversation_url(found["id"], series.metric)
    return link(url, tag("div", opening, about), tag("span", "Read", css="read"), css="row")


def side_url(
    sides: Sides,
    side: int,
    segment: Segment | None,
    *conditions: Condition,
    **wanted: Unpack[Wanted],
) -> str:
    """The conversations of A (0) or B (1)."""
    name = (sides.a, sides.b)[side]
    if segment and segment.kind == "agent":
        wanted["agent"] = [segment.name]
    elif segment:
        conditions += (Condition("fact", "opening_intent", (segment.name,)),)
    if sides.by == PERIOD:
        wanted["days"] = read_period(name)
    elif sides.by in BUILT_IN_SIDES:
        wanted[sides.by] = [name]  # type: ignore[literal-required]
    else:
        conditions += (Condition("tag", sides.by.removeprefix(TAG_PREFIX), (name,)),)
    return conversations_url(*conditions, **wanted)


def _score(series: Series, score: float) -> str:
    words: dict[float, str] = {0: "no", 1: "yes"} if series.is_rate else {}
    return f"{series.title}: {words.get(score, f'{round(score, 3):,g}')}"
