"""An alert as it leaves the machine: names that the team chose and numbers, and no other text."""

from dataclasses import replace
from urllib.parse import urlencode

from pipeline.model.alert import Move, Segment
from pipeline.project import Project
from pipeline.reports.alerts import wording
from pipeline.reports.alerts.report import Alert
from pipeline.store.intents import latest_intent_model

NAME_WITHHELD = "(named in the dashboard)"


def message(project: Project, alert: Alert) -> tuple[str, str]:
    """The title and the body."""
    alert = _without_text(project, alert)
    address = project.settings.alerts.dashboard_url
    where = f"{address}/alerts?{urlencode({'alert': alert.id})}" if address else "the Alerts page"
    lines = [
        f"chatgauge: {wording.headline(alert)}",
        f"{wording.status(alert).title()}, {wording.period(alert)}.",
        *wording.details(alert),
        f"Examples: {where}",
        f"To accept it: chatgauge acknowledge {alert.id}" * alert.ongoing,
    ]
    title, *body = (" ".join(line.split()) for line in lines if line)
    return title, "\n".join(body)


def _without_text(project: Project, alert: Alert) -> Alert:
    """A discovered intent is named with users' words, and a note may quote them."""
    with project.store.read() as connection:
        model = latest_intent_model(connection)
    are_discovered = model is None or model.is_discovered

    def unnamed(move: Move) -> Move:
        is_private = are_discovered and move.segment.dimension == "intent"
        return replace(move, segment=Segment("intent", NAME_WITHHELD)) if is_private else move

    marks = (
        replace(m, text="a note on the timeline") if m.kind == "note" else m for m in alert.marks
    )
    return replace(alert, moves=tuple(map(unnamed, alert.moves)), marks=tuple(marks))
