"""Simulated daily sums of a whole project, in the shape that the warehouse gives to detection.

Conversations are drawn one by one. All series follow one hidden quality, so they move together.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from scipy.special import ndtri

from pipeline.analysis.judge_steps import offsets
from pipeline.model.alert import COVERAGE, Watched
from pipeline.model.series import Series

FIRST_DAY = date(2026, 1, 5)  # a Monday
WEEKDAY_VOLUME = np.array([1.22, 1.14, 1.08, 1.04, 0.98, 0.74, 0.8])
INTENT_SHARES = np.array([24, 16, 13, 11, 9, 8, 7, 5, 4, 3]) / 100
INTENT_QUALITY = np.array([0.4, 0.2, -0.5, 0.1, -0.3, 0.3, -0.7, 0.0, 0.3, -0.4])
INTENT_AGENTS = np.array([0, 0, 1, 2, 1, 2, 3, 3, 0, 2])
AGENTS = np.array(["orders", "billing", "account", "advice"])
UTILITY_CUTS = np.array([-1.75, -1.2, -0.65, 0.2])  # give it a standard deviation of about 1.1
UTILITY_PER_QUALITY = 1.0  # what a unit of hidden quality is worth there; a test checks it

# Each rate with its usual share of trouble.
CRITERIA = {"task_completed": 0.25, "relevant": 0.05, "context_aware": 0.08}
CRITERIA |= {"well_formatted": 0.04, "accurate": 0.1, "proper_execution": 0.15}
SIGNALS = {"asked_for_human": 0.05, "repeated_request": 0.08, "mood_worsened": 0.07}
SIGNALS |= {"tool_error": 0.015, "handed_off": 0.03, "corrected_assistant": 0.04}
SIGNALS |= {"assistant_repeated": 0.003}

WATCHED = [
    *map(
        Watched,
        [
            Series("utility", "judge", higher_is_better=True, primary=True),
            *(
                Series(m, "judge", higher_is_better=True, primary=m == "task_completed")
                for m in CRITERIA
            ),
            Series("resolved", "outcome", higher_is_better=True, primary=True),
            Series("order_value", "outcome", primary=True),
            *(
                Series(name, "signal", higher_is_better=False)
                for name in (*SIGNALS, "reply_seconds")
            ),
            Series("turns", "signal"),
        ],
    ),
    COVERAGE,
]


@dataclass(frozen=True)
class World:
    """Sizes of change are in points of utility."""

    days: int
    judged: int = 500  # a day
    per_day: int = 1000
    weekend: float = 0.0  # how much worse weekends are, within each intent
    unrest: float = 0.0  # the standard deviation of a day's own quality
    spells: float = 0.0  # its correlation with the day before
    mix_shift_day: int | None = None  # from then on, the hardest intents are four times as common
    partial_days: bool = False  # one day in 30, and the last, hold only the night, which is worse
    judge_change_day: int | None = None  # to a harsher one, measured on 100 conversations
    rollout_day: int | None = None  # of an equally good model, to half of the traffic
    drop: float = 0.0
    drop_days: range = range(0)
    drop_agent: str | None = None


def simulate(world, seed):
    """The arguments of `findings`."""
    rng = np.random.default_rng(seed)
    day, intent, model, quality = _conversations(world, rng)
    cell = (day * len(INTENT_SHARES) + intent) * 2 + model
    volume = np.bincount(day)[day]
    is_judged = rng.random(len(day)) < world.judged / volume
    weight = np.maximum(volume / world.judged, 1)
    is_new_judge = day >= (world.judge_change_day or world.days)

    def noisy(of=quality):
        return 0.7 * of + 0.7 * rng.standard_normal(len(of))

    def verdicts(of, harshness):
        yield np.searchsorted(UTILITY_CUTS, of - harshness + 0.3 * rng.standard_normal(len(of))) - 1
        yield from (noisy(of) - harshness > ndtri(share) for share in CRITERIA.values())

    scores = [
        *verdicts(quality, 0.3 * is_new_judge),
        noisy() > ndtri(0.3),
        rng.lognormal(3, 1.2, len(day)) * (rng.random(len(day)) < 0.2),
        *(noisy() < ndtri(share) for share in SIGNALS.values()),
        np.exp(1 - 0.2 * quality + 0.9 * rng.standard_normal(len(day))),
        1 + rng.poisson(np.exp(0.8 - 0.2 * quality)),
        rng.random(len(day)) > 0.01,
    ]
    sums = [
        _sums(position, cell, score, is_judged * (weight if is_verdict else 1), is_verdict, world)
        if is_verdict or one == COVERAGE
        else _sums(position, cell, score, np.ones(len(day)), False, world)
        for position, (one, score) in enumerate(zip(WATCHED, scores, strict=True))
        for is_verdict in [one.series.source == "judge"]
    ]
    again = rng.choice(quality, 100)
    steps = [
        1.0 * new - old for new, old in zip(verdicts(again, 0.3), verdicts(again, 0), strict=True)
    ]
    traffic = _named(sums[-2]).select("day", "agent", "model", "opening_intent", "n", dated="n")
    return WATCHED, _named(pl.concat(sums)), _offsets(steps), traffic


def _conversations(world, rng):
    days = np.arange(world.days)
    is_partial = world.partial_days & ((rng.random(world.days) < 1 / 30) | (days == days[-1]))
    volume = world.per_day * WEEKDAY_VOLUME[days % 7] * rng.lognormal(0, 0.08, world.days)
    shares = INTENT_SHARES * rng.lognormal(0, 0.15, (world.days, len(INTENT_SHARES)))
    shares[world.mix_shift_day or world.days :] *= np.where(INTENT_QUALITY < -0.35, 4, 1)
    shares *= np.where(is_partial, 0.25, 1)[:, None] / shares.sum(axis=1, keepdims=True)
    counts = rng.poisson(volume[:, None] * shares)
    day, intent = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(INTENT_SHARES))
    own = rng.normal(0, world.unrest, world.days)
    for i in days[1:]:
        own[i] = world.spells * own[i - 1] + np.sqrt(1 - world.spells**2) * own[i]
    level = own - world.weekend * (days % 7 >= 5) - 0.3 * is_partial
    is_hit = np.isin(day, world.drop_days)
    if world.drop_agent:
        is_hit &= AGENTS[INTENT_AGENTS[intent]] == world.drop_agent
    change = (level[day] - world.drop * is_hit) / UTILITY_PER_QUALITY
    model = (day >= (world.rollout_day or world.days)) & (rng.random(len(day)) < 0.5)
    return day, intent, model, INTENT_QUALITY[intent] + change + 0.9 * rng.standard_normal(len(day))


def _sums(position, cell, score, weight, is_verdict, world):
    u, v = weight * score, weight
    terms = {"n": v > 0, "u": u, "v": v, "uu": u * u, "uv": u * v, "vv": v * v}
    frame = pl.DataFrame({name: np.bincount(cell, term) for name, term in terms.items()})
    day = pl.col("index").cast(pl.Int64) // (2 * len(INTENT_SHARES))
    is_new_judge = (day >= (world.judge_change_day or world.days)) & is_verdict
    return (
        frame.with_row_index()
        .filter(pl.col("n") > 0)
        .with_columns(
            day=day, series=pl.lit(position, pl.Int32), judge_order=is_new_judge.cast(int)
        )
    )


def _named(sums):
    intent = sums["index"].to_numpy() // 2 % len(INTENT_SHARES)
    return sums.with_columns(
        day=pl.lit(FIRST_DAY) + pl.duration(days="day"),
        agent=pl.Series(AGENTS).gather(INTENT_AGENTS[intent]),
        opening_intent=pl.format("intent-{}", pl.Series(intent)),
        model=pl.format("model-{}", pl.col("index") % 2),
    ).drop("index")


def _offsets(steps):
    rows = [(i, 1, 0, len(step), step.mean(), step.var(ddof=1)) for i, step in enumerate(steps)]
    names = ["series", "judge_order", "earlier_order", "n", "mean", "variance"]
    measured = pl.DataFrame(rows, schema=names, orient="row").cast({"series": pl.Int32})
    versions = measured.select("series").join(pl.DataFrame({"judge_order": [0, 1]}), how="cross")
    return offsets(versions, measured)
