"""One conversation, with everything that was said about it."""

from dataclasses import dataclass
from typing import Any

from pipeline.model.conversation import Message
from pipeline.model.metric import Metric
from pipeline.model.rating import Rating
from pipeline.reports.studies.held import held_conversations
from pipeline.reports.view import View
from pipeline.store.conversations import read_conversation
from pipeline.store.ratings import read_ratings
from pipeline.warehouse.derive.flags import SLOW_REPLY_SECONDS
from pipeline.warehouse.queries.pairs import primary_cells
from pipeline.warehouse.queries.rows import local_scores
from pipeline.warehouse.queries.traffic import facts_of


@dataclass(frozen=True)
class Cell:
    metric: Metric
    status: str
    verdict: Rating | None  # the primary judge's; None while pending or not sampled


@dataclass(frozen=True)
class ConversationDetail:
    facts: dict[str, Any]
    revision: int
    tags: dict[str, str]
    outcomes: dict[str, bool | float]
    messages: list[Message]
    evidence: dict[str, int]  # for each signal, the position of the message that shows it
    cells: list[Cell]
    local: list[tuple[Metric, float]]  # the local judge's unrounded scores
    people: list[tuple[Metric, Rating]]


def conversation_detail(view: View, id_: str) -> ConversationDetail | None:
    project = view.project
    facts = facts_of(view.warehouse, id_)
    with project.store.read() as connection:
        stored = read_conversation(connection, id_, or_expired=True)
        ratings = read_ratings(connection, [id_])
    if facts is None or stored is None or id_ in held_conversations(project):
        return None
    verdicts = {(r.metric, r.judge_version): r for r in ratings if r.revision == stored.revision}
    cells = {metric.name: Cell(metric, "not_sampled", None) for metric in project.judged_metrics}
    for name, status, version in primary_cells(view.warehouse, id_, facts["day"]).iter_rows():
        cells[name] = Cell(project.metrics[name], status, verdicts.get((name, version)))
    local = dict(local_scores(view.warehouse, id_, facts["day"]).iter_rows())
    is_slow = (facts["reply_seconds"] or 0) > SLOW_REPLY_SECONDS
    return ConversationDetail(
        facts,
        stored.revision,
        stored.tags,
        stored.outcomes,
        stored.messages,
        {name: at for name, at in stored.evidence.items() if is_slow or name != "slowest_reply"},
        [cells[name] for name in project.metrics if name in cells],
        [(metric, local[name]) for name, metric in project.metrics.items() if name in local],
        [
            (metric, rating)
            for metric in project.metrics.values()
            for rating in ratings
            if rating.source != "judge" and rating.metric == metric.name
        ],
    )
