"""What a reviewer is handed."""

from dataclasses import dataclass
from typing import Literal

from pipeline.model.conversation import Message
from pipeline.model.metric import Metric
from pipeline.model.rating import Rating, Selection

Queue = Literal["random", "priority", "disagreements"]
Reason = Literal["drawn", "second_opinion", "disputed", "unsure", "flagged", "disagreement"]

SELECTIONS: dict[Queue, Selection] = {
    "random": "random",
    "priority": "chosen",
    "disagreements": "settled",
}

SECOND_OPINION_EVERY = 5
MOST_SKIPS = 2  # after which a conversation is offered to nobody else
LONGEST_NOTE = 2_000


@dataclass(frozen=True)
class Card:
    """A conversation and the questions about it. It holds nothing that a judge said."""

    id: str
    revision: int
    reason: Reason  # it may give the verdict away, so it is told only after the answers
    messages: list[Message]
    metrics: list[Metric]
    labels: list[Rating]  # the ones to settle; empty in the blind queues
