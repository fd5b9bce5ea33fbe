"""Sets each day's conversations against earlier ones of their own kind.

A shift in traffic mix then moves nothing. Each day meets only the days before it, which makes the
differences independent (they are recursive residuals) and lets no later day change an earlier one.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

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
    days, shape = np.arange(len(layout.traffic)), layout.traffic.shape
    ends = baseline_ends(days, track.first, frozen_at).clip(max=len(days))
    kinds, kind_row = _by_kind(track, layout)
    of_kind = _baselines(kinds, layout.kind[kinds.cell], ends)
    of_cell = _baselines(track, track.cell, ends)
    # A model is set against itself, or routing more to a better one would make it look worse.
    # A new one has no past, and must be as good as those that it joins.
    arrival = layout.model_since[track.cell]
    is_new = (arrival >= track.first + WEEK) & (ends[track.day] < arrival + NEW_MODEL_DAYS)
    of_cell[:, is_new] = of_kind[:, kind_row[is_new]]
    pooled = pooled_spread(kinds, ends)
    by_kind, by_model = _terms(kinds, of_kind, pooled), _terms(track, of_cell, pooled)
    agent, intent = kinds.day * shape[1] + layout.segments[:2].take(kinds.cell, 1)
    model = track.day * shape[1] + layout.segments[2, track.cell]
    places = ((kinds.day * shape[1], by_kind), (agent, by_kind), (intent, by_kind))
    totals = np.zeros((len(by_kind), layout.traffic.size))
    for place, terms in (*places, (model, by_model)):
        for total, term in zip(totals, terms, strict=True):
            total += totals_by(place, term, len(total))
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


def pooled_spread(track: Track, ends: Ints) -> Floats:
    """By day: the variance of one conversation, over all of its baseline."""
    daily = np.stack([totals_by(track.day, sums, len(ends)) for sums in track.sums[:5]], axis=1)
    return _spread(in_baseline(daily, ends).T)


def median(values: Floats, fewest: int) -> Floats:
    """Along the last axis, of those that are known."""
    known = (~np.isnan(values)).sum(axis=-1, keepdims=True)
    middle = np.concatenate([(known - 1) // 2, known // 2], axis=-1)
    medians = np.take_along_axis(np.sort(values), middle, axis=-1).mean(axis=-1)
    return np.where(known[..., 0] >= fewest, medians, np.nan)


def totals_by(place: Ints, values: ArrayLike, places: int) -> Floats:
    return np.bincount(place, values, places).astype(float, copy=False)


def divided(top: Floats, bottom: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    quotient: Floats = top / np.where(bottom > 0, bottom, np.inf)
    return quotient


def _terms(track: Track, baseline: Floats, pooled: Floats) -> list[Floats]:
    u, v, uu, uv, vv, n = track.sums[:6]
    weight = baseline[1]
    usual, size = divided(baseline[0], weight), divided(weight**2, baseline[4])
    spread = (size * _spread(baseline) + BORROWED_CONVERSATIONS * pooled[track.day]) / (
        size - 1 + BORROWED_CONVERSATIONS
    )
    # Mantel and Haenszel's weights: a kind with little history counts for little.
    share = np.where(size >= FEWEST_IN_BASELINE, weight / (weight + v), 0)
    baseline_error = divided(v * v, size)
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


def _by_kind(track: Track, layout: Layout) -> tuple[Track, Ints]:
    """The sums of each kind and day, under one of its cells; and each row's place among them."""
    keys = layout.kind[track.cell] * (track.last + 1) + track.day
    _, one, place = np.unique(keys, return_index=True, return_inverse=True)
    sums = np.stack([totals_by(place, column, len(one)) for column in track.sums])
    return replace(track, day=track.day[one], cell=track.cell[one], sums=sums), place


def _baselines(track: Track, group: Ints, ends: Ints) -> Floats:
    """For each row, the sums of its group over its baseline. Rows come by group and then day."""
    origin, ends = group * (len(ends) + 1), ends[track.day]
    limits = np.stack([(ends - BASELINE_DAYS).clip(0), ends])
    start, stop = np.searchsorted(origin + track.day, origin + limits)
    totals = np.zeros((len(track.sums), len(group) + 1))
    track.sums.cumsum(axis=1, out=totals[:, 1:])
    sums: Floats = totals.take(stop, 1) - totals.take(start, 1)
    return sums
