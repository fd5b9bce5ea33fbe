"""Did anything get worse?"""

import streamlit as st

from dashboard import access
from dashboard.components.text import counted, plain
from dashboard.data import Data
from dashboard.views.alerts.card import show_alert
from dashboard.views.alerts.timeline import show_timeline
from pipeline.model.filters import Filters
from pipeline.reports.alerts import wording
from pipeline.reports.alerts.history import history
from pipeline.reports.alerts.report import Alert, alerts


def render(data: Data, filters: Filters) -> None:
    everything, found = alerts(data.view, Filters()), alerts(data.view, filters)
    wanted = st.query_params.get("alert")
    # A link from a message must open whatever the filters are.
    found += [alert for alert in everything if alert.id == wanted and alert not in found]
    found.sort(key=lambda alert: not alert.is_open)
    st.subheader(wording.in_short(found), anchor=False)
    st.caption(_what_is_watched(data, len(everything) - len(found)))
    if found:
        chosen = next((alert for alert in found if alert.id == wanted), found[0])
        if wanted and chosen.id != wanted:
            st.info("New data has changed the alert in this link. These are today's.")
        if len(found) > 1:
            _list(found, chosen)
        show_alert(data, chosen, access.signature() if chosen.ongoing else "")
    show_timeline(data)


def _what_is_watched(data: Data, hidden: int) -> str:
    if not (series := len(history(data.view).days)):
        return wording.NONE_YET
    settings = data.project.settings.alerts
    places = len(settings.urls) + len(settings.url_envs)
    sent = (
        f"New alerts go to {counted(places, 'destination')}."
        if places
        else "For alerts by Slack, email or webhook, fill in `[alerts]` in chatgauge.toml."
    )
    outside = f" The filters hide {counted(hidden, 'alert')}." * bool(hidden)
    return (
        f"{series} measures and the volume are watched, overall and by agent, model and intent. "
        f"{sent}{outside}"
    )


def _list(found: list[Alert], chosen: Alert) -> None:
    with st.container(gap="xxsmall", height=260 if len(found) > 6 else "content", border=False):
        for alert in found:
            st.button(
                f"**{wording.status(alert).title()}** · {plain(wording.headline(alert))}, "
                f"{wording.period(alert)}",
                key=f"alert {alert.id}",
                type="tertiary",
                icon=f":material/radio_button_{'checked' if alert is chosen else 'unchecked'}:",
                on_click=st.query_params.update,
                kwargs={"alert": alert.id},
            )
