"""What a conversation must have to be listed, and how a URL says it."""

from dataclasses import dataclass
from math import isfinite
from typing import Any, Literal, Self, get_args
from urllib.parse import unquote

from pipeline.model.errors import ChatgaugeError
from pipeline.model.series import Series

Kind = Literal["judge", "human", "survey", "local", "outcome", "signal", "tag", "fact"]

YES, NO = "yes", "no"
ANY_METRIC = "*"
# In brackets, as a metric may have a choice of the same name.
FAILED, PENDING, INAPPLICABLE = "(failed)", "(pending)", "(not_applicable)"
STATUSES = (INAPPLICABLE, PENDING, FAILED)

_ESCAPES = {"%": "%25", ",": "%2C", ":": "%3A", "..": "%2E%2E"}


@dataclass(frozen=True)
class Condition:
    """Any of the values, or a number from `low` to `high`. With neither, any answer at all."""

    kind: Kind
    name: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(
        cls, series: Series, *values: str, low: float | None = None, high: float | None = None
    ) -> Self:
        return cls(series.source, series.metric, values, low, high)

    @classmethod
    def parse(cls, text: str) -> Self:
        subject, _, wanted = text.partition(":")
        kind: Any
        kind, _, name = subject.partition(".")
        if kind not in get_args(Kind) or not name:
            raise ChatgaugeError(f"{text} is not a filter. One reads like judge.utility:1,2.")
        if ".." not in wanted:
            return cls(kind, unquote(name), tuple(map(unquote, filter(None, wanted.split(",")))))
        low, high = (number(end) if end else None for end in wanted.split("..", 1))
        return cls(kind, unquote(name), (), low, high)

    @property
    def is_range(self) -> bool:
        return self.low is not None or self.high is not None

    @property
    def has_scores(self) -> bool:
        return self.kind not in ("tag", "fact") and self.name != ANY_METRIC

    def __str__(self) -> str:
        ends = ("" if end is None else digits(end) for end in (self.low, self.high))
        wanted = "..".join(ends) if self.is_range else ",".join(map(_escaped, self.values))
        return f"{self.kind}.{_escaped(self.name)}:{wanted}".removesuffix(":")


FLAGGED = Condition("fact", "flagged", (YES,))


def number(text: str) -> float:
    """Yes is 1, and no is 0."""
    try:
        if isfinite(value := float({YES: "1", NO: "0"}.get(text, text))):
            return value
    except ValueError:
        pass
    raise ChatgaugeError(f"A filter needs a number, yes or no, where it has {text}.")


def digits(value: float) -> str:
    return str(float(value)).removesuffix(".0")


def _escaped(text: str) -> str:
    for mark, escape in _ESCAPES.items():
        text = text.replace(mark, escape)
    return text
