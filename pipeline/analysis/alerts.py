"""Finds the stretches of days on which a series left its own recent level."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# Rows are consecutive days; columns are these sums, with traffic mix and judge steps taken out.
COLUMNS = ("n", "u", "v", "uu", "uv", "vv", "doubt")
Days = NDArray[np.float64]

WINDOWS = (1, 3, 7, 14)  # a sharp fall shows in a day; a slight one needs two weeks
BASELINE_DAYS = 28
FEWEST_BASELINE_DAYS = 7
FEWEST_CONVERSATIONS = 20
RECOVERED_AFTER_CONVERSATIONS = 50
RECOVERED_AFTER_ERRORS = 3.5


@dataclass(frozen=True)
class Incident:
    """Days are row numbers."""

    since: int
    fired: int
    last: int  # the last day before it recovered, or the newest day
    ongoing: bool
    change: float
    strength: float  # in standard errors, over the whole incident


def incidents(days: Days, threshold: float, bad_sign: int | None) -> Iterator[Incident]:
    """`bad_sign` is the direction that counts, or None for both."""
    days = days.copy()
    ends = np.arange(1, len(days) + 1)
    earliest = 0
    while True:
        z = np.array([_z(days, ends - window, ends) for window in WINDOWS])
        evidence = np.abs(z) if bad_sign is None else z * bad_sign
        evidence[:, :earliest] = 0
        firing = np.flatnonzero(evidence.max(axis=0) >= threshold)
        if not firing.size:
            return
        fired = int(firing[0])
        sign = np.sign(z[evidence[:, fired].argmax(), fired])
        starts = np.arange(max(fired + 1 - max(WINDOWS), earliest), fired + 1)
        since = int(starts[(sign * _z(days, starts, np.full_like(starts, fired + 1))).argmax()])
        incident = _follow(days, since, fired)
        yield incident
        # Its days must neither fire again nor pull down the baseline of later ones.
        days[since : incident.last + 1] = 0
        earliest = incident.last + 1


def _follow(days: Days, since: int, fired: int) -> Incident:
    """It lasts while the days stay nearer to its level than to the baseline."""
    baseline = _mean(days[max(since - BASELINE_DAYS, 0) : since])
    change = _mean(days[since : fired + 1]) - baseline
    _, u, v, *_ = days[fired:].T
    # Half of the first reading would end it too soon: that reading fired by being extreme.
    excess = np.sign(change) * (u - (baseline + change / 3) * v)
    last = fired + int(np.flatnonzero((total := np.cumsum(excess)) == total.max())[-1])
    strength = abs(_z(days, np.array([since]), np.array([last + 1]))[0])
    # A good day or two at the end of the data is not yet a recovery.
    ongoing = not _has_recovered(days[since : last + 1], days[last + 1 :])
    last = len(days) - 1 if ongoing else last
    change = _mean(days[since : last + 1]) - baseline
    return Incident(since, fired, last, ongoing, change, float(strength))


def _has_recovered(during: Days, after: Days) -> bool:
    if after[:, 0].sum() < RECOVERED_AFTER_CONVERSATIONS:
        return False
    mean, spread, size, _ = _moments(after.sum(axis=0))
    return bool(abs(mean - _mean(during)) > RECOVERED_AFTER_ERRORS * np.sqrt(spread / size))


def _mean(days: Days) -> float:
    _, u, v, *_ = days.sum(axis=0)
    return float(u / v)


def _z(days: Days, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Days:
    """How far each window of rows [start, end) is from the days before, in standard errors."""
    _, u, v, _, _, vv, _ = days.T
    with np.errstate(divide="ignore", invalid="ignore"):
        daily, size = np.nan_to_num(u / v), np.nan_to_num(v**2 / vv)
        extended = np.column_stack([days, v > 0, size, size * daily, size * daily**2])
        totals = np.vstack([np.zeros(extended.shape[1]), extended.cumsum(axis=0)])
        starts = starts.clip(0)
        window = (totals[ends] - totals[starts]).T
        before = (totals[starts] - totals[(starts - BASELINE_DAYS).clip(0)]).T
        (mean_w, spread_w, size_w, doubt_w), (mean_b, spread_b, size_b, doubt_b) = map(
            _moments, (window, before)
        )
        # Real traffic varies from day to day by more than sampling alone explains.
        day_count, sizes, first, second = before[len(COLUMNS) :]
        unrest = np.fmax((second - first**2 / sizes) / (day_count - 1) / spread_b, 1)
        unrest = np.where(spread_b > 1e-12, unrest, 1)
        # The larger spread keeps a few rare events from passing for a shift.
        spread = np.maximum(spread_w, spread_b)
        variance = unrest * (spread / size_w + spread / size_b) + np.abs(doubt_w - doubt_b)
        z = (mean_w - mean_b) / np.sqrt(variance + 1e-12)
    enough = (np.minimum(window[0], before[0]) >= FEWEST_CONVERSATIONS) & (
        day_count >= FEWEST_BASELINE_DAYS
    )
    return np.where(enough, np.nan_to_num(z), 0)


def _moments(sums: Days) -> tuple[Days, Days, Days, Days]:
    """Mean, variance of one conversation, effective size, and the judge steps' variance."""
    _, u, v, uu, uv, vv, doubt = sums[: len(COLUMNS)]
    mean = u / v
    return mean, np.maximum(uu - 2 * mean * uv + mean**2 * vv, 0) / vv, v**2 / vv, doubt / v
