"""Measures the judge against a server on loopback: its speed, its tokens, and faults with a kill.

uv run python -m benchmarks.judging CONVERSATIONS.jsonl [PYTHON_WITH_PHOENIX_EVALS]
"""

import json
import os
import random
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.judge.transcript import transcript_of
from pipeline.project import Project
from tests.support.judge_server import FAULTS, JudgeServer
from tests.support.workspace import COMMAND, Workspace

LATENCY_SECONDS = 0.2
FAULTY_SHARE = 0.3
METRICS = [
    "utility",
    "relevant",
    "context_aware",
    "well_formatted",
    "accurate",
    "proper_execution",
    "task_completed",
    "predicted_nps",
]


def loaded(folder, lines, server):
    """With one intent given, so that no call goes to naming topics."""
    workspace = Workspace(Path(folder))
    workspace.configure("[intents.any]")
    workspace.load(lines)
    workspace.use_judge(server, f"metrics = {json.dumps(METRICS)}\n[intents.any]")
    return workspace


def uncached_chars(prompts):
    """What is left after the start that each prompt shares with the others of its metrics."""
    shared = (len(os.path.commonprefix(some)) * (len(some) - 1) for some in prompts)  # noqa: RUF071
    return sum(len(prompt) for some in prompts for prompt in some) - sum(shared)


def timed_by_server(server, name, command):
    """From the first request to the last reply, so that neither side's start-up counts."""
    times = []

    def respond(request):
        times.append(time.perf_counter())
        time.sleep(LATENCY_SECONDS)
        if "label" in request.schema["properties"]:
            return request.reply(json.dumps({"explanation": "Fine.", "label": "yes"}))
        return request.scored()

    server.respond, server.requests, started = respond, [], time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    by_start = {}
    for request in server.requests:
        by_start.setdefault(request.prompt[:45], []).append(request.prompt)
    print(
        f"{name}: {max(times) - min(times) + LATENCY_SECONDS:.2f} s "
        f"({time.perf_counter() - started:.1f} s with start-up), {len(times):,} calls, "
        f"{uncached_chars(by_start.values()):,} uncached prompt characters"
    )


def speed(folder, lines, server, phoenix):
    workspace = loaded(Path(folder, "speed"), lines, server)
    timed_by_server(server, "chatgauge", [*COMMAND, "run", "--project", workspace.folder])
    rubric = Project(workspace.folder).rubric
    transcripts = [transcript_of(c["messages"]) for c in workspace.exported("conversations")]
    one_by_one = [
        ["\n".join(m["content"] for m in rubric.only([name]).messages(t)) for t in transcripts]
        for name in METRICS
    ]
    print(f"its prompts, one call per metric: {uncached_chars(one_by_one):,} uncached characters")
    if phoenix:
        script = Path(__file__).parent / "peers" / "phoenix_judging.py"
        command = [phoenix, script, server.url, workspace.write(lines), *METRICS]
        timed_by_server(server, "phoenix-evals", command)


def faults_and_a_kill(folder, lines, server):
    workspace = loaded(Path(folder, "faults"), lines, server)
    dice, halfway = random.Random(1), threading.Event()

    def respond(request):
        if len(server.requests) > len(lines) * 0.7:
            halfway.set()
        is_faulty = dice.random() < FAULTY_SHARE
        return dice.choice(list(FAULTS.values()))(request) if is_faulty else request.scored()

    server.respond, server.requests = respond, []
    with subprocess.Popen([*COMMAND, "run", "--project", workspace.folder]) as process:
        halfway.wait()
        process.kill()
    workspace.do("run")
    coverage = workspace.json("status")["coverage"].values()
    cells = {status: sum(one[status] for one in coverage) for status in next(iter(coverage))}
    print(f"{len(lines):,} × {len(METRICS)} cells, {len(server.requests):,} calls: {cells}")


def main(path, phoenix=None):
    lines = Path(path).read_text(encoding="utf-8").strip().split("\n")
    with TemporaryDirectory() as folder, JudgeServer() as server:
        speed(folder, lines[:200], server, phoenix)
        faults_and_a_kill(folder, lines[:1000], server)


if __name__ == "__main__":
    main(*sys.argv[1:])
