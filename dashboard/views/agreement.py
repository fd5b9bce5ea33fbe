"""How far can the judge be trusted?"""

import streamlit as st

from dashboard.charts.bars import shapes
from dashboard.charts.confusion import confusion_matrix
from dashboard.charts.style import JUDGE, PEOPLE
from dashboard.components import guidance
from dashboard.components.chart import show_chart
from dashboard.components.text import counted, plain
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports.agreement import JudgeAgreement, agreements
from pipeline.reports.wording import statistic


def render(data: Data, filters: Filters) -> None:
    results = data.report(agreements, filters)
    if not results:
        st.info("No conversation here has both a verdict from the judge and a label from a person.")
        if data.view.judges.is_empty():
            guidance.no_scores(data.project)
        if not any(series.source == "human" for series in data.view.series):
            guidance.no_labels(data.project)
        return
    names = [f"{title_of(r.metric.name)}, judged by {r.judge}" for r in results]
    names = [
        f"{n} ({r.judge_version})" if names.count(n) > 1 else n
        for n, r in zip(names, results, strict=True)
    ]
    result = results[names.index(st.selectbox("Metric", names, width=480))]
    st.subheader(result.statistics.in_words, anchor=False)
    _figures(result)
    values, counts, n = result.metric.values, result.counts, result.statistics.n
    with st.grid(2, min_column_width=340):
        with st.card(
            "The two distributions",
            caption="On the same conversations.",
            help=plain(result.metric.definition),
        ):
            sides = {
                "Judge": (counts.sum(axis=0) / n, JUDGE),
                "People": (counts.sum(axis=1) / n, PEOPLE),
            }
            show_chart(shapes(values, sides), "distributions")
        with st.card("Where they differ", caption="They agree in the outlined cells."):
            show_chart(confusion_matrix(values, counts.tolist()), "confusion")
    if result.on_earlier_text:
        st.caption(
            f"{counted(result.on_earlier_text, 'label')}: given before the text was revised."
        )


def _figures(result: JudgeAgreement) -> None:
    s, corrected = result.statistics, result.corrected
    mean = "{:.1%}".format if result.metric.kind == "verdict" else "{:.2f}".format
    cards = [
        (
            "Same answer",
            f"{s.exact:.1%}",
            f"of {counted(s.n, 'label')}",
            "The share of labels that the judge matched exactly.",
        ),
        (
            "Weighted kappa",
            statistic(s.weighted_kappa),
            f"{statistic(s.kappa_low)} to {statistic(s.kappa_high)}",
            "Agreement beyond chance: 0 is none and 1 is perfect. Far misses count more than "
            "near ones. The range is the 95% interval.",
        ),
    ]
    if s.judge_mean is not None and s.human_mean is not None:
        cards += [
            (
                "Rank correlation",
                statistic(s.spearman),
                f"Pearson {statistic(s.pearson)}",
                "Spearman's: 1 if both put the conversations in the same order.",
            ),
            (
                "Judge's mean",
                mean(s.judge_mean),
                f"People's: {mean(s.human_mean)}",
                "Both are of the labelled conversations.",
            ),
        ]
    if corrected and corrected.low is not None and corrected.high is not None:
        cards.append(
            (
                "Corrected mean",
                mean(corrected.value),
                f"{mean(corrected.low)} to {mean(corrected.high)}",
                "What people would say of all traffic: the judge's mean, corrected with the "
                "random labels. The range is the 95% interval.",
            )
        )
    with st.grid(len(cards), min_column_width=150, border=True) as grid:
        for title, value, detail, explanation in cards:
            with grid.cell():
                st.metric(title, value, help=explanation)
                st.caption(detail)
