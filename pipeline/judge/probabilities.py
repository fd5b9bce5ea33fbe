"""Reads a verdict's confidence from the probabilities of its tokens."""

import math
import re
from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_core import from_json

from pipeline.judge.schema import read_verdict
from pipeline.model.metric import Metric

# A quote inside a JSON string is escaped, so text in the reasoning cannot pass for these keys.
_VERDICT = r'"{name}"\s*:\s*\{{.*?(?<!\\)"verdict"\s*:\s*("(?:[^"\\]|\\.)*"|-?[\d.]+)'


class Token(BaseModel):
    token: str
    logprob: float
    top_logprobs: list["Token"] = []


def verdict_probability(tokens: Sequence[Token], metric: Metric) -> float | None:
    """Other tokens count too where they give the same value, as 2.8 does for 3."""
    text = "".join(one.token for one in tokens)
    found = re.search(_VERDICT.format(name=metric.name), text, re.S)
    if found is None or (value := _read(found[1], metric)) is None:
        return None
    (first, last), probability, end = found.span(1), 1.0, 0
    for one in tokens:
        start, end = end, end + len(one.token)
        if start < last and end > first:
            within = first <= start and end <= last
            same = {
                other.token: other.logprob
                for other in one.top_logprobs
                if within
                and _read(text[first:start] + other.token + text[end:last], metric) == value
            }
            probability *= sum(map(math.exp, (same | {one.token: one.logprob}).values()))
    return round(min(probability, 1.0), 4)


def _read(verdict: str, metric: Metric) -> str | None:
    try:
        return read_verdict(from_json(verdict), metric)
    except ValueError:
        return None
