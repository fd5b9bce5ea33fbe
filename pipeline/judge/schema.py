"""The strict JSON schema of the judge's answer, and the reading of an answer against it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from pydantic_core import from_json

from pipeline.model.metric import NOT_APPLICABLE, Metric

# An odd number, so that no fine score lies halfway between two points.
FINE_STEPS_PER_POINT = 5
# Every server enforces an enum; few enforce minimum and maximum on a fraction.
CONFIDENCES = [tenths / 10 for tenths in range(1, 11)]
LONGEST_FLAW = 100


@dataclass(frozen=True)
class Answer:
    reasoning: str
    value: str  # one of the metric's values, or NOT_APPLICABLE
    fine_value: float | None
    confidence: float
    turn: int | None = None  # the number of the message that shows a shortfall, from 1
    flaw: str | None = None  # the kind of shortfall, in a few general words


def answer_schema(metrics: Sequence[Metric]) -> dict[str, Any]:
    # Models write in the schema's order, so the verdict follows from the reasoning.
    return strict_object(
        {
            metric.name: strict_object(
                {
                    "reasoning": {"type": "string"},
                    "verdict": _verdict_schema(metric),
                    "confidence": {"type": "number", "enum": CONFIDENCES},
                    "turn": {"type": "integer"},
                    "flaw": {"type": "string"},
                }
            )
            for metric in metrics
        }
    )


def read_answers(reply: str, metrics: Sequence[Metric]) -> dict[str, Answer]:
    """Return the answers that are valid. Some servers ignore the schema, so nothing is assumed."""
    parsed = read_object(reply)
    answers = {metric.name: _read_answer(parsed.get(metric.name), metric) for metric in metrics}
    return {name: answer for name, answer in answers.items() if answer}


def read_object(reply: str) -> dict[str, Any]:
    try:
        # Without the schema, models tend to put a code fence around the object.
        return dict(from_json(reply[reply.index("{") : reply.rindex("}") + 1], allow_inf_nan=False))
    except ValueError:
        return {}


def strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _verdict_schema(metric: Metric) -> dict[str, Any]:
    if not metric.scale:
        return {"type": "string", "enum": list(dict.fromkeys([*metric.values, NOT_APPLICABLE]))}
    low, high = metric.scale
    if not metric.fine:
        return {"type": "integer", "enum": list(range(low, high + 1))}
    steps = range(low * FINE_STEPS_PER_POINT, high * FINE_STEPS_PER_POINT + 1)
    return {"type": "number", "enum": [step / FINE_STEPS_PER_POINT for step in steps]}


def read_verdict(verdict: object, metric: Metric) -> str | None:
    if _is_fine(verdict, metric) and metric.scale:
        is_on_scale = metric.scale[0] <= verdict <= metric.scale[1]
        return metric.read(str(math.floor(verdict + 0.5))) if is_on_scale else None
    return metric.read(str(verdict))


def _is_fine(verdict: object, metric: Metric) -> TypeGuard[float]:
    return metric.fine and type(verdict) in (int, float)


def _read_answer(entry: Any, metric: Metric) -> Answer | None:
    match entry:
        case {"reasoning": str(reasoning), "verdict": verdict, "confidence": int() | float() as p}:
            if (value := read_verdict(verdict, metric)) is not None and 0 <= p <= 1:
                fine_value = float(verdict) if _is_fine(verdict, metric) else None
                turn = entry.get("turn")
                cited = turn if type(turn) is int and turn > 0 else None
                flaw = entry.get("flaw") if value in metric.shortfalls else None
                flaw = flaw.strip()[:LONGEST_FLAW] if isinstance(flaw, str) else None
                return Answer(reasoning.strip(), value, fine_value, float(p), cited, flaw or None)
    return None
