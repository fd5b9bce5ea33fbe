"""The counts that a run or an import prints, and keeps in its record."""

from dataclasses import dataclass, field

from pipeline.model.conversation import Rejected
from pipeline.store.runs import Spend

LISTED_REJECTIONS = 20


@dataclass
class Account:
    """What a run or an import did. Rows read = new + revised + duplicates + waiting + rejected."""

    read: int = 0
    new: int = 0
    revised: int = 0
    duplicates: int = 0
    waiting: int = 0  # details or scores of conversations whose messages have not arrived
    rejected: int = 0
    set_aside: dict[str, int] = field(default_factory=dict)  # records that are no part of a chat
    first_rejected: list[Rejected] = field(default_factory=list)
    unmatched: int = 0  # imported rows whose conversation has not arrived
    judged: int = 0
    failed: int = 0  # conversations with a metric that the judge could not score
    pending: int = 0
    submitted: int = 0  # conversations put in new batches
    in_batches: int = 0  # the part of `pending` that open batches hold
    notices: list[str] = field(default_factory=list)  # what became of batches
    spend: Spend = field(default_factory=Spend)
    limit_reached: str | None = None
    fault: str | None = None  # why the job could not be finished
