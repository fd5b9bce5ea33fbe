from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self


@dataclass(frozen=True)
class Filters:
    """Which conversations a report is about. Whatever is left empty lets all through."""

    first_day: date | None = None
    last_day: date | None = None
    agents: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    intents: tuple[str, ...] = ()

    def previous_period(self) -> Self | None:
        """As many days, ending the day before."""
        if self.first_day is None or self.last_day is None:
            return None
        length = self.last_day - self.first_day + timedelta(1)
        if self.first_day - date.min < length:
            return None
        return replace(self, first_day=self.first_day - length, last_day=self.last_day - length)
