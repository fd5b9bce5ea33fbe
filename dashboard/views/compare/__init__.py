"""Did the change help?"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import streamlit as st

from dashboard.charts import bars
from dashboard.charts.intervals import segment_differences
from dashboard.charts.style import SIDE_A, SIDE_B, label
from dashboard.components import guidance
from dashboard.components.chart import linked_chart, on_click
from dashboard.components.compared_conversations import show_extremes, show_pairs, side_url
from dashboard.components.links import link, next_step
from dashboard.components.tables import show_table
from dashboard.components.text import Tone, chip, defined, plain, tag
from dashboard.data import Data
from dashboard.views.compare.sides import choose_sides
from pipeline.export.comparison import comparison_report
from pipeline.model.comparison import PERIOD, Sides
from pipeline.model.condition import Condition
from pipeline.model.filters import Filters
from pipeline.reports.comparison import phrases, verdict
from pipeline.reports.comparison.examples import scales, scores_of, shapes
from pipeline.reports.comparison.findings import direction
from pipeline.reports.comparison.report import compare, compare_segments
from pipeline.reports.comparison.results import Comparison, Difference, Segment

ALL_TRAFFIC = "All traffic"
MOST_CHARTED = 16

_TONES: dict[str, Tone] = {"better": "good", "worse": "bad"}


def render(data: Data, filters: Filters) -> None:
    if (sides := choose_sides(data, filters)) is None:
        return
    top, tools = st.container(), st.container(horizontal=True, vertical_alignment="center")
    adjust = tools.toggle("Allow for traffic mix", True, key="adjust", bind="query-params")
    result = data.report(compare, sides, filters, adjust)
    with top:
        _verdict(result)
    with tools:
        _next_steps(data, result)
    title = "The measures that decide" if result.explaining else "Every measure"
    _table(title, phrases.FIGURES_EXPLAINED, result.sides, result.deciding)
    _closer_look(data, result)
    if result.explaining:
        _table(
            "Every measure that explains", phrases.NOTES_EXPLAINED, result.sides, result.explaining
        )
    if data.view.judges.is_empty():
        with st.card("Quality scores"):
            guidance.no_scores(data.project)


def _verdict(result: Comparison) -> None:
    st.subheader(plain(verdict.headline(result)), anchor=False)
    st.markdown("\n".join(f"- {plain(line)}" for line in verdict.details(result)))
    for line in verdict.cautions(result):
        st.warning(plain(line))
    st.caption(plain(verdict.method(result)))


def _next_steps(data: Data, result: Comparison) -> None:
    st.download_button(
        "Download the report",
        partial(comparison_report, data.view, result),
        "comparison.html",
        "text/html",
        icon=":material/download:",
        help="One file for someone without the dashboard. It holds no conversation.",
        on_click="ignore",
    )
    if verdict.is_unsettled(result):
        # A study sets two assistants' replies against each other, and a period is no assistant.
        sides = {} if result.sides.by == PERIOD else asdict(result.sides)
        next_step("Start a blind study", "studies", new=1, **sides)


def _closer_look(data: Data, result: Comparison) -> None:
    """A change can help one intent and hurt another, and look like nothing overall."""
    measures = {d.series.title: d for d in result.differences}
    row = st.container(horizontal=True)
    overall = measures[
        row.selectbox(
            "Look closer at", list(measures), key="measure", bind="query-params", width=320
        )
    ]
    series = overall.series
    split = [d for d in result.segments if d.series == series]
    if overall not in result.deciding:
        split = data.report(compare_segments, result.design, series)
    places = {_place(d.segment): d for d in (overall, *split)}
    _segment_charts(split)
    place = row.selectbox("In", list(places), key="segment", bind="query-params", width=320)
    chosen = places[place]
    scores = scores_of(result.design, series, chosen.segment)
    if series in scales(result):
        with st.card(plain(f"{series.title} on each side"), caption=plain(place)):
            found, sides = data.report(shapes, scores), result.sides
            both = {
                f"A: {label(sides.a)}": (found.a, SIDE_A),
                f"B: {label(sides.b)}": (found.b, SIDE_B),
            }
            linked_chart(
                bars.shapes(found.values, both),
                "shapes",
                lambda side, bar: side_url(
                    sides, side, chosen.segment, Condition.of(series, found.values[bar])
                ),
            )
    with st.card("The conversations behind it", caption=plain(f"{series.title}. {place}.")):
        if chosen.method == "paired":
            show_pairs(data, scores)
        else:
            show_extremes(data, scores, max(chosen.n_a, chosen.n_b))


def _segment_charts(differences: Sequence[Difference]) -> None:
    kinds: dict[str, list[Difference]] = {}
    for d in sorted(differences, key=lambda d: (not d.is_clear, -d.weight)):
        if d.segment:
            kinds.setdefault(d.segment.kind, []).append(d)
    if not kinds:
        st.caption("There are too few conversations to split this by intent or agent.")
        return
    with st.grid(len(kinds), min_column_width=380):
        for kind, found in sorted(kinds.items(), reverse=True):
            shown = sorted(found[:MOST_CHARTED], key=lambda d: -d.estimate.value)
            rest = f" {len(found) - len(shown)} smaller ones are left out." * (
                found[MOST_CHARTED:] != []
            )
            with st.card(
                f"By {kind}",
                caption=f"Grey is unclear. Click one to see its conversations below.{rest}",
            ):
                # A key that follows the choice clears the click once it is acted on.
                place = st.session_state.get("segment", ALL_TRAFFIC)
                on_click(segment_differences(shown), f"{kind} {place}", partial(_choose, shown))


def _choose(shown: Sequence[Difference], point: int) -> None:
    st.session_state["segment"] = _place(shown[point].segment)


def _place(segment: Segment | None) -> str:
    return f"{segment.kind.title()} {segment.name}" if segment else ALL_TRAFFIC


def _table(title: str, caption: str, sides: Sides, differences: Sequence[Difference]) -> None:
    with st.card(title, caption=caption):
        headings = ["Measure", *(f">{heading}" for heading in phrases.FIGURES), "B is"]
        meanings = {
            "A": sides.a,
            "B": sides.b,
            "n": "The conversations that count, of A and of B.",
            "B is": phrases.NOTES_EXPLAINED,
        }
        show_table(headings, (_row(sides, d) for d in differences), title.lower(), meanings)


def _row(sides: Sides, difference: Difference) -> list[object]:
    way = direction(difference)
    note = tag("span", phrases.note(difference), css="muted")
    said = tag("span", chip(way, _TONES.get(way, "")), " ", note)
    series, figures = difference.series, phrases.figures(difference)
    means = (link(side_url(sides, x, None, Condition.of(series)), figures[x]) for x in (0, 1))
    return [defined(series.title, series.definition), *means, *figures[2:], said]
