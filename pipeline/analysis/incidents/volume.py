"""Watches the number of conversations. Only large moves count: traffic swings for good reasons."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pipeline.analysis.incidents.history import WEEK, WHOLE, Flags, Floats, Incident, Layout, Shift
from pipeline.analysis.incidents.residuals import median

VOLUME = -1  # in place of a series' number
WEEKS = 4
# As shares of the usual for the weekday.
FALLEN, RISEN, SILENT = 0.6, 2.0, 0.05
PARTIAL, PARTIAL_IF_NEWEST = 0.5, 0.7
LONGEST_SILENCE_DAYS = 14  # a longer gap lies between two separate exports
FIRES_AT, SEGMENT_FIRES_AT = 5, 7.5  # standard errors
MOSTLY_IN = 0.8


def partial_days(conversations: Floats) -> Flags:
    """Lone days with too little traffic to be whole. A morning is unlike a day."""
    usual = _usual(conversations, fewest_weeks=1)
    is_thin = np.pad(((conversations > 0) & (conversations < PARTIAL * usual))[:-1], (1, 2))
    is_partial: Flags = is_thin[1:-1] & ~is_thin[:-2] & ~is_thin[2:]
    is_partial[-1] = conversations[-1] < PARTIAL_IF_NEWEST * usual[-1]
    return is_partial


def volume_incidents(counts: Floats, layout: Layout) -> Iterator[Incident]:
    """`counts` is by day and segment.

    A segment on its own fires only by falling silent: anything less is a shift in the mix. Nor does
    a model then, since models are replaced on purpose.
    """
    counts = np.where(_is_whole(counts[:, WHOLE])[:, None], counts, np.nan)
    usual = _usual(counts, fewest_weeks=2)
    # On the scale of square roots, a count's own noise is about 1/2 whatever its size.
    surprise = np.abs(np.sqrt(counts) - np.sqrt(usual))
    earlier = np.pad(surprise, ((WEEKS * WEEK, 0), (0, 0)), constant_values=np.nan)[:-1]
    noise = np.fmax(1.5 * median(sliding_window_view(earlier, WEEKS * WEEK, axis=0), 1), 0.6)
    for segment in np.setdiff1d(np.flatnonzero(layout.is_watched), layout.segments[-1]):
        own = counts[:, segment], usual[:, segment], noise[:, segment]
        for since, fired, last, ongoing in _spells(*own, is_whole=segment == WHOLE):
            shift = _shift(counts, usual, noise, layout, int(segment), slice(since, fired + 1))
            yield Incident(since, fired, last, ongoing, (shift,))


def _spells(
    counts: Floats, usual: Floats, noise: Floats, is_whole: bool
) -> Iterator[tuple[int, int, int, bool]]:
    low, high, limit = (FALLEN, RISEN, FIRES_AT) if is_whole else (SILENT, np.inf, SEGMENT_FIRES_AT)
    days = np.flatnonzero((usual >= 1) & ~np.isnan(counts))
    shares = counts[days] / usual[days]
    ways = np.where(shares <= low, -1, shares >= high)
    run: list[int] = []
    quiet_until = {-1: -1, 1: -1}
    for i in np.flatnonzero(ways):
        day, way = int(days[i]), int(ways[i])
        run = [*run, day] if i and way == ways[i - 1] else [day]
        # One odd day is a holiday or a short export, unless nothing came at all.
        is_blackout = is_whole and shares[i] <= SILENT
        if run[0] <= quiet_until[way] or (len(run) < 2 and not is_blackout):
            continue
        if abs(np.sqrt(counts[run].sum()) - np.sqrt(usual[run].sum())) < limit * noise[run[0]]:
            continue
        back_at = np.sqrt(low if way < 0 else high)
        last = _last_day(counts, usual, run[0], day, way, back_at)
        yield run[0], day, len(counts) - 1 if last is None else last, last is None
        # The usual takes weeks to follow. Until then, neither more of it nor the way back is news.
        end = len(counts) if last is None else last
        quiet_until[way] = min(end, run[0] + WEEKS * WEEK)
        if end - run[0] >= WEEK:
            quiet_until[-way] = end + WEEKS * WEEK


def _last_day(
    counts: Floats, usual: Floats, since: int, fired: int, way: int, back_at: float
) -> int | None:
    """The day before the first two that are back near the week from before it began."""
    days = np.arange(fired + 1, len(counts))
    before = usual[since + (days - since) % WEEK]
    known = (before >= 1) & ~np.isnan(counts[days])
    days, is_back = days[known], way * (counts[days] - back_at * before)[known] < 0
    twice = np.flatnonzero(is_back[:-1] & is_back[1:])
    return int(days[twice[0]]) - 1 if twice.size else None


def _shift(
    counts: Floats, usual: Floats, noise: Floats, layout: Layout, segment: int, days: slice
) -> Shift:
    expected = np.nan_to_num(usual[days]).mean(axis=0)
    change = np.nan_to_num(counts[days]).mean(axis=0) - expected
    if segment == WHOLE:
        part, size = change / change[WHOLE], expected / expected[WHOLE]
        is_local = layout.is_watched & (abs(part - 1) <= 1 - MOSTLY_IN) & (size < part - 0.2)
        segment = int(np.where(is_local, size, np.inf).argmin())
    error = 2 * noise[days.start, segment] * np.sqrt(expected[segment] / (days.stop - days.start))
    n = int(np.nansum(counts[days, segment]))
    return Shift(VOLUME, segment, float(expected[segment]), float(change[segment]), float(error), n)


def _is_whole(conversations: Floats) -> Flags:
    """An export's first and last days may be cut short, and a stray date is no export."""
    is_whole = np.zeros(len(conversations), bool)
    used = np.flatnonzero(conversations)
    if used.size:
        is_stray = (np.diff(used, prepend=-2) > 1) & (
            conversations[used] <= SILENT * np.median(conversations[used])
        )
        used = used[~is_stray]
        for export in np.split(used, np.flatnonzero(np.diff(used) > LONGEST_SILENCE_DAYS) + 1):
            is_whole[export[0] + 1 : export[-1]] = True
    return is_whole


def _usual(counts: Floats, fewest_weeks: int) -> Floats:
    """The median of the same weekday in the weeks before."""
    days = np.arange(len(counts))[:, None] - WEEK * np.arange(1, WEEKS + 1)
    padded = np.concatenate([counts, np.full_like(counts[:1], np.nan)])
    return median(np.moveaxis(padded[days.clip(-1)], 1, -1), fewest_weeks)
