"""Checks the statistics of docs/people.md against planted truth, in seeded simulations.

uv run python -m benchmarks.people [--draws 500] [corrected] [agreement] [falls] [nps]

Everything is simulated: this says nothing of any real judge.
"""

import argparse
from dataclasses import replace

import numpy as np

from tests.analysis import simulation as sim


def corrected(draws):
    print("| Simulation | Labels | Correlation | Covers | Width against twice the labels |")
    plain = [
        (name, replace(world, labels=labels), sim.plain_trials, 4 * draws)
        for name, world in sim.PLAIN.items()
        for labels in (30, 50, 200)
    ]
    awkward = [(name, world, sim.corrected_trials, draws) for name, world in sim.AWKWARD.items()]
    for name, world, trials, times in plain + awkward:
        found = trials(world, times)
        print(
            f"| {name} | {world.labels} | {found.correlation:.2f} | {found.coverage:.1%} | "
            f"{found.width:.2f} |",
            flush=True,
        )


def agreement(draws):
    print("| Simulation | Conversations | Labels on each | Kappa covers | Bias covers |")
    for name in ("Scale", "Rate of 70%"):
        for size, raters in ((30, 1), (40, 3), (200, 3)):
            world = replace(sim.PLAIN[name], labels=size, raters=raters)
            kappa, bias = sim.agreement_trials(world, draws)
            print(f"| {name} | {size} | {raters} | {kappa:.1%} | {bias:.1%} |", flush=True)


def falls(draws):
    for name in ("Scale", "Rate of 70%"):
        world = replace(sim.PLAIN[name], labels=300)
        steady, fallen = (sim.fall_trials(world, r, draws // 4) for r in (world.correlation, 0.3))
        print(f"{name}: a fall is called in {steady:.1%} with none, {fallen:.1%} with one")


def nps(draws):
    print("| Surveys | Raw distance | Calibrated | At least halved | NPS interval covers |")
    for size in (120, 300, 1000):
        raw, calibrated, covered = np.array(
            [sim.nps_trial(size, seed) for seed in range(draws // 2)]
        ).T
        print(
            f"| {size:,} | {raw.mean():.0%} | {calibrated.mean():.0%} | "
            f"{np.mean(calibrated <= raw / 2):.0%} | {covered.mean():.1%} |",
            flush=True,
        )


def main():
    parts = {part.__name__: part for part in (corrected, agreement, falls, nps)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=500)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.draws)


if __name__ == "__main__":
    main()
