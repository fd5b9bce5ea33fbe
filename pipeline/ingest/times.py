"""Reads a time however it is spelt, or says why it cannot be read."""

import re
import warnings
from datetime import UTC, datetime, tzinfo

from dateutil import parser

EARLIEST_YEAR, LATEST_YEAR = 1980, 2200

_EPOCH = re.compile(r"\d{9,19}(\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[/-](\d{1,2})[/-]\d{2,4}\b")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}\b")
# People mean UTC+1 by "GMT+1"; the parser would follow POSIX and read the opposite.
_GMT_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")
_LONGEST_TEXT = 80


class UnreadableTime(ValueError):
    """Its message completes "<field> …" and does not quote the value."""


def read_time(value: object, zone: tzinfo) -> datetime:
    """Return UTC. A time without a zone is in `zone`; a number is seconds to nanoseconds."""
    try:
        moment = _parse(str(value).strip())
        if not EARLIEST_YEAR <= moment.year <= LATEST_YEAR:
            raise UnreadableTime(f"is not between {EARLIEST_YEAR} and {LATEST_YEAR}")
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except UnreadableTime:
        raise
    except (ValueError, ArithmeticError, OSError, parser.UnknownTimezoneWarning):
        raise UnreadableTime("is not a time; write it like 2026-11-08T12:32:44Z") from None


def _parse(text: str) -> datetime:
    if _EPOCH.fullmatch(text):
        seconds = float(text)
        while seconds > 1e11:
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _parse_spelt_out(text)


def _parse_spelt_out(text: str) -> datetime:
    if len(text) > _LONGEST_TEXT:
        raise ValueError
    if numbers := _DAY_AND_MONTH.match(text):
        first, second = map(int, numbers.groups())
        if first != second and max(first, second) <= 12:
            raise UnreadableTime("could be day-first or month-first; write it like 2026-11-08")
    text = _GMT_BEFORE_OFFSET.sub("", text)
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        # What the text leaves out comes from the default, so two defaults expose a partial date.
        one, other = (
            parser.parse(text, default=default, dayfirst=bool(_DOTTED.match(text)))
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
    if one != other:
        raise ValueError
    return one
