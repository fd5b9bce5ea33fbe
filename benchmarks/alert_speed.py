"""CPU time to find the alerts in simulated daily sums: long, wide, troubled and erratic ones.

uv run python -m benchmarks.alert_speed [NAME…]
"""

import sys
import time
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.special import ndtri

from benchmarks.alert_traffic import FIRST_DAY
from pipeline.analysis.incidents.alerts import findings
from pipeline.analysis.judge_steps import shifted
from pipeline.model.alert import Watched
from pipeline.model.series import Series

TROUBLE_RATES = (0.3, 0.15, 0.08, 0.05, 0.02)
# As `judge_steps.offsets`, where no judge has changed.
NO_OFFSETS = pl.DataFrame(
    schema={"series": pl.Int32, "judge_order": pl.Int64, "era": pl.Int32}
    | dict.fromkeys(("offset", "doubt", "era_doubt", "segment_doubt"), pl.Float64)
)


@dataclass(frozen=True)
class Shape:
    days: int = 365
    per_day: int = 2750
    series: int = 20
    agents: int = 4
    models: int = 2
    intents: int = 3
    copies: int = 1  # of each conversation, under other users on the same day
    unrest: float = 0.0  # the standard deviation of a day's own quality
    outage_every: int = 0  # days; each takes one agent down for two
    fall_every: int = 0  # days; each adds 0.1 to every series for good


SHAPES = {
    "calm": Shape(),
    "calm, 3 years": Shape(days=3 * 365),
    "100 series": Shape(series=100),
    "outages": Shape(outage_every=7),
    "outages, 3 years": Shape(outage_every=7, days=3 * 365),
    "falls": Shape(fall_every=30),
    "falls, 3 years": Shape(fall_every=30, days=3 * 365),
    "copies": Shape(copies=55),
    "copies, 3 years": Shape(copies=55, days=3 * 365),
    "wild days": Shape(unrest=0.5),
    "50,000 cells": Shape(agents=50, models=10, intents=100, series=5),
}


def simulate(shape, seed=0):
    """The arguments of `findings`. Each series is a rate of trouble that follows one quality."""
    rng = np.random.default_rng(seed)
    day = np.repeat(np.arange(shape.days), shape.per_day // shape.copies)
    sizes = {"agent": shape.agents, "model": shape.models, "opening_intent": shape.intents}
    picks = {name: rng.integers(size, size=len(day)) for name, size in sizes.items()}
    quality = rng.standard_normal(len(day)) + rng.normal(0, shape.unrest, shape.days)[day]
    if every := shape.outage_every:
        is_down = picks["agent"] == rng.integers(shape.agents, size=shape.days)[day // every]
        quality -= is_down & (day % every < 2) & (day >= 28)
    keys = np.ravel_multi_index((day, *picks.values()), (shape.days, *sizes.values()))
    _, one_of, cell, n = np.unique(keys, True, True, True)
    traffic = pl.DataFrame({"day": day, **picks})[one_of].with_columns(
        pl.col(*sizes).cast(pl.String),
        day=pl.lit(FIRST_DAY) + pl.duration(days="day"),
        n=n * shape.copies,
    )
    sums, n, u = [], pl.col("n").cast(pl.Float64), pl.col("u")
    falls = (pl.col("day") - FIRST_DAY).dt.total_days() // (shape.fall_every or shape.days)
    for i in range(shape.series):
        cut = np.sqrt(2) * ndtri(TROUBLE_RATES[i % len(TROUBLE_RATES)])
        troubles = np.bincount(cell, quality + rng.standard_normal(len(day)) < cut) * shape.copies
        own = traffic.with_columns(u=troubles, series=pl.lit(i, pl.Int32), judge_order=0)
        sums.append(shifted(own.with_columns(n=n, v=n, uu=u, uv=u, vv=n), -0.1 * falls))
    rate = Series("", "signal", higher_is_better=False)
    watched = [Watched(replace(rate, metric=f"s{i}", primary=i < 3)) for i in range(shape.series)]
    return watched, pl.concat(sums), NO_OFFSETS, traffic.with_columns(dated="n")


def main():
    print("History | rows of sums | alerts | CPU seconds")
    for name in sys.argv[1:] or SHAPES:
        project = simulate(SHAPES[name])
        start = time.process_time()
        found = findings(*project)
        seconds = time.process_time() - start
        print(f"{name} | {len(project[1]):,} | {len(found)} | {seconds:.1f}", flush=True)


if __name__ == "__main__":
    main()
