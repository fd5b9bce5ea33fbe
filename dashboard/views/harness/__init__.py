"""Would another model, prompt or definition agree with people better?"""

import streamlit as st

from dashboard.charts.confidence import right_by_confidence
from dashboard.components.chart import show_chart
from dashboard.components.glossary import definitions
from dashboard.components.links import next_step
from dashboard.components.tables import show_table
from dashboard.components.text import plain
from dashboard.data import Data
from dashboard.views.harness.flips import show_flips
from dashboard.views.harness.runner import run_harness
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.project import Project
from pipeline.reports.harness import wording
from pipeline.reports.harness.goldsets import Listed, list_goldsets
from pipeline.reports.harness.report import HarnessReport, harness_report
from pipeline.reports.view import View

PURPOSE = (
    "Before you switch the judge's model, prompt or definitions, see whether it would agree with "
    "people better. Each variant is tested on a goldset: a frozen copy of people's labels."
)

_COLUMNS = {
    "Fixed": "Answers that were unlike people's, and now match.",
    "Broke": "Answers that matched people's, and now do not.",
}


def render(data: Data, filters: Filters) -> None:
    """A goldset is frozen, so the filters do not apply."""
    listed = {one.goldset.name: one for one in list_goldsets(data.project)}
    if not listed:
        st.markdown(f"{PURPOSE} There is none yet.")
        next_step("Label conversations, and freeze the labels", "review")
        return
    st.caption(PURPOSE)
    names = list(listed)
    name = (
        st.selectbox("Goldset", names, width=320, key="goldset", bind="query-params")
        if len(names) > 1
        else names[0]
    )
    is_new = listed[name].run is None
    with st.expander(
        f"Run a test on the goldset “{plain(name)}”", is_new or "test" in st.query_params
    ):
        run_harness(data.project, name)
    if is_new:
        return
    report = data.report(_report, listed[name])
    st.subheader(plain(wording.headline(report)), anchor=False)
    st.caption(plain(wording.scope(report)))
    if gaps := wording.gaps(report):
        st.warning("  \n".join(map(plain, gaps)))
    _tables(report, definitions(data))
    _one_metric(data.project, report)


def _report(view: View, listed: Listed) -> HarnessReport:
    """`listed` changes as a run goes on, so the remembered report is never an old one."""
    return harness_report(view.project, listed.goldset.name)


def _tables(report: HarnessReport, meanings: dict[str, str]) -> None:
    with st.card("Variants", caption="The cost is what the answers cost when first asked."):
        show_table(*wording.variants_table(report), "variants")
    if report.differences:
        with st.card(
            f"Differences from {plain(report.variants[0].name)}",
            caption="On the conversations that both answered. Better means that it gives people's "
            "answer clearly more often, allowing for the number of comparisons.",
        ):
            show_table(*wording.differences_table(report), "differences", meanings | _COLUMNS)
    with st.card(
        "Agreement with people",
        caption="Kappa is agreement beyond chance: 0 is none and 1 is perfect.",
    ):
        show_table(*wording.agreement_table(report), "agreement", meanings)


def _one_metric(project: Project, report: HarnessReport) -> None:
    first, *others = (variant.name for variant in report.variants)
    row = st.container(horizontal=True)
    metrics = [metric.name for metric in report.goldset.metrics]
    metric = row.selectbox("Look closer at", metrics, format_func=title_of, width=320)
    if others:
        variant = row.selectbox("Variant", others, width=320) if len(others) > 1 else others[0]
        caption = f"Where {variant} answered differently from {first}."
        with st.card("Cases that flipped", caption=plain(caption)):
            show_flips(project, report, variant, metric)
    scores = [score for score in report.scores if score.metric == metric and score.n]
    with (
        st.card(
            "Does confidence predict being right?",
            caption="On the dotted line, a judge is right as often as it says. AUROC is the chance "
            "that a right answer has more confidence than a wrong one: 0.5 is a coin toss.",
        ),
        st.grid(3 if len(scores) > 2 else 2, min_column_width=280) as grid,
    ):
        for score in scores:
            with grid.cell():
                st.markdown(f"**{plain(score.variant)}:** {wording.confidence_in_words(score)}")
                st.caption(f"AUROC {wording.interval(score.auroc, '.2f')}")
                show_chart(right_by_confidence(score.by_confidence), f"confidence {score.variant}")
