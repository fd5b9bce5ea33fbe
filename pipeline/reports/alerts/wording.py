"""Alerts as words, for the terminal, the dashboard and messages alike."""

from collections.abc import Sequence
from math import inf
from statistics import NormalDist

from pipeline.analysis.estimates import LEVEL
from pipeline.model.alert import CONVERSATIONS, Mark, Move
from pipeline.reports.alerts.report import Alert

NONE_YET = "Alerts begin once there is more than a week of conversations."
MOST_NAMED = 3


def headline(alert: Alert) -> str:
    return f"{alert.lead.segment.title}: {movement(alert.lead)}"


def movement(move: Move) -> str:
    way = "rose" if move.change > 0 else "fell"
    usual, now = (level(move, value) for value in (move.usual, move.usual + move.change))
    unit = " a day" * (move.watched == CONVERSATIONS)
    return f"{move.watched.title} {way} from {usual} to {now}{unit}"


def level(move: Move, value: float) -> str:
    if move.watched == CONVERSATIONS:
        return f"{value:,.0f}"
    # With a weekday's effect added, the usual can lie just outside what is possible.
    low, high = move.watched.series.bounds or (value, value)
    return move.watched.series.format(min(max(value, low), high))


def interval(move: Move) -> tuple[float, float]:
    margin = NormalDist().inv_cdf((1 + LEVEL) / 2) * move.error
    lowest, highest = move.watched.series.bounds or (-inf, inf)
    low = max(move.change - margin, min(lowest - move.usual, move.change))
    return low, min(move.change + margin, max(highest - move.usual, move.change))


def change(move: Move) -> str:
    """With its interval."""
    amount, low, high = (
        f"{value:+,.0f}"
        if move.watched == CONVERSATIONS
        else move.watched.series.format_change(value, unit=not i)
        for i, value in enumerate((move.change, *interval(move)))
    )
    return f"{amount} ({low} to {high})"


def period(alert: Alert) -> str:
    if alert.ongoing:
        return f"since {alert.since:%b %d}"
    until = "" if alert.last_day == alert.since else f" to {alert.last_day:%b %d}"
    return f"{alert.since:%b %d}{until}"


def status(alert: Alert) -> str:
    return "open" if alert.is_open else "acknowledged" if alert.ongoing else "recovered"


def also_moved(alert: Alert) -> str:
    """The clearest first, since it points to the cause."""
    names = [
        move.watched.title + f" ({move.segment.title})" * (move.segment != alert.lead.segment)
        for move in sorted(alert.moves[1:], key=lambda move: abs(move.error / move.change))
    ]
    more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    return f"Also moved: {', '.join(names[:MOST_NAMED])}{more}." if names else ""


def around_then(marks: Sequence[Mark]) -> str:
    changes = "; ".join(f"{mark.text} ({mark.day:%b %d})" for mark in marks)
    return f"Around then: {changes}." if marks else ""


def details(alert: Alert) -> list[str]:
    size = f"A change of {change(alert.lead)}, from {alert.lead.n:,} conversations."
    return [line for line in (size, also_moved(alert), around_then(alert.marks)) if line]


def in_short(found: Sequence[Alert]) -> str:
    count = sum(alert.is_open for alert in found)
    if count:
        return "1 alert is open." if count == 1 else f"{count} alerts are open."
    return "No alert is open." if found else "No alerts."
