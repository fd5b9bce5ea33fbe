"""Which way is better, for the measures that users bring and name themselves."""

import re
from collections.abc import Mapping
from dataclasses import replace

from pipeline.model.series import Series

_GOOD = """resolved resolution solved success successful succeeded passed pass completed correct
    accuracy converted conversion purchased retained contained deflected satisfied satisfaction
    csat nps reward revenue helpful"""
_BAD = """unresolved failed failure error errors escalated escalation churned churn abandoned
    reopened complaint complained cost latency"""
_HIGHER_IS_BETTER = dict.fromkeys(_GOOD.split(), True) | dict.fromkeys(_BAD.split(), False)
# They leave the meaning as it is. Any other word may turn it: "resolution_time", "not_resolved".
_FILLER = "is was has task issue ticket user customer total rate score usd eur ms seconds"


def with_direction(series: Series, better: Mapping[str, str]) -> Series:
    """As `[better]` in the settings says; else an outcome's name may tell."""
    if series.metric in better:
        return replace(series, higher_is_better=better[series.metric] == "higher")
    if series.source != "outcome":
        return series
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[^\W_a-z]+", series.metric)}
    meanings = {_HIGHER_IS_BETTER.get(word) for word in words.difference(_FILLER.split())}
    return replace(series, higher_is_better=meanings.pop() if len(meanings) == 1 else None)
