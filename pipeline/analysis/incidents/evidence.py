"""How surprising a run of days is, given the weekly rhythm and how much days usually differ."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, softmax

from pipeline.analysis.incidents.history import BASELINE_DAYS, WEEK, Floats, Ints, Layout, Track
from pipeline.analysis.incidents.residuals import baseline_ends, divided, residuals

# These are in standard deviations of one conversation.
WEEKDAY_EFFECT = 0.12  # what a weekday may differ by, before its own history says
TYPICAL_UNREST = 0.04
# Days differ by more than sampling explains, and a few weeks do not say by exactly how much. So
# each chance is averaged over these amounts, weighted by how well they fit the baseline.
UNRESTS = 0.01 * 1.5 ** np.arange(13)
_LOG_PRIOR = -1.5 * np.log1p((UNRESTS / TYPICAL_UNREST) ** 2 / 2)
# A good or bad spell outlasts a day, so it averages out more slowly than independent days would.
SPELL_EXPONENT = 0.25


@dataclass(frozen=True)
class Span:
    """Means over runs of days. Each field has the shape of the runs that were asked for."""

    change: Floats
    usual: Floats
    n: Floats
    weight: Floats  # the conversations that it is worth, on days of typical unrest
    spread: Floats  # the variance of one conversation
    sampling: Floats  # the variance of `change`, were all days alike
    per_unrest: Floats  # what each unit of unrest² adds to it
    belief: Floats  # in each of UNRESTS, along one more axis

    @property
    def variance(self) -> Floats:
        return self.sampling + self.per_unrest * (self.belief @ UNRESTS**2)

    @property
    def z(self) -> Floats:
        return divided(self.change, np.sqrt(self.variance))

    @property
    def fit(self) -> Floats:
        """For ranking runs of days. `z` would not do: trouble itself widens the spread."""
        return self.change * np.sqrt(self.weight)

    @property
    def chance(self) -> Floats:
        """Of a change as large as this, in its direction, if nothing happened."""
        errors = np.sqrt(self.sampling[..., None] + self.per_unrest[..., None] * UNRESTS**2)
        tails = ndtr(-divided(np.abs(self.change)[..., None], errors))
        chance: Floats = (self.belief * tails).sum(axis=-1)
        return chance


class Evidence:
    """One track's days by segment, ready to be summed over any run of them."""

    def __init__(self, track: Track, layout: Layout, frozen_at: int | None = None) -> None:
        self.days = days = residuals(track, layout, frozen_at)
        self.first, self._is_frozen = int(track.day.min()), frozen_at is not None
        self._ends = baseline_ends(np.arange(len(days.n)), self.first, frozen_at).clip(
            max=len(days.n)
        )
        has_data = days.size > 0
        # Without a floor, rounding errors in a constant series would pass for changes.
        floor = 1e-8 * (days.usual**2 + 1e-4)
        spread = days.spread + floor
        weight = divided(days.size, 1 + days.size * TYPICAL_UNREST**2)
        rhythm, rhythm_error, rhythm_unrest = self._weekly_rhythm(weight)
        self.change = change = (days.change - rhythm) * has_data
        self.baseline_days = self._in_baseline(has_data.astype(float))
        per_unrest = spread * (1 + rhythm_unrest + 1 / self.baseline_days.clip(1))
        # A third of the day's own spread corrects for skew: a few rare events are no shift.
        self.spread = (2 * spread + days.spread_now) / 3
        sampling = divided(self.spread, days.size) + spread * rhythm_error
        variances = (sampling + days.doubt)[..., None] + per_unrest[..., None] * UNRESTS**2
        misfit = (np.log(variances) + change[..., None] ** 2 / variances) * has_data[..., None]
        self._log_belief = _LOG_PRIOR - self._in_baseline(misfit) / 2
        means = (change, days.usual + rhythm, spread, np.sqrt(days.doubt))
        terms = [weight, *(weight * term for term in means), days.n, has_data]
        self._totals = _running(np.stack([*terms, weight**2 * sampling, weight**2 * per_unrest], 2))

    def changes(self, starts: Ints, stops: Ints, segments: Ints) -> tuple[Floats, Floats]:
        """Of a `span`, only `change` and a lower limit of its variance: quick enough for all."""
        weight, change, sampling = np.moveaxis(
            (part := self._totals[..., [0, 1, 7]])[stops, segments] - part[starts, segments], -1, 0
        )
        return divided(change, weight), divided(sampling, weight**2)

    def span(self, starts: Ints | int, stops: Ints | int, segments: Ints | int) -> Span:
        """Over the days from each start, up to but not including its stop."""
        starts, stops, segments = np.broadcast_arrays(starts, stops, segments)
        sums = self._totals[stops, segments] - self._totals[starts, segments]
        weight, *means, n, days, sampling, per_unrest = np.moveaxis(sums, -1, 0)
        change, usual, spread, step_error = (divided(mean, weight) for mean in means)
        # Days that are set against one frozen baseline all share its error.
        shared = 1 + self._is_frozen * (days - 1) / self.baseline_days[starts, segments].clip(1)
        return Span(
            change,
            usual,
            n,
            weight,
            spread,
            divided(sampling * shared, weight**2) + step_error**2,
            divided(per_unrest * shared, weight**2) * days**SPELL_EXPONENT,
            softmax(self._log_belief[starts, segments], axis=-1),
        )

    def _weekly_rhythm(self, weight: Floats) -> tuple[Floats, Floats, Floats]:
        """Each day's weekday effect, with its variance from sampling and per unit of unrest²."""
        weighted = weight * self.days.change
        terms = np.stack([weight, weighted, divided(weight**2, self.days.size), weight**2], 2)
        weekday = np.arange(len(weight)) % WEEK
        alike = np.zeros_like(terms)
        for one in range(WEEK):
            is_it = weekday == one
            alike[is_it] = self._in_baseline(terms * is_it[:, None, None])[is_it]
        size, total, sampling, unrest = np.moveaxis(alike, -1, 0)
        level = divided(self._in_baseline(weighted), self._in_baseline(weight))
        precision = size + 1 / WEEKDAY_EFFECT**2
        error = (sampling + 1 / WEEKDAY_EFFECT**2) / precision**2
        return (total - size * level) / precision, error, unrest / precision**2

    def _in_baseline(self, values: Floats) -> Floats:
        totals = _running(values)
        return totals[self._ends] - totals[(self._ends - BASELINE_DAYS).clip(0)]


def _running(values: Floats) -> Floats:
    return np.concatenate([np.zeros_like(values[:1]), values.cumsum(axis=0)])
