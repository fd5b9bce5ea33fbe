"""Conditions, orders and a conversation's facts in words."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from dashboard.components.text import Html, chip, counted, defined, muted, start_in_words, tag
from pipeline.model.condition import (
    ANY_METRIC,
    FAILED,
    INAPPLICABLE,
    NO,
    PENDING,
    YES,
    Condition,
    digits,
)
from pipeline.model.metric import title_of
from pipeline.model.series import SIGNAL_WORDS
from pipeline.warehouse.derive.flags import SEPARATOR
from pipeline.warehouse.queries.conditions import YES_OR_NO

_SAID_BY = {
    "judge": " (judge)",
    "human": " (people)",
    "local": " (local judge)",
    "outcome": " (outcome)",
}
_NAMES = {
    **SIGNAL_WORDS,
    ANY_METRIC: "Any metric",
    "reply_seconds": "Seconds to reply",
    "duration_seconds": "Length in seconds",
    "sentiment_start": "Mood at the start",
    "sentiment_end": "Mood at the end",
    "task_id": "Task",
    "user_id": "User",
    "tool": "Tool used",
}
_STATUSES = {
    FAILED: "could not be scored",
    PENDING: "not yet judged",
    INAPPLICABLE: "not applicable",
}


def subject(condition: Condition) -> str:
    if condition.kind == "survey":
        return "Survey score"
    if condition.kind == "tag":
        return f"{condition.name} (tag)"
    return _NAMES.get(condition.name, title_of(condition.name)) + _SAID_BY.get(condition.kind, "")


def value_in_words(value: str) -> str:
    return _STATUSES.get(value, value)


def condition_in_words(condition: Condition) -> str:
    low, high = condition.low, condition.high
    if condition.kind == "signal" and condition.name in YES_OR_NO and (high == 0 or low == 1):
        wanted = "yes" if low else "no"
    elif low is not None and high is not None:
        wanted = digits(low) if low == high else f"{digits(low)} to {digits(high)}"
    elif low is not None:
        wanted = f"{digits(low)} or more"
    elif high is not None:
        wanted = f"{digits(high)} or less"
    else:
        wanted = " or ".join(map(value_in_words, condition.values)) or "any value"
    return f"{subject(condition)}: {wanted}"


def order_in_words(order: str) -> str:
    return f"{order.title()} first"


def field(name: str, value: object) -> str:
    return f"{name}: {(YES if value else NO) if isinstance(value, bool) else value}"


def about(facts: Mapping[str, Any], zone: ZoneInfo) -> Html:
    when, turns = start_in_words(facts["started_at"], zone), counted(facts["turns"], "turn")
    return muted(when, facts["agent"], facts["model"], facts["intent"], turns)


def flags(facts: Mapping[str, Any], *first: Html, most: int | None = None) -> Html:
    reasons = [why for why in facts["flag_reasons"].split(SEPARATOR) if why]
    chips = [chip(why, "bad") for why in reasons[:most]]
    if rest := reasons[len(chips) :]:
        chips.append(defined(chip(f"+{len(rest)} more"), "\n".join(rest)))
    return tag("div", *first, *chips)
