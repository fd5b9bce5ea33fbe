"""The top of the Overview: what needs attention, and the main figures."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

import streamlit as st

from dashboard.components.text import plain
from pipeline.reports import wording
from pipeline.reports.alerts import SAME_INCIDENT_DAYS, Alert
from pipeline.reports.summary import Figure

MOST_INCIDENTS = 4
MOVES_PER_INCIDENT = 3

_DELTA_COLOURS: dict[str, Literal["green", "red"]] = {"better": "green", "worse": "red"}


def show_alerts(alerts: Sequence[Alert]) -> None:
    """One line for each incident, however many series it moved."""
    incidents: list[list[Alert]] = []
    for alert in sorted(alerts, key=lambda alert: (not alert.series.primary, -alert.strength)):
        for group in incidents:
            gap = abs(group[0].since - alert.since)
            if group[0].segment == alert.segment and gap <= timedelta(SAME_INCIDENT_DAYS):
                group.append(alert)
                break
        else:
            incidents.append([alert])
    incidents.sort(key=lambda group: not group[0].ongoing)
    lines = []
    for group in incidents[:MOST_INCIDENTS]:
        moves = [wording.alert_move(alert) for alert in group[:MOVES_PER_INCIDENT]]
        if more := len(group) - len(moves):
            moves.append(f"and {more} more")
        lines.append(f"**{plain(wording.alert_place(group[0]))}:** {plain(', '.join(moves))}")
    if len(incidents) > MOST_INCIDENTS:
        lines.append("`chatgauge report alerts` lists the rest.")
    if lines:
        st.warning("  \n".join(lines), icon=":material/notifications_active:")


def show_volume(conversations: int, flagged: int, before: int) -> None:
    change = f"{conversations / before - 1:+.1%}" if before else None
    st.metric("Conversations", f"{conversations:,}", change, delta_color="off")
    st.caption(f"{flagged:,} flagged")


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
    st.caption(f"{wording.interval(series, estimate)}  \nn = {estimate.n:,}")
