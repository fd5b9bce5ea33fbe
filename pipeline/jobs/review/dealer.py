"""Finds one reviewer's next conversation in one queue."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, zip_longest

from pipeline.jobs.review.holds import Holds
from pipeline.jobs.review.labels import mark_drawn
from pipeline.model.metric import Metric
from pipeline.model.rating import BLIND, Rating
from pipeline.model.review import Card, Queue, Reason
from pipeline.project import Project
from pipeline.store.conversations import read_conversation
from pipeline.store.ratings import read_ratings
from pipeline.store.reviews import is_skipped, next_draws, second_opinions
from pipeline.store.studies.records import held_conversations
from pipeline.warehouse.queries import review_candidates as candidates
from pipeline.warehouse.reader import Warehouse

POOL_SIZE = 100

Candidates = Iterator[tuple[str, Reason]]


class Dealer:
    """The warehouse may lag, so it only suggests: the store decides what is still to be asked."""

    def __init__(
        self,
        project: Project,
        rater: str,
        queue: Queue,
        metrics: Sequence[Metric],
        holds: Holds,
        warehouse: Callable[[], Warehouse],
    ) -> None:
        self.project, self.rater, self.queue, self.metrics = project, rater, queue, metrics
        self.holds = holds
        self._names = [metric.name for metric in metrics]
        self._warehouse = warehouse
        self._pool: dict[str, Reason] = {}
        self._tried: set[str] = set()
        self._last_reason: Reason | None = None

    def deal(self, in_hand: Collection[str]) -> Card | None:
        lanes = [self._seconds(), self._draws() if self.queue == "random" else self._suggested()]
        # In turn, so that a backlog of second opinions does not hold up new conversations.
        if self._last_reason == "second_opinion":
            lanes.reverse()
        with self.project.store.read() as connection:
            in_studies = held_conversations(connection)  # an id may name the model
        for id_, reason in chain(*lanes):
            if id_ in in_hand or id_ in in_studies or not self.holds.take(self.rater, id_):
                continue
            self._tried.add(id_)
            if card := self._card(id_, reason):
                self._last_reason = reason
                return card
        return None

    def _seconds(self) -> Candidates:
        with self.project.store.read() as connection:
            limit = len(self.holds) + 1
            ids = second_opinions(connection, self.queue, self.rater, self._names, limit)
        yield from ((id_, "second_opinion") for id_ in ids)

    def _draws(self) -> Candidates:
        offered: set[str] = set()
        while True:
            with self.project.store.read() as connection:
                limit = len(self.holds) + len(offered) + 1
                ids = next_draws(connection, self.rater, self._names, limit)
            if not (new := [id_ for id_ in ids if id_ not in offered]):
                return
            offered.update(new)
            yield from ((id_, "drawn") for id_ in new)

    def _suggested(self) -> Candidates:
        offered: set[str] = set()
        while new := self._untried(offered) or self._refill(offered):
            offered.update(new)
            yield from new.items()

    def _untried(self, offered: set[str]) -> dict[str, Reason]:
        passed = self._tried | offered
        return {id_: why for id_, why in self._pool.items() if id_ not in passed}

    def _refill(self, offered: set[str]) -> dict[str, Reason]:
        warehouse, limit = self._warehouse(), POOL_SIZE + len(self._tried | offered)
        lanes: dict[Reason, list[str]]
        if self.queue == "disagreements":
            lanes = {"disagreement": candidates.disagreements(warehouse, limit)}
        else:
            lanes = {
                "disputed": candidates.disputed(warehouse, self.metrics, limit),
                "unsure": candidates.unsure(warehouse, self.metrics, limit),
                "flagged": candidates.flagged(warehouse, self.metrics, limit),
            }
        # Mixed, so that a conversation's place does not tell why it is there.
        self._pool = {}
        for row in zip_longest(*lanes.values()):
            for reason, id_ in zip(lanes, row, strict=True):
                if id_ is not None:
                    self._pool.setdefault(id_, reason)
        return self._untried(offered)

    def _card(self, id_: str, reason: Reason) -> Card | None:
        with self.project.store.read() as connection:
            stored = read_conversation(connection, id_)
            if stored is None or is_skipped(connection, id_, self.queue, self.rater):
                return None
            labels = read_ratings(connection, [id_], "human")
        blind = [x for x in labels if x.selection in BLIND]
        own = {x.metric: x for x in blind if x.rater == self.rater}
        asked = [
            metric
            for metric in self.metrics
            if _is_open(reason, [x for x in labels if x.metric == metric.name], self.rater)
        ]
        if reason == "drawn" and (known := [own[m.name] for m in asked if m.name in own]):
            mark_drawn(self.project, known)
            asked = [metric for metric in asked if metric.name not in own]
        shown = blind if reason == "disagreement" else []
        return Card(id_, stored.revision, reason, stored.messages, asked, shown) if asked else None


def _is_open(reason: Reason, labels: Sequence[Rating], rater: str) -> bool:
    """Whether to ask this rater, given people's labels on one metric of the conversation."""
    kinds = {label.selection for label in labels}
    blind = [label for label in labels if label.selection in BLIND]
    if reason == "drawn":
        return "random" not in kinds
    if reason == "disagreement":
        return "settled" not in kinds and len({label.answer for label in blind}) > 1
    if any(label.rater == rater for label in labels):
        return False
    if reason == "second_opinion":
        return len(blind) == 1
    # Looking again only at the random labels that a judge disputes would bend them toward it.
    return "random" not in kinds and len(labels) < (2 if reason == "disputed" else 1)
