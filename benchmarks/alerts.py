"""False alarms and days to detection, on simulated projects, beside a fixed-threshold rule.

uv run python -m benchmarks.alerts [--runs N] [--seed N]
"""

import argparse
from dataclasses import replace

import numpy as np
import polars as pl

from benchmarks.alert_traffic import FIRST_DAY, World, simulate
from pipeline.analysis.incidents.alerts import findings

QUARTER = 91
WARM_UP = 7  # days on which nothing can fire
HISTORY, WATCHED_DAYS = 42, 14  # before a planted drop, and from it

STEADY = World(days=WARM_UP + 2 * QUARTER)
RESTLESS = replace(
    STEADY,
    weekend=0.15,
    unrest=0.04,
    mix_shift_day=70,
    partial_days=True,
    judge_change_day=110,
    rollout_day=140,
)
WORLDS = {
    "Sampling noise only": STEADY,
    "Rhythm and variation": replace(STEADY, weekend=0.15, unrest=0.04),
    "Restless": RESTLESS,
    "Restless, with spells": replace(RESTLESS, weekend=0.3, unrest=0.08, spells=0.5),
    "Restless, 50 a day": replace(RESTLESS, per_day=50),
    "Restless, 5,000 a day": replace(RESTLESS, per_day=5000),
}


def with_drop(world, seed, drop=0.2, **more):
    """It starts on any weekday, with the mix shift on any day nearby and the judge's before."""
    rng = np.random.default_rng([seed, 1])
    start = HISTORY + int(rng.integers(7))
    days = range(start, start + WATCHED_DAYS)
    events = {
        name: getattr(world, name) and int(rng.integers(14, latest))
        for name, latest in (("mix_shift_day", days.stop), ("judge_change_day", start - 7))
    }
    return replace(world, days=days.stop + 1, drop=drop, drop_days=days, **events | more)


def days_until(fired, world):
    """The drop's first day counts as 1."""
    hits = [day - world.drop_days.start + 1 for day in fired if day in world.drop_days]
    return min(hits, default=np.inf)


def fired_on(found, metric="utility"):
    return [
        (one.day - FIRST_DAY).days
        for one in found
        if any(move.watched.series.metric == metric and move.change < 0 for move in one.moves)
    ]


def shortfalls(sums):
    """For the fixed rule: how far each day's mean utility is below that of the first four weeks."""
    daily = sums.filter(series=0).group_by("day").agg(pl.sum("u") / pl.sum("v")).sort("day")["u"]
    return daily[:28].mean() - daily.to_numpy()


def crossings(shortfall, threshold):
    """One alarm for each run of days below the line."""
    is_below = np.pad(shortfall > threshold, (1, 0))
    return np.flatnonzero(is_below[1:] & ~is_below[:-1])


def tuned_threshold(quiet, alarms):
    """The lowest from which on the rule raises no more false alarms than the product did."""
    thresholds = np.arange(2, 0, -0.005)
    counts = np.array([sum(len(crossings(one, line)) for one in quiet) for line in thresholds])
    return thresholds[np.maximum.accumulate(counts) <= alarms][-1]


def measure(world, seeds):
    alarms, quiet, ours, planted, extra = 0, [], [], [], 0
    for seed in seeds:
        project = simulate(world, seed)
        alarms += len(findings(*project))
        quiet.append(shortfalls(project[1]))
        for again in (seed, seed + 10**6):
            dropped = with_drop(world, again)
            project = simulate(dropped, again + 2 * 10**6)
            ours.append(days_until(fired_on(found := findings(*project)), dropped))
            extra += sum((one.day - FIRST_DAY).days in dropped.drop_days for one in found) > 1
            planted.append((shortfalls(project[1]), dropped))
    line = tuned_threshold(quiet, alarms)
    theirs = [days_until(crossings(shortfall, line), dropped) for shortfall, dropped in planted]
    quarters = len(seeds) * (world.days - WARM_UP) / QUARTER
    return [
        f"{alarms / quarters:.2f} ({alarms} in {quarters:.0f})",
        _speed(ours),
        f"{extra / len(ours):.0%}",
        f"{line:.2f}",
        _speed(theirs),
    ]


def _speed(days):
    median = np.quantile(days, 0.5, method="higher")
    caught = f"{np.isfinite(days).mean():.0%}"
    return f"{median:.0f} days, {caught}" if np.isfinite(median) else f"over 14 days, {caught}"


def outages(seeds):
    """Three days on which one agent loses a point: is it one alert, rightly placed and dated?"""
    right = 0
    for seed in seeds:
        world = with_drop(RESTLESS, seed, drop=1.0, drop_agent="billing", partial_days=False)
        world = replace(world, drop_days=world.drop_days[:3])
        found = [
            (str(one.moves[0].segment), *((d - FIRST_DAY).days for d in (one.since, one.last_day)))
            for one in findings(*simulate(world, seed))
            if (one.day - FIRST_DAY).days >= world.drop_days.start
        ]
        right += found == [("agent=billing", world.drop_days[0], world.drop_days[-1])]
    return right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.runs)
    print("World | false alarms a quarter | a drop of 0.2: median, caught | more than one alert")
    print("      | the fixed rule's threshold | the fixed rule: median, caught")
    for name, world in WORLDS.items():
        print(" | ".join([name, *measure(world, seeds)]), flush=True)
    print(f"An outage in one agent, exactly right: {outages(seeds)} of {len(seeds)}")


if __name__ == "__main__":
    main()
