"""One alert: what moved and what else changed, its days, and conversations that show it."""

from datetime import date

import streamlit as st

from dashboard import access
from dashboard.charts import trends
from dashboard.components.chart import linked_chart
from dashboard.components.links import Wanted, conversation_link, conversations_url, link
from dashboard.components.tables import show_table
from dashboard.components.text import Tone, chip, defined, muted, plain, tag
from dashboard.components.trend import marks_of
from dashboard.components.worst import worst_url
from dashboard.data import Data
from pipeline.alerting.acknowledging import acknowledge
from pipeline.model.alert import CONVERSATIONS, COVERAGE, Move
from pipeline.model.condition import ANY_METRIC, FAILED, PENDING, Condition
from pipeline.model.filters import Filters
from pipeline.reports.alerts import wording
from pipeline.reports.alerts.history import days_around
from pipeline.reports.alerts.report import Alert
from pipeline.warehouse.queries.alert_examples import worst_conversations

_TONES: dict[str, Tone] = {"open": "bad", "recovered": "good", "acknowledged": ""}


def show_alert(data: Data, alert: Alert, name: str) -> None:
    card = st.card(plain(wording.headline(alert)), height="content")
    if alert.ongoing:
        with card.header_extras:
            _acknowledge_button(data, alert, name)
    with card:
        status = wording.status(alert)
        by = f" by {alert.acknowledged_by}" * bool(alert.acknowledged_by and alert.ongoing)
        when = f"{wording.period(alert)}; fired on {alert.day:%b %d, %Y}"
        st.html(tag("div", chip(status.title() + by, _TONES[status]), f" {when}"))
        st.markdown(
            plain(wording.around_then(alert.marks))
            or "No model or judge changed around then, and there is no note."
        )
        wide, narrow = st.columns([3, 2], gap="medium")
        with wide:
            _chart(data, alert)
        with narrow:
            _examples(data, alert)
        _moves(alert)


def _acknowledge_button(data: Data, alert: Alert, name: str) -> None:
    label, explained = (
        ("Acknowledge", "Accept this level, and take it off the Overview.")
        if alert.is_open
        else ("Open again", None)
    )
    if st.button(label, help=explained, disabled=not access.may("reviewer")):
        access.require("reviewer")
        acknowledge(data.view, alert.id, name if alert.is_open else None)
        st.query_params["alert"] = alert.id
        st.rerun()


def _chart(data: Data, alert: Alert) -> None:
    points, watched = data.report(days_around, alert), alert.lead.watched
    if watched == CONVERSATIONS:
        chart = trends.volume(points)
    else:
        marks = marks_of(data, watched.series, points["period"][0], points["period"][-1])
        chart = trends.trend_line(points, watched.series, marks)

    def url(trace: int, point: int) -> str:
        _, day = trends.point_of(chart, trace, point)
        return _url(alert.lead, day, day)

    linked_chart(trends.shaded(chart, alert.since, alert.last_day), f"alert {alert.id}", url)


def _url(move: Move, first: date, last: date) -> str:
    """The move's segment on these days, and no other filter: alerts are found in all traffic."""
    kind, name, watched = move.segment.dimension, move.segment.value, move.watched
    picks = ((name,) * (kind == one) for one in ("agent", "model"))
    wanted = Wanted(filters=Filters(first, last, *picks))
    within = [Condition("fact", "opening_intent", (name,))] * (kind == "intent")
    if watched == COVERAGE:
        within.append(Condition("judge", ANY_METRIC, (FAILED, PENDING)))
    elif watched.choice:
        within.append(Condition.of(watched.series, watched.choice))
    elif watched != CONVERSATIONS:
        return worst_url(watched.series, *within, **wanted)
    return conversations_url(*within, **wanted)


def _examples(data: Data, alert: Alert) -> None:
    st.markdown("**Examples**")
    found = data.query(worst_conversations, alert)
    if found.is_empty():
        st.caption("There were no conversations on these days.")
    for id_, day, opening in found.iter_rows():
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            said = tag("div", opening or "(The user said nothing.)", css="said")
            st.html(tag("div", said, muted(f"{day:%b %d}", id_)))
            conversation_link(id_, alert.lead.watched.series.metric)


def _moves(alert: Alert) -> None:
    show_table(
        ["What moved", "Where", ">Usual", ">Then", ">Change (95% interval)", ">Conversations"],
        (
            [
                defined(move.watched.title, move.watched.series.definition),
                move.segment.title,
                *(wording.level(move, level) for level in (move.usual, move.usual + move.change)),
                wording.change(move),
                link(_url(move, alert.since, alert.last_day), f"{move.n:,}"),
            ]
            for move in alert.moves
        ),
        f"alert {alert.id}",
    )
    st.caption(
        "Usual is the level of the weeks before, for the same mix of traffic and the same "
        "weekdays. A long incident is measured on its first two weeks."
    )
