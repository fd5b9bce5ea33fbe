"""The figures behind the advice on a judge."""

import streamlit as st

from dashboard.components.corrected import MEANING
from dashboard.components.text import counted
from pipeline.analysis.correction import FEWEST_LABELS
from pipeline.reports.agreement import wording as words
from pipeline.reports.agreement.corrected import corrected_basis
from pipeline.reports.agreement.report import JudgeAgreement
from pipeline.reports.wording import interval, statistic

Card = tuple[str, str, str, str]  # a title, a value, what goes under it, and help


def show_figures(result: JudgeAgreement) -> None:
    cards = _agreement(result) + ([] if result.metric.choices else _means(result))
    with st.grid(len(cards), min_column_width=150, border=True) as grid:
        for title, value, detail, explanation in cards:
            with grid.cell():
                st.metric(title, value, help=explanation)
                st.caption(detail)


def _agreement(result: JudgeAgreement) -> list[Card]:
    s, people = result.statistics, result.people
    return [
        (
            "Same answer",
            f"{s.exact:.1%}",
            f"of {counted(s.n, 'label')}",
            "The share of labels that the judge matched exactly.",
        ),
        (
            "Agreement (kappa)",
            statistic(s.weighted_kappa),
            words.kappa_interval(s),
            "Weighted kappa is agreement beyond chance: 0 is none and 1 is perfect. Far misses "
            "count more than near ones. The range is the 95% interval.",
        ),
        (
            "Among people",
            statistic(people.weighted_kappa if people else None),
            f"{words.kappa_interval(people)}  \n{counted(people.n, 'conversation')}"
            if people
            else "Needs two people's labels on the same conversations.",
            "People against people: the same kappa, between labels that were given independently. "
            "It is about the best that a judge can be expected to reach.",
        ),
    ]


def _means(result: JudgeAgreement) -> list[Card]:
    s, scale, corrected = result.statistics, words.scale_of(result.metric), result.corrected
    score = (
        "–",
        f"Needs {FEWEST_LABELS} random labels, and the judge that feeds the trend.",
        MEANING,
    )
    if corrected:
        part = "  \nPart of the traffic only" * (corrected.share_covered < 1)
        score = (
            scale.format(corrected.estimate.value),
            f"{interval(scale, corrected.estimate)}  \n"
            f"Judge: {scale.format(corrected.judged)}{part}",
            f"{MEANING} {corrected_basis(scale, corrected)}",
        )
    return [
        (
            "Rank correlation",
            statistic(s.spearman),
            f"Pearson {statistic(s.pearson)}",
            "Spearman's: 1 if both put the conversations in the same order.",
        ),
        (
            "Bias",
            scale.format_change(s.bias),
            f"{words.bias_interval(result.metric, s)}  \n"
            f"Judge: {scale.format(s.judge_mean)}  \nPeople: {scale.format(s.human_mean)}",
            "The judge's mean minus people's, on the labelled conversations.",
        ),
        ("Corrected score", *score),
    ]
