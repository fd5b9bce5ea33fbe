"""Reads a time however it is spelt, or says why it cannot be read."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

from dateutil import parser

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.settings import Settings

EARLIEST_YEAR, LATEST_YEAR = 1980, 2200

_EPOCH = re.compile(r"\d{9,19}(\.\d+)?|\d\.\d{9,}[Ee]\+\d\d")
_COMPACT = re.compile(r"20\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d([0-5]\d)?")  # 20261108123244
# A spreadsheet counts days. Only those from 2009 to 2064 are taken for dates.
_SERIAL_DAY = re.compile(r"[45]\d{4}([.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)[/-](\d\d?)[/-](?:\d{4}|\d\d)\b")
_DOTTED = re.compile(r"(?<![\d.:])\d\d?\. ?\d\d?\. ?\d{2,4}\b")
_TIME_OF_DAY = re.compile(
    r"(?<![\d:+-])(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,6})\d*)?)?(?:\s?([AaPp])\.?[Mm]\b\.?)?"
)
# People mean UTC+1 by "GMT+1"; the parser would follow POSIX and read the opposite.
_GMT_BEFORE_OFFSET = re.compile(r"(GMT|UTC) ?(?=[+-]\d)")
_ZONE_IN_BRACKETS = re.compile(r"(?<=\d{4}) \([^()]*\)$")  # as JavaScript prints a time
# CST, IST and BST each name several zones, so they count only if they are the project's own.
_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9},
    **{"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AEST": 10, "AEDT": 11},
}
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
        self._read_day = lru_cache(maxsize=4_096)(self._parse_spelt_out)

    def read(self, value: object) -> datetime:
        """Return UTC. A number is seconds to nanoseconds since 1970."""
        try:
            moment = self._parse(str(value).strip(), is_text=isinstance(value, str))
            if not EARLIEST_YEAR <= moment.year <= LATEST_YEAR:
                raise UnreadableTime(f"is not between {EARLIEST_YEAR} and {LATEST_YEAR}")
            return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except UnreadableTime:
            raise
        except (ValueError, ArithmeticError, OSError):
            raise UnreadableTime("is not a time; write it like 2026-11-08T12:32:44Z") from None

    def _parse(self, text: str, *, is_text: bool) -> datetime:
        if _EPOCH.fullmatch(text):
            if _COMPACT.fullmatch(text):
                return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
            seconds = float(text)
            while seconds > 1e11:
                seconds /= 1000
            return datetime.fromtimestamp(seconds, UTC)
        if is_text and _SERIAL_DAY.fullmatch(text):
            return _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        try:
            return datetime.fromisoformat(text.replace(" UTC", "Z") if text[-1:] == "C" else text)
        except ValueError:
            if len(text) > _LONGEST_TEXT:
                raise
        clock = _TIME_OF_DAY.search(text)
        if not clock:
            return self._read_day(text)
        # The general parser is slow, so it sees each day once, at midnight.
        day = self._read_day(f"{text[: clock.start()]}00:00{text[clock.end() :]}")
        return _at_time_of_day(day, clock)

    def _is_day_first(self, text: str) -> bool:
        numbers = _DAY_AND_MONTH.search(text)
        if not numbers:
            return bool(_DOTTED.search(text))
        first, second = map(int, numbers.groups())
        if first == second or max(first, second) > 12:
            return first > 12
        if self._day_first is None:
            dates = filter(None, map(_DAY_AND_MONTH.search, self._all_times()))
            seen = {int(d[1]) > 12 for d in dates if (int(d[1]) > 12) != (int(d[2]) > 12)}
            if len(seen) != 1:
                raise ChatgaugeError(
                    f"{self._file}: its dates could be day-first or month-first. Set "
                    f"day_first = true or false under [source] in {SETTINGS_FILE}."
                )
            self._day_first = seen.pop()
        return self._day_first

    def _parse_spelt_out(self, text: str) -> datetime:
        day_first = self._is_day_first(text)
        text = _ZONE_IN_BRACKETS.sub("", _GMT_BEFORE_OFFSET.sub("", text))
        # What the text leaves out comes from the default, so two defaults expose a partial date.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=self._named_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
        if one != other:
            raise ValueError
        return one

    def _named_zone(self, name: str | None, offset: int | None) -> tzinfo | None:
        """Left to itself, the parser would consult the machine's zone, or drop the name."""
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return None
        for month in (1, 7):
            if (moment := datetime(2026, month, 1, tzinfo=self._zone)).tzname() == name:
                return timezone(moment.utcoffset() or timedelta())
        if name not in _ZONE_HOURS:
            raise UnreadableTime("names a zone that is not known; write its offset, like +01:00")
        return timezone(timedelta(hours=_ZONE_HOURS[name]))


def _at_time_of_day(day: datetime, clock: re.Match[str]) -> datetime:
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if half := clock[5]:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + 12 * (half in "Pp")
    microsecond = int((clock[4] or "").ljust(6, "0"))
    return day.replace(hour=hour, minute=minute, second=second, microsecond=microsecond)
