"""Times the Review page in Chromium on a large simulated project, idle and during a run.

uv run python -m benchmarks.review_speed FOLDER [SIZE]

The project is built in FOLDER, unless it is there from an earlier call.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks.large_project import build
from benchmarks.pipeline_speed import write_lines
from pipeline.sample.generate import Scenario, simulate
from tests.support.browser import chromium, open_page, serving
from tests.support.workspace import COMMAND

ANSWERS, READING_SECONDS = 30, 1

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
