"""What the harness works on: a frozen goldset, variants of the judge, and their answers."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pipeline.model.metric import Metric

Mode = Literal["per_metric", "consolidated"]


@dataclass(frozen=True)
class Goldset:
    name: str
    frozen_at: datetime
    metrics: tuple[Metric, ...]  # as they were defined when it was frozen
    conversations: int
    labels: int


@dataclass(frozen=True, slots=True)
class Label:
    conversation_id: str
    metric: str
    rater: str
    value: str  # one of the metric's values, or NOT_APPLICABLE
    note: str
    rated_at: datetime


@dataclass(frozen=True)
class VariantSummary:
    """What a report says of a variant."""

    name: str
    model: str
    mode: Mode
    changes: tuple[str, ...]  # to production's prompt, in words


@dataclass(frozen=True)
class HarnessRun:
    """The latest run of the harness over a goldset."""

    run_id: int
    variants: tuple[VariantSummary, ...]
    held_out: tuple[str, ...]  # conversations that a variant saw as exemplars
    stopped: str | None = None  # why it stopped short


@dataclass(frozen=True, slots=True)
class Usage:
    calls: float = 0  # fractions, where several metrics shared a call
    input_tokens: float = 0
    output_tokens: float = 0
    usd: float | None = 0.0  # None where a price is unknown

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.usd is None or other.usd is None else self.usd + other.usd,
        )

    def shared_by(self, n: int) -> "Usage":
        usd = None if self.usd is None else self.usd / n
        return Usage(self.calls / n, self.input_tokens / n, self.output_tokens / n, usd)


@dataclass(frozen=True, slots=True)
class Result:
    """One variant's answer on one metric for one conversation."""

    variant: str
    conversation_id: str
    metric: str
    value: str | None  # None: it failed, and `reason` says why
    confidence: float | None
    reason: str
    usage: Usage
