"""A blind pairwise study. What evaluators may see and what they may not are separate types."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pipeline.model.conversation import Message

Label = Literal["A", "B"]  # a place on the evaluator's page, never a side
Preference = Literal["A", "B", "tie"]
Confidence = Literal["low", "medium", "high"]
Mark = Literal["clear", "incomplete", "ambiguous"]
SecondOpinion = Literal["flagged", "all"]

LABELS: tuple[Label, Label] = ("A", "B")
SCORES = (1, 2, 3, 4, 5)
USUAL_PROMPTS = 30
MOST_PROMPTS = 1_000


@dataclass(frozen=True)
class Dimension:
    name: str
    title: str
    best: str  # what earns a 5
    worst: str  # what earns a 1


@dataclass(frozen=True, kw_only=True)
class Design:
    """What every evaluator is told. It never changes, except that `remask` reaches it."""

    name: str
    frozen_at: datetime
    facts: tuple[str, ...]
    policy: tuple[str, ...]
    critical: str  # what counts as a critical error
    rubric: tuple[Dimension, ...]
    brief: tuple[str, ...]
    second: SecondOpinion
    is_whole: bool  # whole conversations, whose context differs
    is_simulated: bool = False


@dataclass(frozen=True)
class Endpoint:
    model: str
    base_url: str
    api_key_env: str | None = None


@dataclass(frozen=True)
class Generation:
    endpoints: tuple[Endpoint, Endpoint]
    temperature: float | None = None  # None: not sent, as reasoning models require
    tools: tuple[dict[str, Any], ...] = ()
    max_output_tokens: int = 4096


@dataclass(frozen=True, kw_only=True)
class Sealed:
    """The part of a design that stays hidden until the study is closed."""

    by: str  # model, agent or a tag's name
    sides: tuple[str, str]
    seed: int  # with it, the order could be worked out
    prompts_from: str
    replies_from: str
    generation: Generation | None = None


@dataclass(frozen=True)
class Usage:
    usd: float | None = None  # None where the price is unknown
    seconds: float = 0.0


@dataclass(frozen=True)
class Response:
    """One side's answer: one message, or a whole conversation."""

    messages: list[Message]
    is_partial: bool = False  # cut off, or empty
    usage: Usage | None = None  # only if it was generated


@dataclass(frozen=True, kw_only=True)
class Pair:
    """A prompt with the sides' responses in the sides' order, before it is blinded."""

    reference: str = ""  # the id that it has in its file, or its task's
    intent: str = ""
    context: list[Message]
    facts: str = ""
    responses: tuple[Response, ...] = ()  # none until they are generated
    conversation_ids: tuple[str, ...] = ()
    placeholders: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Case:
    """A prompt as evaluators see it."""

    number: int
    context: list[Message]
    facts: str
    responses: dict[Label, list[Message]]
    is_partial: bool = False
    is_erased: bool = False  # its conversation was forgotten, or its text has expired


@dataclass(frozen=True, kw_only=True)
class CaseKey:
    """Sealed, like the design's other half. Tuples are in the sides' order."""

    labels: tuple[Label, Label]
    reference: str
    intent: str
    conversation_ids: tuple[str, ...]
    usage: tuple[Usage | None, ...]


@dataclass(frozen=True)
class CriticalError:
    quote: str = ""
    breaks: str = ""  # a fact's or a rule's number, such as F2 or R1


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """One person's or judge's answer on one case. It is saved unfinished, too."""

    scores: dict[Label, dict[str, int]] = field(default_factory=lambda: {"A": {}, "B": {}})
    preference: Preference | None = None
    reason: str = ""
    confidence: Confidence | None = None
    errors: dict[Label, CriticalError] = field(default_factory=dict)
    mark: Mark = "clear"
    seconds: float = field(default=0.0, compare=False)

    @property
    def is_flagged(self) -> bool:
        return self.confidence == "low" or bool(self.errors)


@dataclass(frozen=True, kw_only=True)
class Evaluator:
    name: str
    joined_at: datetime
    attested_at: datetime | None = None
    set_aside: str | None = None  # why the owner left this person's work out
    evaluations: dict[int, Evaluation] = field(default_factory=dict)


@dataclass(frozen=True)
class JudgeVerdict:
    judge: str
    number: int
    is_swapped: bool  # the judge saw B first; `evaluation` is in the case's own labels all the same
    evaluation: Evaluation
    usd: float | None


@dataclass(frozen=True)
class Decision:
    side: str | None  # None: neither
    reason: str
    by: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Study:
    """Nothing here tells which side is which."""

    design: Design
    cases: list[Case]
    evaluators: list[Evaluator]  # in the order in which they joined
    closed_at: datetime | None = None

    @property
    def readable(self) -> list[Case]:
        return [case for case in self.cases if not case.is_erased]

    @property
    def counted(self) -> list[Evaluator]:
        """The first of these is the first evaluator."""
        return [one for one in self.evaluators if one.set_aside is None]

    def evaluator(self, name: str) -> Evaluator | None:
        return next((e for e in self.evaluators if e.name.casefold() == name.casefold()), None)
