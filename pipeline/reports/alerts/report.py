"""What moved, since when and where. Only sending and acknowledging are state."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row

from pipeline.model.alert import COVERAGE, Finding, Mark, Move
from pipeline.model.filters import Filters
from pipeline.reports.alerts.history import history
from pipeline.reports.timeline import timeline
from pipeline.reports.view import View
from pipeline.store.alerts import read_known
from pipeline.warehouse.queries.alert_examples import worst_conversations

DRIFT = timedelta(2)  # by which late data may move either end of an alert's first days
CAUSES_BEFORE = timedelta(3)


@dataclass(frozen=True)
class Alert(Finding):
    id: str
    marks: tuple[Mark, ...]  # what else changed then
    acknowledged_at: datetime | None
    acknowledged_by: str | None
    examples: tuple[str, ...] = ()  # the ids of the conversations that show the first move best

    @property
    def lead(self) -> Move:
        return self.moves[0]

    @property
    def is_open(self) -> bool:
        return self.ongoing and not self.acknowledged_at


def alerts(view: View, filters: Filters) -> list[Alert]:
    """Those that were in force within the filters, newest first."""
    past = history(view)
    with view.project.store.read() as connection:
        known = recognise(past.findings, read_known(connection))
    marks = timeline(view)
    found = [
        Alert(
            **vars(one),
            id=id_,
            marks=tuple(mark for mark in marks if _bears_on(mark, one)),
            acknowledged_at=row.acknowledged_at if row else None,
            acknowledged_by=row.acknowledged_by if row else None,
        )
        for one, row, id_ in zip(past.findings, known, _ids(past.findings), strict=True)
    ]
    return [alert for alert in reversed(found) if _is_within(alert, filters)]


def alerts_with_examples(view: View, filters: Filters) -> list[Alert]:
    """Apart, since each costs a query, and a label can change which are worst."""
    return [
        replace(alert, examples=tuple(worst_conversations(view.warehouse, alert)["id"]))
        for alert in alerts(view, filters)
    ]


def recognise(found: Sequence[Finding], known: Sequence[Row[Any]]) -> list[Row[Any] | None]:
    """Each one's row from before, though new data may have changed its days, segment or lead."""
    pairs = sorted(
        (abs(one.since - row.since) + abs(one.day - row.fired), i, j)
        for i, one in enumerate(found)
        for j, row in enumerate(known)
        if one.since - DRIFT <= row.fired + DRIFT
        and row.since - DRIFT <= one.day + DRIFT
        and any(move.watched.name in row.series for move in one.moves)
    )
    matches: dict[int, int] = {}
    for _, i, j in pairs:
        if i not in matches and j not in matches.values():
            matches[i] = j
    return [known[matches[i]] if i in matches else None for i in range(len(found))]


def _ids(found: Sequence[Finding]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for one in found:
        seen[id_ := f"{one.since}-{one.moves[0].watched.series.metric}"] += 1
        yield id_ if seen[id_] == 1 else f"{id_}-{seen[id_]}"


def _bears_on(mark: Mark, found: Finding) -> bool:
    is_about_it = mark.kind != "judge" or any(
        move.watched == COVERAGE or move.watched.series.metric in mark.metrics
        for move in found.moves
    )
    return is_about_it and found.since - CAUSES_BEFORE <= mark.day <= found.day


def _is_within(alert: Alert, filters: Filters) -> bool:
    picks = {"agent": filters.agents, "model": filters.models, "intent": filters.intents}
    return (
        (filters.first_day or alert.last_day) <= alert.last_day
        and alert.day <= (filters.last_day or alert.day)
        and any(
            move.segment.value in (picks.get(move.segment.dimension) or [move.segment.value])
            for move in alert.moves
        )
    )
