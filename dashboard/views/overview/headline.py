"""The top of the Overview: what needs attention, and the main figures."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from dashboard.components.links import conversations_url, link, next_step
from dashboard.components.text import counted, plain, tag
from dashboard.components.worst import worst_url
from pipeline.model.condition import FLAGGED
from pipeline.reports import wording
from pipeline.reports.alerts import wording as alert_wording
from pipeline.reports.alerts.report import Alert
from pipeline.reports.summary import Figure

MOST_ALERTS = 3

_DELTA_COLOURS: dict[str, Literal["green", "red"]] = {"better": "green", "worse": "red"}


def show_alerts(alerts: Sequence[Alert]) -> None:
    """Those that nobody has acknowledged, the open ones first."""
    unseen = sorted((a for a in alerts if not a.acknowledged_at), key=lambda a: not a.is_open)
    if not unseen:
        return
    lines = [
        f"**{plain(alert_wording.headline(alert))}**, {alert_wording.period(alert)}"
        + " (recovered)" * (not alert.ongoing)
        + f". {plain(alert_wording.around_then(alert.marks))}"
        for alert in unseen[:MOST_ALERTS]
    ]
    with st.container(horizontal=True, vertical_alignment="center", key="attention"):
        st.warning("  \n".join(lines), icon=":material/notifications_active:")
        more = len(unseen) > MOST_ALERTS
        label = f"All {len(unseen)} alerts" if more else "Details and examples"
        next_step(label, "alerts")


def show_volume(conversations: int, flagged: int, before: int) -> None:
    change = f"{conversations / before - 1:+.1%}" if before else None
    st.metric("Conversations", f"{conversations:,}", change, delta_color="off")
    st.html(tag("div", link(conversations_url(FLAGGED), f"{flagged:,} flagged"), css="muted"))


def show_figure(figure: Figure) -> None:
    series, estimate, change = figure.series, figure.estimate, figure.change
    judgement = wording.judgement(series, figure.verdict)
    explained = [series.definition, figure.note]
    if change:
        explained.append(f"The change's 95% interval: {wording.change_interval(series, change)}.")
    st.metric(
        plain(series.title),
        series.format(estimate.value),
        series.format_change(change.value) if change else None,
        delta_color=_DELTA_COLOURS.get(judgement, "off"),
        delta_description=judgement if change else None,
        help="\n\n".join(plain(text) for text in explained if text),
    )
    count = counted(estimate.n, "conversation")
    if series.source == "signal" and series.is_rate:  # the link lists only those that show it
        count = f"{round(estimate.value * estimate.n):,} of {estimate.n:,}"
    behind = link(worst_url(series), count)
    st.html(tag("div", tag("div", wording.interval(series, estimate)), behind, css="muted"))
