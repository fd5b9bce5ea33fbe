"""How surprising a run of days is, given the weekly rhythm and how much days usually differ."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, softmax

from pipeline.analysis.incidents.history import WEEK, Floats, Ints, Layout, Track
from pipeline.analysis.incidents.residuals import baseline_ends, divided, in_baseline, residuals
from pipeline.analysis.incidents.rhythm import weekly_rhythm
from pipeline.analysis.incidents.unrest import LOG_PRIOR, TYPICAL_UNREST, log_likelihood, over_days


@dataclass(frozen=True)
class Span:
    """Means over runs of days. Each field has the shape of the runs that were asked for."""

    change: Floats
    usual: Floats
    n: Floats
    weight: Floats  # the conversations that it is worth, on days of typical unrest
    spread: Floats  # the variance of one conversation
    sampling: Floats  # the variance of `change`, were all days alike
    unrest: Floats  # what each case of unrest adds to that, along one more axis
    belief: Floats  # in each case

    @property
    def variance(self) -> Floats:
        variance: Floats = self.sampling + (self.belief * self.unrest).sum(axis=-1)
        return variance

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
        errors = np.sqrt(self.sampling[..., None] + self.unrest)
        tails = ndtr(-divided(np.abs(self.change)[..., None], errors))
        chance: Floats = (self.belief * tails).sum(axis=-1)
        return chance


class Evidence:
    """One track's days by segment, ready to be summed over any run of them."""

    def __init__(self, track: Track, layout: Layout, frozen_at: int | None = None) -> None:
        self.days = days = residuals(track, layout, frozen_at)
        self.first, self._is_frozen = track.first, frozen_at is not None
        self._ends = baseline_ends(np.arange(len(days.n)), self.first, frozen_at).clip(
            max=len(days.n)
        )
        has_data = days.size > 0
        weight = divided(days.size, 1 + days.size * TYPICAL_UNREST**2)
        # The floors are for a rare event that just left the baseline, and for rounding errors.
        earlier = divided(self._in_baseline(weight * days.spread), self._in_baseline(weight))
        spread = np.maximum(days.spread, earlier / 2) + 1e-8 * (days.usual**2 + 1e-4)
        rhythm = weekly_rhythm(days, spread, weight, self._ends)
        self.change = change = (days.change - rhythm.effect) * has_data
        self.baseline_days = self._in_baseline(has_data.astype(float))
        per_unrest = spread * (1 + rhythm.error_per_unrest + 1 / self.baseline_days.clip(1))
        # A third of the day's own spread corrects for skew: a few rare events are no shift.
        self.spread = (2 * spread + days.spread_now) / 3
        sampling = divided(self.spread, days.size) + spread * rhythm.error
        self._fitted = change, sampling + days.doubt, per_unrest, spread
        means = (change, days.usual + rhythm.effect, spread, np.sqrt(days.doubt))
        terms = [weight, *(weight * term for term in means), days.n, has_data]
        terms += [weight**2 * sampling, weight**2 * per_unrest]
        self._totals = np.zeros((len(terms), len(weight) + 1, weight.shape[1]))
        np.cumsum(terms, axis=1, out=self._totals[:, 1:])

    def changes(self, starts: Ints, stops: Ints) -> tuple[Floats, Floats, Floats]:
        """Of a `span` in each segment: `change`, `spread` and a lower limit of `variance`.

        It is quick enough for every run of days.
        """
        weight, change, spread, sampling = (
            self._totals[i, stops] - self._totals[i, starts] for i in (0, 1, 3, -2)
        )
        return divided(change, weight), divided(spread, weight), divided(sampling, weight**2)

    def span(self, starts: Ints | int, stops: Ints | int, segments: Ints | int) -> Span:
        """Over the days from each start, up to but not including its stop."""
        starts, stops, segments = np.broadcast_arrays(starts, stops, segments)
        sums = self._totals[:, stops, segments] - self._totals[:, starts, segments]
        weight, *means, n, days, sampling, per_unrest = sums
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
            divided(per_unrest * shared, weight**2)[..., None] * over_days(days),
            self._belief(starts, segments),
        )

    def _belief(self, days: Ints, segments: Ints) -> Floats:
        """In each case of unrest. It is the costly part, so only these segments get it."""
        wanted, position = np.unique(segments, return_inverse=True)
        fits = log_likelihood(*(values[:, wanted] for values in self._fitted))
        fits *= self.days.size[:, wanted, None] > 0
        # The first week gave its own rhythm, so it would look calmer than it was.
        fits[: self.first + WEEK] = 0
        belief: Floats = softmax(LOG_PRIOR + self._in_baseline(fits)[days, position], axis=-1)
        return belief

    def _in_baseline(self, values: Floats) -> Floats:
        return in_baseline(values, self._ends)
