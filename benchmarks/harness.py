"""Runs the harness over a large goldset against a loopback server, with a kill on the way.

uv run python -m benchmarks.harness [--conversations 1800]

The conversations, labels and answers are simulated: this says nothing of any judge's accuracy.
"""

import argparse
import json
import random
import subprocess
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.judging import METRICS
from pipeline.judge.library import active_metrics
from pipeline.model.settings import parse_settings
from pipeline.sample.generate import Scenario, simulate
from tests.support.judge_server import JudgeServer
from tests.support.workspace import COMMAND, Workspace

SETTINGS = f"metrics = {json.dumps(METRICS)}"


def freeze_simulated(workspace, size):
    simulated = list(islice(simulate(Scenario(per_day=size // 30 + 1)), size))
    for number, one in enumerate(simulated):
        # Word-for-word twins would share their calls, and flatter the result.
        ending = "." * (number % 60) + "!" * (number // 60)
        one.conversation["messages"].append({"role": "user", "content": f"Bye{ending}"})
    workspace.load(one.conversation for one in simulated)
    labels = [
        (one.conversation["id"], name, one.truth[name], "simulated", "")
        for one in simulated
        for name in METRICS
    ]
    workspace.import_rows("labels", labels)
    workspace.do("harness", "freeze", "gold")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=1800)
    size = parser.parse_args().conversations
    with TemporaryDirectory() as folder, JudgeServer() as server:
        server.handle_error = lambda *_: None  # the kill breaks its connections
        workspace = Workspace(Path(folder, "project"))
        freeze_simulated(workspace, size)
        workspace.use_judge(server, SETTINGS)
        metrics = active_metrics(parse_settings(f"[judge]\n{SETTINGS}"))
        server.respond = lambda r: r.scored(**{m.name: random.choice(m.values) for m in metrics})
        needed = workspace.json("harness", "run", "gold", "--dry-run")["total"]["calls"]
        print(f"{size:,} conversations × {len(METRICS)} metrics, both modes: {needed:,} calls")
        options = ["--call-limit", str(2 * needed), "--json", "--project", workspace.folder]
        command = [*COMMAND, "harness", "run", "gold", *options]

        started = time.perf_counter()
        with subprocess.Popen(command) as process:
            while len(server.requests) < needed / 3 and process.poll() is None:
                time.sleep(0.05)
            process.kill()
        print(f"Killed after {len(server.requests):,} calls", flush=True)
        for what in ("Finished", "Ran again"):
            report = json.loads(subprocess.check_output(command))
            answers = sum(score["n"] for score in report["scores"])
            print(
                f"{what} in {time.perf_counter() - started:.0f} s: {answers:,} answers, "
                f"{len(server.requests):,} calls in all",
                flush=True,
            )
            assert report["complete"]
            assert answers == 2 * size * len(METRICS)
            started = time.perf_counter()


if __name__ == "__main__":
    main()
