"""How often `compare` is wrong, in simulated worlds, the demo and public data.

uv run python -m benchmarks.comparison simulated [DRAWS] [WORD…]  only worlds named with a WORD
uv run python -m benchmarks.comparison demo [SEEDS]
uv run python -m benchmarks.comparison real FOLDER                with tau2 and ieval in it
"""

import shutil
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.comparison_worlds import RARE, World, measures_of, simulated_view
from pipeline.demo import build_demo
from pipeline.model.comparison import Sides
from pipeline.model.filters import Filters
from pipeline.project import Project
from pipeline.reports.comparison.calls import called, called_in_segments
from pipeline.reports.comparison.design import plan
from pipeline.reports.comparison.differences import Differences
from pipeline.reports.comparison.report import compare
from pipeline.reports.comparison.verdict import details, headline
from pipeline.reports.view import View
from pipeline.sample.scenario import Scenario
from tests.support.workspace import chatgauge

WORLDS = {
    "even split, 500 a side": World(),
    "small, 25 a side": World(25, 25),
    "canary, 40 against 2,000": World(2000, 40),
    "repeated users, 60": World(users=60),
    "sampled, 60 of 400 a day": World(4400, 1200, daily_sample=60, harder_for_b=True),
    "paired, 100 tasks": World(100, 100, tasks=100),
    "paired, 20 tasks 5 times": World(100, 100, tasks=20),
    "paired, 300 tasks by 15 raters": World(300, 300, tasks=300, raters=15),
    "harder traffic for B": World(harder_for_b=True),
    "roll-out with an outage": World(1000, 1000, roll_out=True),
    "two periods of 14 days": World(1000, 1000, days=28, periods=True),
    "two periods, new judge": World(1000, 1000, days=28, periods=True, new_judge=True),
    "large, 2,000 users": World(6000, 6000, users=2000, daily_sample=100),
    "B gains 0.22 in utility": World(gain=0.055),
}


DRAWS_AT_ONCE = 20


def comparisons(world, draws):
    """For each draw, the three families with their verdicts."""
    with TemporaryDirectory() as project:
        empty = View(Project(Path(project)))
        each = [measures_of(draw) for draw in range(DRAWS_AT_ONCE)]
        series = [one for own in each for one in own]
        for seed in range(draws // DRAWS_AT_ONCE):
            with TemporaryDirectory() as folder:
                view = simulated_view(empty, world, seed, DRAWS_AT_ONCE, Path(folder))
                design = plan(view, world.sides, Filters(), adjust=True)
                source = Differences(view, design, series)
            found, primary = defaultdict(list), [one for one in series if one.primary]
            for kind in (None, *design.segment_kinds):
                for d in source.of(primary if kind else series, kind):
                    family = "segment" if kind else "primary" if d.primary else "other"
                    found[int(d.series.metric.split()[1]), family].append(d)
            for draw in range(DRAWS_AT_ONCE):
                overall = {name: called(found[draw, name]) for name in ("primary", "other")}
                yield overall | {"segment": called_in_segments(found[draw, "segment"])}


def tally(world, draws):
    """The share of draws with a claim in each family, and of intervals that hold the truth."""
    seen = defaultdict(list)
    for families in comparisons(world, draws):
        for name, family in families.items():
            seen[name].append(any(d.is_clear for d in family))
        for d in (*families["primary"], *families["other"]):
            metric = d.series.metric.split()[0]
            kind = "primary" if d.primary else "rare" if metric in RARE else "other"
            if not d.obstacle:
                covers = d.estimate.low <= world.truth(metric) <= d.estimate.high
                seen[f"covers {kind}"].append(covers)
        utility = families["primary"][0]
        seen["utility called"].append(utility.is_clear)
        seen["no verdict"].append(bool(utility.obstacle))
        seen["raw"].append(utility.raw)
        if utility.reach:
            seen["could show"].append(utility.reach.detectable)
    return {name: float(np.mean(values)) for name, values in seen.items()}


def simulated(draws="400", *words):
    for name, world in WORLDS.items():
        if not words or any(word in name for word in words):
            figures = tally(world, int(draws)).items()
            print(
                f"{name}: {', '.join(f'{what} {value:.3f}' for what, value in figures)}", flush=True
            )


def demo(seeds="1"):
    for seed in range(Scenario.seed, Scenario.seed + int(seeds)):
        with TemporaryDirectory() as folder:
            view = View(build_demo(Path(folder), planted := Scenario(seed)))
            result = compare(view, Sides("model", planted.old_model, planted.new_model), Filters())
            overall = [d.series.title for d in result.differences if d.is_clear]
            places = [one.segment.name for one in result.findings]
            print(
                f"seed {seed}: {headline(result)} Overall: {overall}. Segments: {places}.",
                flush=True,
            )


def real(folder):
    pairs = {
        "tau2": [("gpt-4.1", "gpt-4.1-tuned")],
        "ieval": [("pink", "purple"), ("pink", "green")],
    }
    for name, models in pairs.items():
        with TemporaryDirectory() as project:
            source = Path(folder, name)
            commands = [("run", source / "conversations.jsonl")]
            if name == "ieval":
                shutil.copy(source / "chatgauge.toml", project)
                commands.append(("import", "labels", source / "labels.csv"))
            for command in commands:
                done = chatgauge(*command, "--project", project)
                assert done.code == 0, done.err
            for a, b in models:
                result = compare(View(Project(Path(project))), Sides("model", a, b), Filters())
                print(f"{name}: {headline(result)}", *details(result), sep="\n  ")


if __name__ == "__main__":
    {"simulated": simulated, "demo": demo, "real": real}[sys.argv[1]](*sys.argv[2:])
