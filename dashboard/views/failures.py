"""In which ways does it go wrong?"""

import streamlit as st

from dashboard.components import guidance
from dashboard.components.links import conversation_link, conversation_url, conversations_link, link
from dashboard.components.text import counted, plain, tag
from dashboard.components.transcript import said
from dashboard.data import Data
from pipeline.model.condition import Condition
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports import wording
from pipeline.reports.failures import Example, failing_metrics, failures


def render(data: Data, filters: Filters) -> None:
    metrics = {title_of(metric.name): metric for metric in data.report(failing_metrics, filters)}
    if not metrics:
        guidance.no_scores(data.project)
        return
    answer, row = st.empty(), st.container(horizontal=True, vertical_alignment="center")
    title = row.selectbox(
        "Metric",
        metrics,
        label_visibility="collapsed",
        width=320,
        key="metric",
        bind="query-params",
    )
    metric = metrics[title]
    found = data.report(failures, metric, filters)
    answer.subheader(
        plain(wording.failures_in_short(found)), anchor=False, help=plain(metric.definition)
    )
    if found.verdicts:
        with row:
            short = Condition("judge", metric.name, metric.shortfalls)
            conversations_link(f"See all {found.verdicts:,}", short)
    if found.ways:
        st.caption("The judge's verdicts, grouped by the kind of flaw, each with a typical reason.")
    elif found.verdicts:
        st.info(
            "These verdicts have no reasons: they were imported without a note column, "
            "or their text has expired."
        )
    for way in found.ways:
        title = f"{way.share:.0%} · {wording.way_title(way)}"
        with st.card(plain(title), caption=counted(way.reasons, "conversation")):
            first, *others = way.examples
            _example(first, metric.name)
            if way.reasons > 1:
                with st.expander(f"All {way.reasons:,} like this", type="compact"):
                    for example in others:
                        _example(example, metric.name)
                    links = (
                        tag("span", link(conversation_url(id_, metric.name), id_), " ")
                        for id_ in way.conversation_ids
                    )
                    st.html(tag("div", *links, css="muted many-links"))


def _example(example: Example, metric: str) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(said(example.reason))
        conversation_link(example.conversation_id, metric)
