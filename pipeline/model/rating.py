from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Source = Literal["judge", "human", "survey"]
Status = Literal["scored", "not_applicable", "failed"]  # pending and not_sampled are derived

# Why the conversation was rated. The judge's: the daily sample, to be checked against a person,
# or to measure the step to a new judge version. People's: drawn at random, or chosen somehow.
Selection = Literal["sample", "labelled", "bridge", "random", "chosen"]

MAX_FAILED_RUNS = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Rating:
    """One source's answer on one metric for one conversation."""

    conversation_id: str
    metric: str
    source: Source
    rater: str
    judge_version: str = ""  # empty for people and surveys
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
