"""Ten reviewers label throughout a run. Reports lost labels, their waits, and who held the lock.

uv run python -m benchmarks.write_lock [CONVERSATIONS]

The traffic is simulated. The run is a process of its own, as it would be beside a dashboard.
"""

import sys
import time
import traceback
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pipeline.jobs.review.labels import Answer, save_correction
from pipeline.jobs.review.publishing import wait_for_labels
from pipeline.project import Project
from pipeline.sample.generate import Scenario, simulate
from pipeline.store.database import Store
from tests.faults.forking import Forked
from tests.support.judge_server import JudgeServer
from tests.support.workspace import Workspace, chat

REVIEWERS, SECONDS_A_LABEL, TO_LABEL = 10, 0.5, 1_000


def timed_run(workspace, path):
    """The longest CPU time for which each function held the write lock."""
    longest, write = defaultdict(float), Store.write

    @contextmanager
    def timed(store):
        caller = traceback.extract_stack(limit=3)[0].name
        with write(store) as connection:
            started = time.thread_time()
            yield connection
        longest[caller] = max(longest[caller], time.thread_time() - started)

    Store.write = timed
    workspace.do("run", path)
    return dict(longest)


def review(project, name, run):
    waits = {}
    while not run.done() and len(waits) < TO_LABEL:
        id_, started = f"old{len(waits)}", time.monotonic()
        save_correction(project, id_, 1, Answer(name, project.metrics["utility"], "2"))
        waits[id_, name] = time.monotonic() - started
        wait([run], SECONDS_A_LABEL)
    return waits


def main(size):
    with TemporaryDirectory() as folder, JudgeServer() as judge:
        workspace = Workspace(Path(folder, "project"))
        workspace.load([chat(f"old{n}") for n in range(TO_LABEL)])
        workspace.use_judge(judge, 'metrics = ["utility"]\ndaily_sample = 20')
        workspace.add_settings('[intents.refund]\nexamples = ["I was charged twice"]')
        simulated = simulate(Scenario(days=10, per_day=size // 10))
        path = workspace.write([one.conversation for one in simulated])
        project = Project(workspace.folder)
        with ThreadPoolExecutor(REVIEWERS + 1) as pool:
            run = pool.submit(Forked(timed_run, workspace, path).result)
            reviews = [pool.submit(review, project, f"r{n}", run) for n in range(REVIEWERS)]
        waits = {label: seconds for one in reviews for label, seconds in one.result().items()}
        wait_for_labels()
        kept = {(row["conversation_id"], row["rater"]) for row in workspace.exported("ratings")}
    print(f"{len(waits.keys() - kept)} of {len(waits):,} labels were lost.")
    print(f"Saving took {median(waits.values()):.3f} s, and at most {max(waits.values()):.2f} s.")
    for name, seconds in sorted(run.result().items(), key=lambda pair: -pair[1])[:4]:
        print(f"{seconds:6.3f} CPU-seconds in one transaction: {name}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
