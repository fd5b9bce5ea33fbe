"""Did the change help?"""

from collections.abc import Sequence

import streamlit as st

from dashboard.charts.intervals import segment_differences
from dashboard.components import guidance
from dashboard.components.chart import show_chart
from dashboard.components.text import Tone, chip, plain, results_table, tag
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports import wording
from pipeline.reports.compare import Comparison, Difference, compare, compare_segments
from pipeline.warehouse.queries.contrasts import BUILT_IN_SIDES, Sides, side_values, tag_names

MOST_OPTIONS = 500
MOST_NAMED = 4

_TONES: dict[str, Tone] = {"better": "good", "worse": "bad"}


def render(data: Data, filters: Filters) -> None:
    sides = _choose_sides(data, filters)
    if sides is None:
        return
    result = data.report(compare, sides, filters)
    st.subheader(plain(_verdict(result.differences)), anchor=False)
    st.caption(
        f"{result.n_a:,} conversations of A and {result.n_b:,} of B. {wording.method_of(result)}"
    )
    _segments(data, result, filters)
    with st.card(
        "Every measure", caption="A and B are plain means; the difference is paired or adjusted."
    ):
        headings = ["", "A", "B", "B − A", "95% interval", "n", "B is"]
        results_table(headings, map(_row, result.differences), numbers=range(1, 6))
    if data.view.judges.is_empty():
        with st.card("Quality scores"):
            guidance.no_scores(data.project)


def _choose_sides(data: Data, filters: Filters) -> Sides | None:
    kinds = list(dict.fromkeys([*BUILT_IN_SIDES, *data.query(tag_names)]))
    with st.container(horizontal=True):
        by = st.selectbox("Compare by", kinds, format_func=title_of, width=200)
        found = data.query(side_values, by, filters).head(MOST_OPTIONS)
        # Of the two largest, the older is A, so that B − A reads as the effect of the change.
        values = [*found.head(2).sort("first_day", "value")["value"], *found["value"][2:]]
        if len(values) > 1:
            a = st.selectbox("A", values)
            return Sides(by, a, st.selectbox("B", [value for value in values if value != a]))
    st.info(
        f"These conversations do not have two values of {plain(by)} to compare. "
        "Compare by something else, widen the filters, or add the field to your export."
    )
    return None


def _verdict(differences: Sequence[Difference]) -> str:
    deciding = [d for d in differences if d.series.primary] or differences
    clear = [
        f"{wording.judgement(d.series, d.verdict)} on {d.series.title} "
        f"({d.series.format_change(d.estimate.value)})"
        for d in deciding
        if d.verdict != "unclear"
    ]
    if clear:
        return f"Overall, B is {', '.join(clear[:MOST_NAMED])}."
    if all(d.estimate.too_few for d in deciding):
        return "Too few conversations to tell."
    return "Overall, no clear difference in the main measures."


def _segments(data: Data, result: Comparison, filters: Filters) -> None:
    """A change can help one intent and hurt another, and look like nothing overall."""
    verdict = st.empty()
    series = st.selectbox(
        "Where it differs",
        [d.series for d in result.differences],
        format_func=lambda s: s.title,
        width=320,
    )
    charts = {}
    for title, by in {"intent": "opening_intent", "agent": "agent"}.items():
        if title != result.sides.by and series:
            found = data.report(compare_segments, result, series, filters, by)
            charts[title] = [d for d in found if d.method != "raw" and not d.estimate.too_few]
    if shown := {title: found for title, found in charts.items() if len(found) > 1}:
        verdict.markdown(" ".join(_where(title, found) for title, found in shown.items()))
        with st.grid(len(shown), min_column_width=380):
            for title, found in shown.items():
                with st.card(f"By {title}", caption="95% intervals. Grey ones are unclear."):
                    show_chart(segment_differences(found), title)
    else:
        st.caption("There are too few conversations to split this by intent or agent.")


def _where(kind: str, differences: Sequence[Difference]) -> str:
    clear = [
        f"**{wording.judgement(d.series, d.verdict)} for {plain(str(d.segment))}** "
        f"({d.series.format_change(d.estimate.value)})"
        for d in differences
        if d.verdict != "unclear"
    ]
    title = plain(differences[0].series.title)
    return f"By {kind}, B's {title} is {', '.join(clear[:MOST_NAMED])}." if clear else ""


def _row(difference: Difference) -> list[object]:
    series, estimate = difference.series, difference.estimate
    judgement = wording.judgement(series, difference.verdict)
    verdict = (
        tag("span", judgement, " ", css="muted")
        if judgement == "unclear"
        else chip(judgement, _TONES.get(judgement, ""))
    )
    return [
        series.title,
        series.format(difference.a),
        series.format(difference.b),
        series.format_change(estimate.value),
        wording.change_interval(series, estimate),
        f"{difference.n_a:,} / {difference.n_b:,}",
        tag("span", difference.note, css="muted") if difference.note else verdict,
    ]
