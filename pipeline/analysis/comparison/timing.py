"""Whether two sides ran at the same time.

An outage during a roll-out hits whichever side had the traffic then. So the days are cut into
phases in which B's share of the traffic is steady, and the sides are compared within each.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import xlogy

CLEAR_CUT = 20  # twice the gain in log-likelihood; chance gives it about once in 1,000
DEEPEST_CUT = 4
LEAST_KEPT = 1 / 3  # of the evidence. With less, one side replaced the other.

Counts = NDArray[np.float64]  # a row for each day, with the conversations of A and of B


@dataclass(frozen=True)
class Timing:
    phase_starts: tuple[date, ...] = ()  # of each phase but the first
    kept: float = 1.0  # the share of the evidence that lies within phases
    together: tuple[date, date] | None = None  # the days that count, if some do not
    apart: bool = False  # they ran on different days, so a day's luck falls on one side
    fewest_days: int = 0  # of either side


def timing(days: pl.DataFrame) -> Timing:
    """From each `day`, in order, with its conversations of `a` and of `b`."""
    counts, dates = days.select("a", "b").to_numpy().astype(float), days["day"].to_list()
    whole = _evidence(counts.sum(axis=0, keepdims=True))
    starts = [0, *_cuts(counts, DEEPEST_CUT)]
    phases = np.add.reduceat(counts, starts)
    fewest_days = int((counts > 0).sum(axis=0).min())
    if (kept := _evidence(phases) / whole) < LEAST_KEPT:
        return Timing(apart=True, fewest_days=fewest_days)
    shared = np.repeat(phases.min(axis=1) > 0, np.diff([*starts, len(dates)]))
    first, last = np.flatnonzero(shared)[[0, -1]]
    # Random mixing would leave this much within single days: each loses one conversation.
    expected = kept * whole * (1 - shared.sum() / counts[shared].sum())
    return Timing(
        tuple(dates[start] for start in starts[1:]),
        kept,
        None if shared.all() else (dates[first], dates[last]),
        bool(_evidence(counts) < expected / 2),
        fewest_days,
    )


def _evidence(counts: Counts) -> float:
    """One over the variance of a difference that is taken within each row."""
    return float((counts.prod(axis=1) / counts.sum(axis=1)).sum())


def _cuts(counts: Counts, depth: int) -> list[int]:
    if depth == 0 or len(counts) < 2:
        return []
    total, before = counts.sum(axis=0, keepdims=True), counts.cumsum(axis=0)[:-1]
    gains = 2 * (_fit(before) + _fit(total - before) - _fit(total))
    if gains.max() < CLEAR_CUT:
        return []
    cut = int(gains.argmax()) + 1
    later = (cut + own for own in _cuts(counts[cut:], depth - 1))
    return [*_cuts(counts[:cut], depth - 1), cut, *later]


def _fit(counts: Counts) -> Counts:
    fit: Counts = xlogy(counts, counts / counts.sum(axis=1, keepdims=True)).sum(axis=1)
    return fit
