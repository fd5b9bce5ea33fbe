"""Sends each new alert once to each destination."""

from collections.abc import Sequence
from datetime import UTC, datetime

from pipeline.alerting.destinations import Destination, destinations
from pipeline.alerting.message import message
from pipeline.model.alert import CONVERSATIONS
from pipeline.model.filters import Filters
from pipeline.project import Project
from pipeline.reports.alerts.history import history
from pipeline.reports.alerts.report import Alert, alerts, recognise
from pipeline.reports.alerts.wording import in_short
from pipeline.reports.view import View
from pipeline.store import alerts as stored


def raise_alerts(project: Project) -> list[str]:
    """The last step of a run, under its lock. Return the notices to print."""
    view = View(project)
    found = alerts(view, Filters())[::-1]
    due = _due(view, found)
    notices = []
    if any(alert.is_open for alert in found):
        notices.append(f"{in_short(found)} See {project.command('report alerts')}")
    results = {one: _send(project, one, due) for one in destinations(project.settings.alerts)}
    for destination, (sent, why) in results.items():
        if sent:
            notices.append(f"Sent {sent} alert{'s' * (sent > 1)} to {destination.name}.")
        if why:
            notices.append(
                f"Could not send an alert to {destination.name}: {why}. The next run tries again."
            )
    if not any(why for _, why in results.values()):
        with project.store.write() as connection:
            for id_ in due:
                stored.clear_due(connection, id_)
    return notices


def _due(view: View, found: Sequence[Alert]) -> dict[int, Alert]:
    """Remember them all, and return those that are news or have yet to get through."""
    store, past = view.project.store, history(view)
    within = view.project.settings.alerts.send_within_days
    today = store.day_of(datetime.now(UTC))
    days = {**past.days, CONVERSATIONS.name: past.days_with_traffic}
    due = {}
    with store.write() as connection:
        before = stored.swap_watched_days(connection, days)
        is_first_load = not before.get(CONVERSATIONS.name)
        for alert, row in zip(found, recognise(found, stored.read_known(connection)), strict=True):
            name = alert.lead.watched.name
            is_backfill = is_first_load or days[name] - before.get(name, 0) > within
            is_news = not is_backfill and (today - alert.day).days <= within
            id_ = stored.save_known(connection, row.id if row else None, alert, is_due=is_news)
            if row.is_due if row else is_news:
                due[id_] = alert
    return due


def _send(project: Project, to: Destination, due: dict[int, Alert]) -> tuple[int, str | None]:
    """How many went, and why the next did not."""
    sent = 0
    for id_, alert in due.items():
        digest, words = project.key.digest("destination", to.url), message(project, alert)
        # Recorded first: a run that dies in between must not leave it to be sent twice.
        with project.store.write() as connection:
            if not stored.claim_delivery(connection, id_, digest):
                continue
        if why := to.send(*words):
            with project.store.write() as connection:
                stored.release_delivery(connection, id_, digest)
            return sent, why
        sent += 1
    return sent, None
