import random
from datetime import UTC, datetime, timedelta

import pytest

from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import parse_settings


def clock(settings="", others=()):
    return Clock(parse_settings(f'timezone = "Europe/Berlin"\n{settings}'), "f", lambda: others)


@pytest.mark.parametrize(
    "text",
    [
        "2026-05-13T12:30:00Z",
        "2026-05-13 14:30",
        "2026-05-13 12:30:00 UTC",
        "2026/05/13 14:30:00",
        "13.05.2026 14:30",
        "5/13/26 2:30 PM",
        "13 May 2026 08:30 EDT",
        "Wed May 13 2026 14:30:00 GMT+0200 (Central European Summer Time)",
        "20260513143000",
        "1778675400",
        "1778675400000",
        "46155.604167",
    ],
)
def test_a_time_is_read_however_it_is_spelt(text):
    assert clock().read(text) == datetime(2026, 5, 13, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("spelling", "day_first"),
    [
        ("%d/%m/%Y %H:%M:%S", "true"),
        ("%m-%d-%Y %I:%M:%S %p", "false"),
        ("%H:%M:%S %d/%m/%y", "true"),
    ],
)
def test_any_moment_reads_back_from_its_spelling(spelling, day_first):
    dice, reader = random.Random(2), clock(f"[source]\nday_first = {day_first}")
    for _ in range(200):
        moment = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(seconds=dice.randrange(10**8))
        assert reader.read(f"{moment:{spelling}}") == reader.read(moment.replace(tzinfo=None))


def test_the_files_other_dates_tell_day_from_month():
    assert clock(others=["25/04/2026"]).read("03/04/2026 12:00").month == 4
    assert clock(others=["04/25/2026"]).read("03/04/2026 12:00").month == 3


@pytest.mark.parametrize("text", ["03/04/2026", "Fri 03/04/2026", "09:15 03-04-26"])
def test_an_ambiguous_date_names_the_setting(text):
    with pytest.raises(ChatgaugeError, match="day_first"):
        clock(others=[text]).read(text)


@pytest.mark.parametrize(
    "value", ["14:30", "May 2026", "2026-05-13 14:30 IST", "1.77868E+12", "31/02/2026", "12", 46155]
)
def test_what_is_no_whole_time_is_refused(value):
    with pytest.raises(UnreadableTime):
        clock().read(value)
