from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Source = Literal["judge", "human", "survey"]
Status = Literal["scored", "not_applicable", "failed"]  # pending and not_sampled are derived

# Why the conversation was rated. The judge's: the daily sample, to be checked against a person,
# or to measure the step to a new judge version. People's: drawn at random, chosen somehow,
# corrected with the judge's verdict in view, or settled after people disagreed.
Selection = Literal["sample", "labelled", "bridge", "random", "chosen", "corrected", "settled"]

# A person's own answers, given without seeing anyone else's.
BLIND: tuple[Selection, ...] = ("random", "chosen")

MAX_FAILED_RUNS = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Rating:
    """One source's answer on one metric for one conversation."""

    conversation_id: str
    metric: str
    source: Source
    rater: str
    # Empty for surveys and blind labels. A correction or a settlement repeats its selection here,
    # so that it is stored beside the same person's blind label and not over it.
    judge_version: str = ""
    revision: int  # of the text that was rated
    status: Status
    value: str | None = None
    fine_value: float | None = None  # before rounding, where the judge gave fractions
    confidence: float | None = None
    reason: str | None = None  # the reasoning, a person's note, or why it failed
    turn: int | None = None  # the number of the message that shows a shortfall, from 1
    flaw: str | None = None  # the kind of shortfall, in a few general words
    selection: Selection
    failed_runs: int = 0
    rated_at: datetime

    @property
    def answer(self) -> str:
        """The value, or why there is none."""
        return self.value or self.status


def standing(ratings: Iterable[Rating]) -> list[Rating]:
    """People's last word on each question: the settlement, else corrections, else blind labels."""
    cells: dict[tuple[str, str], list[Rating]] = defaultdict(list)
    for rating in ratings:
        if rating.source == "human":
            cells[rating.conversation_id, rating.metric].append(rating)
    return [
        rating
        for cell in cells.values()
        for rating in [r for r in cell if r.selection == "settled"]
        or [r for r in cell if r.selection == "corrected"]
        or cell
    ]
