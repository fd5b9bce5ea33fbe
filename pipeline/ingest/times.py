"""Reads a time however it is spelt, or says why it cannot be read."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from dateutil import parser

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.settings import Settings

EARLIEST_YEAR, LATEST_YEAR = 1980, 2200

_EPOCH = re.compile(r"\d{9,19}(\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[/-](\d{1,2})[/-]\d{2,4}\b")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}\b")
# People mean UTC+1 by "GMT+1"; the parser would follow POSIX and read the opposite.
_GMT_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")
_LONGEST_TEXT = 80


class UnreadableTime(ValueError):
    """Its message completes "<field> …" and does not quote the value."""


class Clock:
    """Reads the times of one file. One without a zone is in the project's.

    `all_times` goes through the whole file's times. It is called only if a date such as 03/04/2026
    needs the others to tell its day from its month.
    """

    def __init__(
        self, settings: Settings, file: str, all_times: Callable[[], Iterable[str]]
    ) -> None:
        self._zone = settings.zone
        self._day_first = settings.source.day_first
        self._file = file
        self._all_times = all_times

    def read(self, value: object) -> datetime:
        """Return UTC. A number is seconds to nanoseconds since 1970."""
        try:
            moment = self._parse(str(value).strip())
            if not EARLIEST_YEAR <= moment.year <= LATEST_YEAR:
                raise UnreadableTime(f"is not between {EARLIEST_YEAR} and {LATEST_YEAR}")
            return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except UnreadableTime:
            raise
        except (ValueError, ArithmeticError, OSError, parser.UnknownTimezoneWarning):
            raise UnreadableTime("is not a time; write it like 2026-11-08T12:32:44Z") from None

    def _parse(self, text: str) -> datetime:
        if _EPOCH.fullmatch(text):
            seconds = float(text)
            while seconds > 1e11:
                seconds /= 1000
            return datetime.fromtimestamp(seconds, UTC)
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return _parse_spelt_out(text, self._is_day_first(text))

    def _is_day_first(self, text: str) -> bool:
        numbers = _DAY_AND_MONTH.match(text)
        if not numbers:
            return bool(_DOTTED.match(text))
        first, second = map(int, numbers.groups())
        if first == second or max(first, second) > 12:
            return first > 12
        if self._day_first is None:
            dates = filter(None, (_DAY_AND_MONTH.match(time.strip()) for time in self._all_times()))
            seen = {int(d[1]) > 12 for d in dates if (int(d[1]) > 12) != (int(d[2]) > 12)}
            if len(seen) != 1:
                raise ChatgaugeError(
                    f"{self._file}: its dates could be day-first or month-first. Set "
                    f"day_first = true or false under [source] in {SETTINGS_FILE}."
                )
            self._day_first = seen.pop()
        return self._day_first


def _parse_spelt_out(text: str, day_first: bool) -> datetime:
    if len(text) > _LONGEST_TEXT:
        raise ValueError
    text = _GMT_BEFORE_OFFSET.sub("", text)
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        # What the text leaves out comes from the default, so two defaults expose a partial date.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
    if one != other:
        raise ValueError
    return one
