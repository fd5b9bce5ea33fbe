"""The conversations behind a mean, those that pull it the wrong way first."""

from typing import Unpack

from dashboard.components.links import Wanted, conversations_url
from pipeline.model.condition import YES, Condition
from pipeline.model.series import Series


def worst_url(series: Series, *others: Condition, **wanted: Unpack[Wanted]) -> str:
    if series.source == "signal" and series.is_rate:
        return conversations_url(Condition.of(series, YES), *others, **wanted)
    wanted["order"] = "lowest" if series.higher_is_better else "highest"
    return conversations_url(Condition.of(series), *others, **wanted)
