"""Times the Review page in Chromium on a large simulated project, idle and during a run.

uv run python -m benchmarks.review_speed FOLDER [SIZE]

Unless FOLDER exists, the demo is built there and its conversations are copied, under new ids and
over a year, until there are SIZE.
"""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from shutil import rmtree
from statistics import median
from uuid import uuid4

from benchmarks.pipeline_speed import write_lines
from pipeline.demo import build_demo
from pipeline.jobs.publish import publish, warehouse_folder
from pipeline.sample.generate import Scenario, simulate
from tests.support.browser import chromium, open_page, serving
from tests.support.workspace import COMMAND

ANSWERS, READING_SECONDS = 30, 1
JUDGED_COPY, LABELLED_COPY = 4, 25  # one in so many

# From the key press until another conversation is painted, and until the label is saved.
WATCH = """() => {
  const root = document.querySelector(".labelling"), before = root.dataset.conversation;
  const until = (is) => new Promise(function poll(done) {
    requestAnimationFrame(() => (is() ? done(performance.now()) : poll(done)));
  });
  window.timing = new Promise((done) => window.addEventListener("keyup", done, { once: true }))
    .then(async () => [
      (await until(() => root.dataset.conversation !== before)) - window.pressed,
      (await until(() => !root.panel.outbox.length)) - window.pressed,
    ]);
  window.addEventListener("keydown", (e) => (window.pressed = e.timeStamp), true);
}"""


def build(folder, size):
    project = build_demo(folder, scenario := Scenario())
    with closing(sqlite3.connect(project.data_folder / "store.sqlite")) as store, store:
        store.execute("PRAGMA cache_size = -1000000")
        for table in ("conversation", "transcript", "rating"):
            store.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
        [[count]] = store.execute("SELECT count(*) FROM conversation")
        for copy in range(1, -(-size // count)):
            earlier = f"datetime(placed_at, '-{copy % 6 * scenario.days} days') || '.000000'"
            changes = {name: f"'{copy:04}' || {name}" for name in ("id", "conversation_id")}
            changes |= dict.fromkeys(["started_at", "placed_at"], earlier)
            changes |= dict.fromkeys(["sample_rank", "review_rank"], "abs(random() / 128)")
            changes["user_id"] = f"'{copy:04}' || substr(user_id, 5)"
            sources = ["judge"] * (copy % JUDGED_COPY == 0) + ["human"] * (
                copy % LABELLED_COPY == 0
            )
            copy_rows(store, "conversation", changes)
            copy_rows(store, "transcript", changes)
            for source in sources:
                copy_rows(store, "rating", changes, f"source = '{source}'")
    rmtree(warehouse_folder(project))
    publish(project)


def copy_rows(store, table, changes, condition="true"):
    columns = [changes.get(c[1], f'"{c[1]}"') for c in store.execute(f"PRAGMA table_info({table})")]
    rows = f"SELECT {', '.join(columns)} FROM first_{table} WHERE {condition}"
    store.execute(f"INSERT INTO {table} {rows}")


def time_queue(browser, url, queue, when):
    page = open_page(browser, url)
    page.goto(f"/review?queue={queue}&label=Utility")
    page.get_by_label("Your name").fill("benchmark")
    started = time.perf_counter()
    page.keyboard.press("Enter")
    page.locator("[data-option]").first.wait_for()
    words = [f"first {time.perf_counter() - started:.2f} s"]
    timings = []
    for _ in range(ANSWERS):
        time.sleep(READING_SECONDS)
        page.evaluate(WATCH)
        page.keyboard.press("2")
        timings.append(page.evaluate("window.timing"))
    for name, times in zip(("next", "saved"), zip(*timings, strict=True), strict=True):
        words.append(f"{name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"{queue}, {when}: {'; '.join(words)}", flush=True)
    page.close()


def main(folder, size="1000000"):
    if not (folder := Path(folder).resolve()).exists():
        build(folder, int(size))
    batch, more = uuid4().hex, folder / "more.jsonl"
    chats = (one.conversation for one in simulate(Scenario(days=20, per_day=2_000)))
    write_lines(more, (chat | {"id": batch + chat["id"]} for chat in chats))
    with chromium() as browser, serving("dashboard", "--project", folder) as url:
        for queue in ("Random spot-check", "Priority"):
            time_queue(browser, url, queue, "idle")
        with subprocess.Popen([*COMMAND, "run", more, "--project", folder]) as run:
            time.sleep(10)
            time_queue(browser, url, "Random spot-check", "during a run")
            assert run.poll() is None, "The run ended too soon to be in the way."
            run.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
