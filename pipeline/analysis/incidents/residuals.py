"""Sets each day's conversations against earlier ones of their own kind.

A shift in traffic mix then moves nothing. Each day meets only the days before it, which makes the
differences independent (they are recursive residuals) and lets no later day change an earlier one.
"""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.incidents.history import (
    BASELINE_DAYS,
    WEEK,
    Floats,
    Ints,
    Layout,
    Track,
)

NEW_MODEL_DAYS = 14
FEWEST_IN_BASELINE = 2.5
BORROWED_CONVERSATIONS = 5  # a small kind's spread leans on that of the whole series


class Residuals(NamedTuple):
    """By day and segment; all are 0 where nothing could be compared."""

    change: Floats
    usual: Floats
    n: Floats
    size: Floats  # the number of equally weighted conversations that `change` is worth
    spread: Floats  # the variance of one conversation, in the baseline
    spread_now: Floats  # its mean squared distance from the baseline, on the day
    doubt: Floats  # the variance of the judge's steps between the baseline and the day


def baseline_ends(days: Ints, first: int, frozen_at: int | None) -> Ints:
    """The first week has no days before it, and is its own baseline."""
    ends = days if frozen_at is None else days.clip(max=frozen_at)
    return ends.clip(min=first + WEEK)


def in_baseline(values: Floats, ends: Ints, every: int = 1) -> Floats:
    """For each day, the sum over its baseline. With `every` a week, over its own weekday only."""
    rest = values.shape[1:]
    padded = np.concatenate(
        [np.zeros((every, *rest)), values, np.zeros((-len(values) % every, *rest))]
    )
    totals = padded.reshape(len(padded) // every, every, *rest).cumsum(axis=0)
    phase = np.arange(len(values)) % every
    stop = (ends - phase + every - 1) // every
    sums: Floats = totals[stop, phase] - totals[(stop - BASELINE_DAYS // every).clip(0), phase]
    return sums


def residuals(track: Track, layout: Layout, frozen_at: int | None = None) -> Residuals:
    """From the day `frozen_at`, the baseline takes in no more days."""
    first, shape = int(track.day.min()), layout.traffic.shape
    ends = baseline_ends(track.day, first, frozen_at)
    kind = layout.kind[track.cell]
    of_kind, of_cell = _baselines(track, kind, ends), _baselines(track, track.cell, ends)
    # A model is set against itself, or routing more to a better one would make it look worse.
    # A new one has no past, and must be as good as those that it joins.
    arrival = layout.model_since[track.cell]
    is_new = (arrival >= first + WEEK) & (ends < arrival + NEW_MODEL_DAYS)
    pooled = _spread(_baselines(track, np.zeros_like(kind), ends))
    by_kind = _terms(track, of_kind, _on_the_day(track, kind), pooled)
    by_model = _terms(track, np.where(is_new, of_kind, of_cell), track.sums[1], pooled)
    agent, intent, model = track.day * shape[1] + layout.segments[:, track.cell]
    places = ((track.day * shape[1], by_kind), (agent, by_kind), (intent, by_kind))
    totals = np.zeros((len(by_kind), layout.traffic.size))
    for place, terms in (*places, (model, by_model)):
        totals += [np.bincount(place, term, layout.traffic.size) for term in terms]
    weight, change, usual, n, squares, spread, spread_now, doubt, segment_doubt = totals.reshape(
        -1, *shape
    )
    segment_doubt[:, 0] = doubt[:, 0]
    return Residuals(
        divided(change, weight),
        divided(usual, weight),
        n,
        divided(weight**2, squares),
        divided(spread, squares),
        divided(spread_now, squares),
        np.abs(divided(segment_doubt, weight)),
    )


def divided(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    quotient: Floats = top / np.where(bottom > 0, bottom, np.inf)
    return quotient


def _terms(track: Track, baseline: Floats, today: Floats, pooled: Floats) -> list[Floats]:
    u, v, uu, uv, vv, n = track.sums[:6]
    weight = baseline[1]
    usual, size = divided(baseline[0], weight), divided(weight**2, baseline[4])
    spread = (size * _spread(baseline) + BORROWED_CONVERSATIONS * pooled) / (
        size - 1 + BORROWED_CONVERSATIONS
    )
    # Mantel and Haenszel's weights: a kind with little history counts for little.
    share = np.where(size >= FEWEST_IN_BASELINE, weight / (weight + today), 0)
    baseline_error = divided(v * today, size)
    squares = share**2 * (vv + baseline_error)
    distance = np.maximum(uu - 2 * usual * uv + usual**2 * vv, 0)
    return [
        share * v,
        share * (u - usual * v),
        share * v * usual,
        n * (share > 0),
        squares,
        squares * spread,
        share**2 * (distance + baseline_error * spread),
        *(share * (track.sums[i] - v * divided(baseline[i], weight)) for i in (6, 7)),
    ]


def _spread(sums: Floats) -> Floats:
    u, v, uu, uv, vv = sums[:5]
    mean = divided(u, v)
    return divided(np.maximum(uu - 2 * mean * uv + mean**2 * vv, 0), vv)


def _baselines(track: Track, group: Ints, ends: Ints) -> Floats:
    """For each row, the sums of its group over the baseline that stops before its `ends`."""
    origin = group * (int(ends.max()) + int(track.day.max()) + 1)
    order = np.argsort(origin + track.day, kind="stable")
    keys = (origin + track.day)[order]
    totals = np.pad(track.sums[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    start, stop = (np.searchsorted(keys, origin + d.clip(0)) for d in (ends - BASELINE_DAYS, ends))
    sums: Floats = totals[:, stop] - totals[:, start]
    return sums


def _on_the_day(track: Track, group: Ints) -> Floats:
    _, place = np.unique(track.day * (group.max() + 1) + group, return_inverse=True)
    return np.bincount(place, track.sums[1])[place].astype(float)
