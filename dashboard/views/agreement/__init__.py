"""How far can the judge be trusted?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.charts.agreement import kappa_over_time
from dashboard.charts.bars import shapes
from dashboard.charts.confidence import right_by_confidence
from dashboard.charts.confusion import Cell, confusion_matrix, filled_cells
from dashboard.charts.style import JUDGE, PEOPLE
from dashboard.charts.trends import point_of
from dashboard.components import guidance
from dashboard.components.chart import linked_chart, on_click
from dashboard.components.disagreements import list_with_answers
from dashboard.components.links import conversations_url, next_step, scroll_to
from dashboard.components.text import counted, plain
from dashboard.data import Data
from dashboard.views.agreement.figures import show_figures
from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT
from pipeline.model.condition import Condition
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports.agreement import wording as words
from pipeline.reports.agreement.report import (
    Judge,
    JudgeAgreement,
    disagreements,
    judge_agreement,
    judges,
)

LARGEST_MISSES = "Largest misses"

_NEXT_STEPS = {
    **dict.fromkeys(["more_labels", "no_variety"], ("review", "Label conversations")),
    **dict.fromkeys(["fell", "poor"], ("exemplars", "Refresh the exemplars")),
    "unclear_metric": ("metrics", "Reword the metric"),
}


def render(data: Data, filters: Filters) -> None:
    found = data.report(judges, filters)
    if not found:
        _nothing_to_compare(data)
        return
    result = data.report(judge_agreement, _choose(found), filters)
    if result is None:
        st.info("Every label here is left out, as an exemplar or as not applicable. Label others.")
        return
    st.subheader(words.trust_in_words(result), anchor=False)
    if details := words.trust_details(result):
        st.markdown(" ".join(details))
    if step := _NEXT_STEPS.get(result.trust.finding):
        next_step(step[1], step[0])
    show_figures(result)
    if caveats := words.caveats_in_words(result):
        st.caption(" ".join(caveats))

    values = result.metric.values
    cells = {
        f"People {values[human]}, judge {values[judge]}": (human, judge)
        for human, judge in filled_cells(result.counts.tolist())
    }
    with st.grid(2, min_column_width=340) as grid:
        _distributions(data, result)
        matrix = grid.cell()
    _conversations(data, result, cells, matrix)
    with st.grid(2, min_column_width=340):
        _over_time(result)
        _by_confidence(result)


def _nothing_to_compare(data: Data) -> None:
    st.info("No conversation here has both a verdict from the judge and a label from a person.")
    if data.view.judges.is_empty():
        guidance.no_scores(data.project)
    if data.report(judges, Filters()):
        st.markdown("Others have. Choose all dates, or clear a filter.")
    elif not any(series.source == "human" for series in data.view.series):
        guidance.no_labels()


def _choose(found: Sequence[Judge]) -> Judge:
    row = st.container(horizontal=True)
    metrics = {title_of(judge.metric): judge.metric for judge in found}
    title = row.selectbox("Metric", metrics, width=300, key="metric", bind="query-params")
    its = [judge for judge in found if judge.metric == metrics[title]]
    raters = [judge.rater for judge in its]
    names = {words.judge_name(j) if raters.count(j.rater) > 1 else j.rater: j for j in its}
    return names[row.selectbox("Judge", names, width=300, key="judge", bind="query-params")]


def _distributions(data: Data, result: JudgeAgreement) -> None:
    shares = result.counts / result.statistics.n
    sides = {"Judge": (shares.sum(axis=0), JUDGE), "People": (shares.sum(axis=1), PEOPLE)}
    definition = plain(result.metric.definition)
    name, values = result.metric.name, result.metric.values
    # The list filters by the verdicts that feed the trend, which another judge's are not.
    is_listed = data.view.judges.filter(metric=name)["judge_order"].is_in(result.judge.orders).any()

    def url(side: int, bar: int) -> str | None:
        if side == 1:
            return conversations_url(
                Condition("human", name, (values[bar],)), Condition("judge", name)
            )
        wanted = Condition("judge", name, (values[bar],)), Condition("human", name)
        return conversations_url(*wanted) if is_listed else None

    with st.card("How each answers", caption="On the same conversations.", help=definition):
        linked_chart(shapes(values, sides), "distributions", url)


def _conversations(
    data: Data, result: JudgeAgreement, cells: Mapping[str, Cell], place: DeltaGenerator
) -> None:
    """The matrix, and the list that a click on it chooses."""

    def choose(point: int) -> None:
        st.session_state["cell"] = list(cells)[point]

    card = st.card("Conversations", height="content", key="listed")
    name = card.header_extras.selectbox(
        "Conversations to list",
        [LARGEST_MISSES, *cells, *(bands := _bands(result))],
        label_visibility="collapsed",
        width=300,
        key="cell",
        bind="query-params",
    )
    caption = "They agree in the outlined cells. Click a cell to list its conversations."
    with place, st.card("Where they differ", caption=caption):
        chart = confusion_matrix(result.metric.values, result.counts.tolist(), cells.get(name))
        on_click(chart, f"confusion {name}", choose)
    rows = disagreements(replace(result, pairs=bands.get(name, result.pairs)), cells.get(name))
    if name in bands:
        scroll_to(".st-key-listed", again_for=name)
    with card:
        which = "on which they differ, the largest miss first"
        if name in cells:
            which = f"with the {counted(int(result.counts[cells[name]]), 'label')} of this cell"
        st.caption(f"{counted(rows.height, 'conversation')} {which}.")
        list_with_answers(data, rows, _answers, result.metric.name, f"{result.judge} {name}")


def _bands(result: JudgeAgreement) -> dict[str, pl.DataFrame]:
    """The labels behind each point of the confidence chart."""
    rest, bands = result.pairs.drop_nulls("confidence").sort("confidence"), {}
    for band in result.by_confidence:
        bands[f"Misses near {band.confidence:.1%} confidence"], rest = (
            rest[: band.n],
            rest[band.n :],
        )
    return bands


def _answers(row: Mapping[str, Any]) -> list[str]:
    sure = "" if row["confidence"] is None else f", {row['confidence']:.0%} sure"
    return [f"People: {row['human_value']}", f"Judge: {row['judge_value']}{sure}"]


def _over_time(result: JudgeAgreement) -> None:
    caption = "By the day of the conversations. The band is the 95% interval."
    with st.card("Agreement over time", caption=caption):
        if len(result.over_time) > 1:
            ceiling = result.people.weighted_kappa if result.people else None
            chart = kappa_over_time(result.over_time, ceiling)
            linked_chart(
                chart, "over time", lambda *at: _stretch_url(result, point_of(chart, *at)[1])
            )
        else:
            needed = 2 * FEWEST_FOR_A_VERDICT
            st.markdown(f"This needs {needed} labelled conversations, from different days.")


def _stretch_url(result: JudgeAgreement, first: date) -> str:
    ends = (day - timedelta(1) for day, _ in result.over_time if day > first)
    last = next(ends, result.pairs["day"].sort()[-1])
    name = result.metric.name
    return conversations_url(Condition("human", name), Condition("judge", name), days=(first, last))


def _by_confidence(result: JudgeAgreement) -> None:
    caption = (
        "On the dotted line, the judge is right as often as it says. Click a point for its misses."
    )
    with st.card("Accuracy by confidence", caption=caption):
        if result.by_confidence:
            names = list(_bands(result))
            on_click(
                right_by_confidence(result.by_confidence),
                f"confidence {st.session_state['cell']}",
                lambda point: st.session_state.update(cell=names[point]),
            )
        else:
            st.markdown("These verdicts do not say how sure the judge was.")
