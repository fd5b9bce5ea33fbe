"""What is compared with what."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date

from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters

PERIOD = "period"
BUILT_IN_SIDES = ("model", "agent", "intent")
TAG_PREFIX = "tag:"  # for a tag that is named like one of the above

Period = tuple[date, date]


@dataclass(frozen=True)
class Sides:
    by: str  # a built-in dimension, "period" or a tag's name
    a: str
    b: str

    def periods(self) -> tuple[Period, Period]:
        a, b = read_period(self.a), read_period(self.b)
        if a[0] <= b[1] and b[0] <= a[1]:
            raise ChatgaugeError("The two periods share days. End one before the other starts.")
        return a, b

    def scope(self, filters: Filters) -> Filters:
        """Periods bring their own dates."""
        if self.by != PERIOD:
            return filters
        days = [day for period in self.periods() for day in period]
        return replace(filters, first_day=min(days), last_day=max(days))


def read_period(text: str) -> Period:
    first, dots, last = text.partition("..")
    try:
        period = _days_of(first.strip())[0], _days_of((last if dots else first).strip())[1]
    except ValueError:
        raise ChatgaugeError(
            f"{text} is not a period. Write 2026-11-01..2026-11-15, one day, or a month: 2026-11."
        ) from None
    if period[0] > period[1]:
        raise ChatgaugeError(f"The period {text} ends before it starts. Swap its days.")
    return period


def write_period(first: date, last: date) -> str:
    return f"{first}..{last}"


def _days_of(text: str) -> Period:
    if len(text) != len("2026-11"):
        return date.fromisoformat(text), date.fromisoformat(text)
    first = date.fromisoformat(f"{text}-01")
    return first, first.replace(day=monthrange(first.year, first.month)[1])
