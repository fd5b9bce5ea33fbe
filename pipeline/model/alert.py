"""What alerts watch, and what they find."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from pipeline.model.metric import title_of
from pipeline.model.series import Series

EVERYTHING = "all"


@dataclass(frozen=True)
class Watched:
    series: Series
    choice: str | None = None  # for a metric with choices: the share that got this one

    @property
    def name(self) -> str:
        return " ".join(filter(None, (*self.series.key, self.choice)))

    @property
    def title(self) -> str:
        return f"{self.series.title}: {self.choice}" if self.choice else self.series.title


CONVERSATIONS = Watched(
    Series("volume", "signal", "Conversations a day.", bounds=(0, float("inf")))
)
COVERAGE = Watched(
    Series(
        "judge_coverage",
        "signal",
        "The share of the sample that the judge answered.",
        is_rate=True,
        bounds=(0, 1),
        higher_is_better=True,
    )
)


@dataclass(frozen=True)
class Segment:
    dimension: str = EVERYTHING  # or agent, model or intent
    value: str = ""

    def __str__(self) -> str:
        return EVERYTHING if self.dimension == EVERYTHING else f"{self.dimension}={self.value}"

    @property
    def title(self) -> str:
        is_all = self.dimension == EVERYTHING
        return "All traffic" if is_all else f"{title_of(self.dimension)} {self.value}"


@dataclass(frozen=True)
class Place:
    """Some days of a segment."""

    segment: Segment = Segment()
    first: date | None = None
    last: date | None = None


@dataclass(frozen=True)
class Move:
    watched: Watched
    segment: Segment
    usual: float  # for the same mix of traffic, on the same weekdays
    change: float
    error: float
    n: int


@dataclass(frozen=True)
class Finding:
    """One incident, across all that it moved."""

    since: date
    day: date  # on which it fired
    last_day: date
    ongoing: bool
    moves: tuple[Move, ...]  # the primary series first


@dataclass(frozen=True)
class Mark:
    """Something that changed on a day."""

    day: date
    kind: Literal["model", "judge", "note"]
    text: str
    metrics: tuple[str, ...] = ()  # those that a new judge scores
    id: int | None = None  # a note's
