"""Simulated traffic with a biased judge, put through the product's statistics."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import numpy as np
import polars as pl
from scipy.special import stdtrit

from pipeline.analysis.corrected_scores import CELL, Judged, correct
from pipeline.analysis.correction import Labelled, corrected_mean
from pipeline.analysis.judge_steps import offsets
from pipeline.analysis.nps import WORTH, net_promoter_score, nps_estimate, sums_by_user
from pipeline.analysis.nps_calibration import calibrate
from pipeline.analysis.trust import confusion_of, find_fall
from pipeline.model.metric import Metric
from pipeline.sample import raters
from pipeline.sample.dice import Dice
from pipeline.sample.truth import Finding

DAYS = 28
FIRST_DAY = np.datetime64(date(2026, 3, 1))
SMALL_AGENT_SHARE = 0.1


@dataclass(frozen=True)
class World:
    """People and the judge each see a hidden quality, and cut it into values."""

    cuts: tuple[float, ...] = (-1.3, -0.5, 0.5, 1.3)
    correlation: float = 0.82  # of what the two see, before it is cut
    generosity: float = 0.5
    labels: int = 50  # conversations
    raters: int = 1
    conversations: int = 6000
    per_user: int = 1
    sampled: float = 1.0  # of the large agent; the small one is worse, and all judged
    labels_from_sample: bool = False
    labelled_days: int = DAYS  # quality falls after them
    new_judge_step: float = 0.0  # halfway; it also judges all labelled ones outside the sample

    @property
    def metric(self):
        return Metric("simulated", "", scale=(0, len(self.cuts)))


RATE = World(cuts=(-0.52,), correlation=0.95, generosity=0.25)
PLAIN = {
    "Scale": World(),
    "Rate of 50%": replace(RATE, cuts=(0,)),
    "Rate of 70%": RATE,
    "Rate of 90%": replace(RATE, cuts=(-1.28,), correlation=0.97, generosity=0.2),
    "A judge that knows nothing": World(correlation=0),
}
AWKWARD = {
    "Three labels on each": World(raters=3, labels=40),
    "Users with 100 conversations each": World(per_user=100),
    "A small agent sampled 7 times as often": World(sampled=0.15),
    "The same, labels drawn from the sample": World(sampled=0.15, labels_from_sample=True),
    "Labels of the first week only": World(labelled_days=7),
    "A new judge halfway": World(sampled=0.15, new_judge_step=0.8),
}


@dataclass(frozen=True)
class Trials:
    correlation: float
    coverage: float
    width: float  # over that of an interval from twice the labels and no judge


def traffic(world, rng, size=None):
    n = size or world.conversations
    user, day = np.arange(n) // world.per_user, rng.integers(DAYS, size=n)
    is_small = rng.random(n) < SMALL_AGENT_SHARE
    quality = _mixed(rng.normal(size=n)[user], 0.6, rng)
    seen = _mixed(quality, world.correlation, rng) + world.generosity
    worse = 1.0 * is_small * (world.sampled < 1) + 0.8 * (day >= world.labelled_days)
    # With several raters, each sees the quality a little differently.
    views = [_mixed(quality, 1 if world.raters == 1 else 0.93, rng) for _ in range(world.raters)]
    in_sample = is_small | (rng.random(n) < world.sampled)
    return pl.DataFrame(
        {
            "conversation": np.arange(n),
            "day": FIRST_DAY + day,
            "agent": is_small.astype(int),
            "model": 0,
            "user_key": user,
            "people": np.digitize(np.array(views).T - worse[:, None], world.cuts),
            "old": np.digitize(seen - worse, world.cuts),
            "new": np.digitize(seen - worse + world.new_judge_step, world.cuts),
            "in_sample": in_sample,
            "judge_order": 1 + (world.new_judge_step > 0) * ((day >= DAYS / 2) | ~in_sample),
        }
    ).with_columns(
        label=pl.col("people").arr.mean(),
        verdict=pl.when(pl.col("judge_order") == 1).then("old").otherwise("new").cast(float),
    )


def plain_trials(world, draws):
    """Where every conversation is alike, the arithmetic alone is far quicker."""
    rng, everyone = np.random.default_rng(1), _everyone(replace(world, labels=0))
    people, judge = everyone["label"].to_numpy(), everyone["verdict"].to_numpy()
    truth, error, found = people.mean(), judge.std() / world.conversations**0.5, []
    means = rng.normal(judge.mean(), error, draws)
    for judged, drawn in zip(means, rng.choice(len(people), (draws, world.labels)), strict=True):
        labelled = Labelled(people[drawn], judge[drawn] - judged, np.ones(world.labels), drawn)
        found.append((corrected_mean(labelled, judged, error, world.metric.scale), truth))
    return _trials(world, everyone, found)


def corrected_trials(world, draws):
    rng, results = np.random.default_rng(1), []
    everyone = _everyone(replace(world, labels=0))
    by_day = everyone.group_by("day").agg(pl.mean("label"))
    for _ in range(draws):
        rows = traffic(world, rng)
        pool = rows.filter(
            pl.col("day") < FIRST_DAY + world.labelled_days,
            pl.col("in_sample") | (not world.labels_from_sample),
        )
        labels = pool[rng.choice(pool.height, world.labels, replace=False)]
        cells = rows.group_by(CELL).agg(n=pl.len())
        found = correct(
            labels.with_columns(answered=True), cells, _judged(rows), world.metric.scale
        )
        # The truth of the days that the estimate says it is about.
        truth = by_day.filter(pl.col("day").is_between(found.first_day, found.last_day))["label"]
        results.append((found.estimate, truth.mean()))
    return _trials(world, everyone, results)


def _trials(world, everyone, results):
    twice = 2 * world.labels
    alone = 2 * stdtrit(twice - 1, 0.975) * everyone["label"].std() / twice**0.5
    return Trials(
        everyone.select(pl.corr("label", "old")).item(),
        np.mean([e.low <= truth <= e.high for e, truth in results]),
        np.mean([e.high - e.low for e, _ in results]) / alone,
    )


def agreement_trials(world, draws):
    """How often the intervals of kappa and of the bias cover their truth."""
    rng = np.random.default_rng(2)
    truth = confusion_of(_pairs(_everyone(replace(world, labels=0))), world.metric).statistics()
    covered = []
    for _ in range(draws):
        s = confusion_of(_pairs(traffic(world, rng, world.labels)), world.metric).statistics()
        covered.append(
            (
                s.kappa_low <= truth.weighted_kappa <= s.kappa_high,
                s.bias_low <= truth.bias <= s.bias_high,
            )
        )
    return np.mean(covered, axis=0)


def fall_trials(world, last_week_correlation, draws):
    """How often a fall is called."""
    rng, is_late = np.random.default_rng(3), pl.col("day") >= FIRST_DAY + DAYS - 7
    called = 0
    for _ in range(draws):
        early = traffic(world, rng, world.labels).filter(~is_late)
        late = traffic(replace(world, correlation=last_week_correlation), rng, world.labels)
        rows = pl.concat([early, late.filter(is_late)]).with_columns(conversation=pl.row_index())
        called += (
            find_fall([_pairs(rows).with_columns(labelled_on="day")], world.metric) is not None
        )
    return called / draws


def nps_trial(surveys, seed):
    """The held-out distances, raw and calibrated, and whether the calibrated NPS was covered.

    The demo's judge and users. Its survey is answered most at the ends of the scale, so the truth
    is what responders would answer for each prediction, over all traffic's predictions.
    """
    rng, users = np.random.default_rng(seed), _users()
    answered = users.filter("answers")
    expected = answered.group_by("predicted").agg(expected=pl.col("worth").mean())
    truth = users.join(expected, on="predicted")["expected"].mean()
    calibration = calibrate(_drawn(answered, surveys, rng))
    judged = _drawn(users, 3000, rng)
    values = pl.Series(np.take(calibration.worth, judged["predicted"]))
    sampled = nps_estimate(sums_by_user(judged, pl.lit(values)))
    score = calibration.apply(net_promoter_score(judged, "predicted"), sampled)
    held = calibration.held_out
    return held.raw_distance, held.calibrated_distance, score.low <= truth <= score.high


@cache
def _users():
    dice, rows = Dice("surveys"), []
    for _ in range(30_000):
        utility = dice.pick((-1, 0, 1, 1, 2, 2, 3, 3, 3, 3))
        findings = dict.fromkeys(
            ("well_formatted", "context_aware", "relevant"), Finding("success", "")
        ) | {"utility": Finding(str(utility), "")}
        answer = raters.true_nps(utility, dice)
        predicted = int(raters.judge(findings, False, dice)["predicted_nps"].value)
        rows.append((predicted, answer, WORTH[answer], raters.answers_survey(answer, dice)))
    return pl.DataFrame(rows, ["predicted", "survey", "worth", "answers"], orient="row")


def _drawn(users, n, rng):
    rows = users[rng.integers(users.height, size=n)]
    return rows.with_columns(user_key=pl.row_index(), day=rng.integers(DAYS, size=n))


@cache
def _everyone(world):
    return traffic(replace(world, per_user=1), np.random.default_rng(0), 200_000)


def _pairs(rows):
    return rows.select("conversation", "day", human="people", judge="old").explode("human")


def _judged(rows):
    """What the warehouse would hand over."""
    weight, u, v = pl.col("weight"), pl.col("u"), pl.col("v")
    sample = rows.with_columns(weight=pl.len().over(CELL) / pl.sum("in_sample").over(CELL)).filter(
        "in_sample"
    )
    sums = {"n": pl.len(), "u": (weight * pl.col("verdict")).sum(), "v": weight.sum()}
    users = sample.group_by("judge_order", "user_key").agg(**sums)
    by_version = users.select("judge_order", "n", u, v, uu=u * u, uv=u * v, vv=v * v)
    step = (pl.col("new") - pl.col("old")).alias("step")
    bridge = sample.head(100).select(
        series=0, judge_order=2, earlier_order=1, n=100, mean=step.mean(), variance=step.var()
    )
    versions = sample.select("judge_order", series=0).unique()
    return Judged(
        sample.group_by(*CELL, "judge_order").agg(**sums),
        by_version.group_by("judge_order").sum(),
        offsets(versions, bridge),
    )


def _mixed(signal, correlation, rng):
    return correlation * signal + (1 - correlation**2) ** 0.5 * rng.normal(size=len(signal))
