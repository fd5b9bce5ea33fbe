"""How far can the judge be trusted?"""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.charts.agreement import kappa_over_time
from dashboard.charts.bars import shapes
from dashboard.charts.confidence import right_by_confidence
from dashboard.charts.confusion import Cell, confusion_matrix, filled_cells
from dashboard.charts.style import JUDGE, PEOPLE
from dashboard.components import guidance
from dashboard.components.chart import on_click, show_chart
from dashboard.components.disagreements import list_with_answers
from dashboard.components.links import page_at
from dashboard.components.text import counted, plain
from dashboard.components.trust_figures import show_figures
from dashboard.data import Data
from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports import trust_wording as words
from pipeline.reports.agreement import Judge, JudgeAgreement, disagreements, judge_agreement, judges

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
        st.page_link(page_at(step[0]), label=step[1], icon=":material/arrow_forward:")
    show_figures(result)
    if caveats := words.caveats_in_words(result):
        st.caption(" ".join(caveats))

    values = result.metric.values
    cells = {
        f"People {values[human]}, judge {values[judge]}": (human, judge)
        for human, judge in filled_cells(result.counts.tolist())
    }
    with st.grid(2, min_column_width=340) as grid:
        _distributions(result)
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


def _distributions(result: JudgeAgreement) -> None:
    shares = result.counts / result.statistics.n
    sides = {"Judge": (shares.sum(axis=0), JUDGE), "People": (shares.sum(axis=1), PEOPLE)}
    definition = plain(result.metric.definition)
    with st.card("The two distributions", caption="On the same conversations.", help=definition):
        show_chart(shapes(result.metric.values, sides), "distributions")


def _conversations(
    data: Data, result: JudgeAgreement, cells: Mapping[str, Cell], place: DeltaGenerator
) -> None:
    """The matrix, and the list that a click on it chooses."""

    def choose(point: int) -> None:
        st.session_state["cell"] = list(cells)[point]

    card = st.card("Conversations", height="content")
    name = card.header_extras.selectbox(
        "Conversations to list",
        [LARGEST_MISSES, *cells],
        label_visibility="collapsed",
        width=300,
        key="cell",
        bind="query-params",
    )
    caption = "They agree in the outlined cells. Click a cell to list its conversations."
    with place, st.card("Where they differ", caption=caption):
        chart = confusion_matrix(result.metric.values, result.counts.tolist(), cells.get(name))
        on_click(chart, f"confusion {name}", choose)
    rows = disagreements(result, cells.get(name))
    with card:
        which = "on which they differ, the largest miss first"
        if name in cells:
            which = f"with the {counted(int(result.counts[cells[name]]), 'label')} of this cell"
        st.caption(f"{counted(rows.height, 'conversation')} {which}.")
        list_with_answers(data, rows, _answers, f"{result.judge} {name}")


def _answers(row: Mapping[str, Any]) -> list[str]:
    sure = "" if row["confidence"] is None else f", {row['confidence']:.0%} sure"
    return [f"People: {row['human_value']}", f"Judge: {row['judge_value']}{sure}"]


def _over_time(result: JudgeAgreement) -> None:
    caption = "By the day of the conversations. The band is the 95% interval."
    with st.card("Agreement over time", caption=caption):
        if len(result.over_time) > 1:
            ceiling = result.people.weighted_kappa if result.people else None
            show_chart(kappa_over_time(result.over_time, ceiling), "over time")
        else:
            needed = 2 * FEWEST_FOR_A_VERDICT
            st.markdown(f"This needs {needed} labelled conversations, from different days.")


def _by_confidence(result: JudgeAgreement) -> None:
    caption = "On the dotted line, the judge is right as often as it says."
    with st.card("Accuracy by confidence", caption=caption):
        if result.by_confidence:
            show_chart(right_by_confidence(result.by_confidence), "confidence")
        else:
            st.markdown("These verdicts came without a `confidence`.")
