"""Simulated traffic with a known truth, written as a warehouse that `compare` reads.

Several draws share one set of conversations, each draw as measures of its own, so that one pass
of the product's queries and statistics serves them all.
"""

from copy import copy
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from pipeline.model.comparison import PERIOD, Sides, write_period
from pipeline.model.series import Series
from pipeline.warehouse.derive.sampling import judge_weight, order_for_sampling
from pipeline.warehouse.engines.files import Files
from pipeline.warehouse.reader import Manifest
from pipeline.warehouse.tables import metadata, schema_of

FIRST_DAY = date(2026, 3, 2)
INTENTS = 6  # two for each agent, from the easiest to the hardest
RARE = {"asked_for_human": 0.05, "handed_off": 0.02, "corrected_assistant": 0.005}
CRITERIA = {"relevant": 0.1, "accurate": -0.1}  # above the chance of success
MEASURES = [
    Series("utility", "judge", primary=True),
    Series("task_completed", "judge", is_rate=True, primary=True),
    Series("resolved", "outcome", is_rate=True, primary=True),
    *(Series(name, "judge", is_rate=True) for name in CRITERIA),
    Series("turns", "outcome"),
    Series("reply_seconds", "outcome", step=0),
    *(Series(name, "outcome", is_rate=True) for name in RARE),
]
SCORED_TWICE = 100


@dataclass(frozen=True)
class World:
    n_a: int = 500
    n_b: int = 500
    gain: float = 0.0  # B's, in the chance of success; four times as much in utility
    days: int = 14
    users: int = 0  # if any: a few heavy ones, each on one side
    tasks: int = 0  # if any: both sides do each, and some tasks suit one side
    raters: int = 0  # if any: each has some of the tasks, and a taste of their own
    daily_sample: int = 10_000
    harder_for_b: bool = False
    roll_out: bool = False  # B's share grows from 15% to 70%, and an outage comes late
    periods: bool = False  # B follows A, and each day has its own luck
    new_judge: bool = False  # a harsher one scores B's period

    @property
    def sides(self):
        if not self.periods:
            return Sides("model", "a", "b")
        starts = (FIRST_DAY + timedelta(half * self.days // 2) for half in (0, 1))
        return Sides(PERIOD, *(write_period(s, s + timedelta(self.days // 2 - 1)) for s in starts))

    def truth(self, metric):
        moved = dict.fromkeys(["resolved", "task_completed", *CRITERIA], self.gain)
        return (moved | {"utility": 4 * self.gain}).get(metric, 0.0)


def measures_of(draw):
    return [replace(one, metric=f"{one.metric} {draw}") for one in MEASURES]


def simulated_view(empty_view, world, seed, draws, folder):
    """`empty_view` with so many draws of the world as its facts."""
    rng = np.random.default_rng(seed)
    chats = _conversations(world, rng)
    ratings = pl.concat(_ratings(world, chats, rng, draw) for draw in range(draws))
    facts = {"conversation_facts": chats, "rating_facts": ratings}
    tables = {
        name: pl.concat(
            [schema_of(table).to_frame(), facts.get(name, pl.DataFrame())], how="diagonal_relaxed"
        )
        .select(table.c.keys())
        .cast(schema_of(table))
        for name, table in metadata.tables.items()
    }
    files, view = Files(folder), copy(empty_view)
    manifest = files.replace(None, Manifest(recipe="", stamps={}), [([FIRST_DAY], [tables])])
    view.warehouse = files.open(manifest)
    return view


def _conversations(world, rng):
    x = np.repeat([0, 1], [world.n_a, world.n_b])
    n, half = len(x), world.days // 2
    day, intent = rng.integers(world.days, size=n), rng.integers(INTENTS, size=n)
    user, task = np.arange(n), np.arange(n) % (world.tasks or n)
    if world.harder_for_b:
        intent = rng.binomial(INTENTS - 1, np.where(x, 0.7, 0.35))
    if world.roll_out or world.periods:
        late = x if world.periods else rng.random(n) < np.where(x, 0.82, 0.26)
        day = rng.integers(half, size=n) + half * late
    if world.users:
        sizes = rng.lognormal(size=world.users // 2)
        user = 2 * rng.choice(len(sizes), n, p=sizes / sizes.sum()) + x
    if world.tasks:
        intent, user = task % INTENTS, task % world.raters if world.raters else user
    chats = pl.DataFrame(
        {
            "id": np.arange(n).astype(str),
            "day": np.datetime64(FIRST_DAY) + day,
            "model": np.where(x & (not world.periods), "b", "a"),
            "agent": np.char.add("agent-", (intent // 2).astype(str)),
            "opening_intent": np.char.add("intent-", intent.astype(str)),
            "task_id": pl.Series(task if world.tasks else [None] * n).cast(pl.String),
            "user_key": rng.integers(2**56, size=n)[user],
            "sample_rank": rng.permutation(n),
            **{"x": x, "user": user, "task": task, "days_in": day, "hardness": intent},
        }
    )
    weight = judge_weight(world.daily_sample)
    return (
        order_for_sampling(chats, world.daily_sample)
        .with_columns(
            metric=0, is_imported=False, answered=pl.col("sample_order") <= world.daily_sample
        )
        .with_columns(intent="opening_intent", conversation_id="id", weight=weight)
    )


def _scores(world, chats, rng):
    x, user, task, day, hardness = (
        chats.select("x", "user", "task", "days_in", "hardness").to_numpy().T
    )
    n = len(x)

    def luck(size, of):
        return rng.uniform(-size, size, of.max() + 1)[of]

    chance = 0.7 - 0.06 * hardness + world.gain * x
    if world.tasks:
        chance += luck(0.1, task) + luck(0.1, 2 * task + x) + luck(0.1, 2 * user + x)
    else:
        chance += luck(0.15, user) + world.periods * luck(0.08, day)
    chance -= 0.15 * world.roll_out * (day >= world.days // 2)
    proneness = rng.gamma(2, 0.5, n)[user]
    dice = rng.random((4, n))  # shared, so that the measures are correlated
    return {
        "utility": (dice < chance).sum(axis=0) - 1,
        "task_completed": dice[0] < chance,
        "resolved": np.where(rng.random(n) < 0.7, *dice[:2]) < chance,
        **{name: dice[i] < chance + up for i, (name, up) in enumerate(CRITERIA.items(), 1)},
        "turns": 1 + rng.poisson(proneness + hardness / 2),
        "reply_seconds": rng.lognormal(size=n) * proneness,
        **{name: rng.random(n) < rate * proneness for name, rate in RARE.items()},
    }


def _ratings(world, chats, rng, draw):
    parts = []
    for one, scores in zip(measures_of(draw), _scores(world, chats, rng).values(), strict=True):
        rows = chats.with_columns(
            metric=pl.lit(one.metric),
            source=pl.lit(one.source),
            status=pl.lit("scored"),
            score=pl.Series(scores.astype(float)),
            judge_order=1,
            is_primary=True,
        )
        if one.source != "judge":
            parts.append(rows.with_columns(weight=1.0))
        else:
            rows = rows.filter("answered")
            parts += _with_new_judge(rows, rng) if world.new_judge else [rows]
    return pl.concat(parts)


def _with_new_judge(verdicts, rng):
    """It takes a point off one score in five, and scores some of A's conversations too."""
    harsher = pl.col("score") - pl.Series(rng.random(verdicts.height) < 0.2)
    new = verdicts.with_columns(score=harsher.clip(pl.min("score")), judge_order=2)
    twice = new.filter(x=0).sample(SCORED_TWICE, seed=rng.integers(2**32))
    return [verdicts.filter(x=0), new.filter(x=1), twice.with_columns(weight=0.0, is_primary=False)]
