"""What a comparison finds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pipeline.analysis.comparison.inference import Reach
from pipeline.analysis.comparison.timing import Timing
from pipeline.analysis.estimates import Estimate, Verdict
from pipeline.model.comparison import Period, Sides
from pipeline.model.series import Series, choice_of
from pipeline.warehouse.queries.contrasts import Scope

Method = Literal["paired", "adjusted", "raw"]
Obstacle = Literal["too_few", "different_traffic", "different_judges"]

# Only what the model could not affect: a bad model turns chats into complaints.
MIX = {"intent": "opening_intent", "agent": "agent"}


def name_of(series: Series) -> str:
    return "=".join(filter(None, [series.metric, choice_of(series)]))


class Segment(NamedTuple):
    kind: str  # a key of MIX
    name: str


@dataclass(frozen=True)
class Design:
    scope: Scope
    days: Period  # the first and the last with a conversation
    n_a: int
    n_b: int
    adjust: bool
    timing: Timing
    paired: bool = False
    tasks: int = 0  # that both sides did
    repeats_tasks: bool = False

    @property
    def sides(self) -> Sides:
        return self.scope.sides

    @property
    def segment_kinds(self) -> list[str]:
        """Adjusting for what is being compared would erase it."""
        return [kind for kind in MIX if kind != self.sides.by]


@dataclass(frozen=True)
class Difference:
    series: Series
    segment: Segment | None
    a: float  # plain means of all that each side has
    b: float
    n_a: int
    n_b: int
    method: Method
    estimate: Estimate  # B − A
    obstacle: Obstacle | None = None  # why it can have no verdict
    judge_step: float = 0.0  # the part of the raw difference that a change of judge made
    weight: float = 0.0  # of the evidence
    covered: float = 1.0  # the lesser share of a side that had its like on the other
    small: float = 0.0  # the least change that is taken to matter
    primary: bool = False
    verdict: Verdict = "unclear"
    reach: Reach | None = None  # of an unclear one

    @property
    def raw(self) -> float:
        return self.b - self.a

    @property
    def mix(self) -> float:
        """The part of the raw difference that came from who asked what, and when."""
        return self.raw - self.judge_step - self.estimate.value

    @property
    def largest(self) -> float:
        """The largest change, either way, that the interval allows."""
        return max(abs(self.estimate.low or 0), abs(self.estimate.high or 0))

    @property
    def is_clear(self) -> bool:
        return self.verdict != "unclear"


@dataclass(frozen=True)
class Finding:
    """A segment in which a deciding measure clearly moved."""

    segment: Segment
    moved: tuple[Difference, ...]  # in one direction, better or worse
    reasons: tuple[Difference, ...] = ()  # the other measures that clearly moved there
    share: float | None = None  # of the overall change, if that is clear and goes the same way


@dataclass(frozen=True)
class Comparison:
    design: Design
    differences: tuple[Difference, ...]
    one_sided: tuple[Series, ...] = ()  # measured on one side only
    awaits_judge: bool = False  # there is a judge, yet no score of its on both sides
    segments: tuple[Difference, ...] = ()  # the deciding measures, in each agent and intent
    findings: tuple[Finding, ...] = ()

    @property
    def sides(self) -> Sides:
        return self.design.sides

    @property
    def deciding(self) -> list[Difference]:
        """The primary measures; without any, all that there are."""
        return [d for d in self.differences if d.primary] or list(self.differences)

    @property
    def explaining(self) -> list[Difference]:
        deciding = self.deciding
        return [d for d in self.differences if d not in deciding]
