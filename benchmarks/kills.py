"""Kills a run at seeded moments, and compares what the next run ends in with an undisturbed one.

uv run python -m benchmarks.kills [KILLS]

The project is simulated. Half of the kills fall on its first run, and half on the next day's. Half
come after a random share of the run's CPU time, and half just before a random write.
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.faults.forking import Forked
from tests.faults.killing import Moment, effort, finish, kill, new_project, next_day
from tests.support.judge_server import JudgeServer


def differences(expected, ending):
    for name, text in expected.state.items():
        lines = unified_diff(text.splitlines(), ending.state[name].splitlines(), name, lineterm="")
        yield from islice(lines, 14)
    yield from (f"left over: {name}" for name in ending.leftovers)


def kill_often(name, stage, kills, judge, scratch):
    dice = random.Random(name)
    seconds, writes = Forked(effort, stage.copy(scratch / "measured")).result()
    judge.requests.clear()
    expected = Forked(finish, stage.copy(scratch / "undisturbed")).result()
    calls, done, different, most_repeated = len(judge.requests), 0, 0, 0
    print(f"{name}: {seconds:.1f} CPU-seconds, {writes} writes, {calls} calls")
    while done < kills:
        share = dice.random()
        moment = Moment(seconds=share * seconds) if done % 2 else Moment(write=int(share * writes))
        judge.requests.clear()
        with TemporaryDirectory(dir=scratch) as folder:
            if not kill(copy := stage.copy(Path(folder, "project")), moment):
                continue  # it had finished, so this does not count
            found = list(differences(expected, Forked(finish, copy).result()))
        done, different = done + 1, different + bool(found)
        most_repeated = max(most_repeated, len(judge.requests) - calls)
        if found:
            print(moment, *found, sep="\n", flush=True)
    print(f"{name}: {different} of {done} ended otherwise; at most {most_repeated} calls repeated")
    return different


def kill_on(name, kills):
    with TemporaryDirectory() as folder, JudgeServer() as judge:
        stage = new_project((scratch := Path(folder)) / "first", judge)
        if name == "next day":
            stage = Forked(next_day, stage, scratch / "next").result()
        return kill_often(name, stage, kills, judge, scratch)


if __name__ == "__main__":
    half = (int(sys.argv[1]) if sys.argv[1:] else 100) // 2
    with ThreadPoolExecutor() as pool:
        sys.exit(any(list(pool.map(kill_on, ("first run", "next day"), (half, half)))))
