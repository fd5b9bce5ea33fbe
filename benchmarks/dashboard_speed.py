"""Times the demo's start, and clicks in Chromium on a large simulated project.

uv run python -m benchmarks.dashboard_speed FOLDER [SIZE]

The project is built in FOLDER, unless it is there from an earlier call.
"""

import csv
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pipeline_speed import timed, write_lines
from pipeline.sample import raters
from pipeline.sample.generate import Scenario, simulate
from tests.support.browser import chromium, open_page, serving, wait_for

DAYS, JUDGED_A_DAY = 365, 500
# Each page, with words that are among the last that it draws.
PAGES = {
    "What goes wrong": "fell short",
    "Conversations": "flagged by the judge",
    "Intents": "Rename or merge",
    "Judge against people": "Where they differ",
    "NPS": "By group",
    "Compare": "Every measure",
    "Overview": "Turns in a conversation",
}


def build(folder, size):
    folder.mkdir(parents=True)
    headers = {
        "verdicts": ["metric", "value", "rater"],
        "labels": ["metric", "value", "rater"],
        "surveys": ["score"],
    }
    rows, seen = {what: [] for what in headers}, Counter()

    def conversations():
        for one in simulate(Scenario(days=DAYS, per_day=size // DAYS)):
            id_, day = one.conversation["id"], one.conversation["started_at"][:10]
            seen[day] += 1
            if seen[day] <= JUDGED_A_DAY:
                rows["verdicts"] += [(id_, m, v[0], raters.JUDGE) for m, v in one.verdicts.items()]
            if seen[day] <= 10:
                rows["labels"].append((id_, "utility", one.truth["utility"], "simulated"))
                rows["surveys"].append((id_, one.truth["predicted_nps"]))
            yield one.conversation

    count = write_lines(path := folder / "chats.jsonl", conversations())
    report(f"run, {count:,} conversations", "run", path, "--project", folder)
    path.unlink()
    for what, header in headers.items():
        with (path := folder / f"{what}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["conversation_id", *header], *rows[what]])
        report(f"import {len(rows[what]):,} {what}", "import", what, path, "--project", folder)


def report(name, *arguments):
    print("{}: {:.1f} s, {:.1f} CPU-s, {:,.0f} MB".format(name, *timed(*arguments)), flush=True)


def time_click(page, name, control, words):
    started = time.perf_counter()
    control.click()
    wait_for(page, words)
    print(f"{name}: {time.perf_counter() - started:.2f} s", flush=True)


def time_clicks(browser, url):
    page = open_page(browser, url)
    page.goto("/")
    wait_for(page, PAGES["Overview"])
    for dates in ("Last 30 days", "All dates"):
        if dates == "All dates":
            page.get_by_role("combobox", name="Dates").click()
            option = page.get_by_role("option", name=dates)
            time_click(page, "Overview, to all dates", option, "no earlier period")
        for visit in ("first", "again"):
            for title, words in PAGES.items():
                link = page.get_by_role("link", name=title)
                time_click(page, f"{title}, {dates.lower()}, {visit}", link, words)
    page.get_by_role("link", name="Conversations").click()
    wait_for(page, PAGES["Conversations"])
    time_click(
        page, "One conversation", page.get_by_role("link", name="Read").first, "Transcript"
    )


def main(folder, size="1000000"):
    if not (folder := Path(folder).resolve()).exists():
        build(folder, int(size))
    report("--help", "--help")
    with chromium() as browser:
        started = time.perf_counter()
        with TemporaryDirectory() as empty, serving("demo", cwd=empty) as url:
            (page := open_page(browser, url)).goto("/")
            wait_for(page, PAGES["Overview"])
            print(f"demo, until the Overview is drawn: {time.perf_counter() - started:.1f} s")
            page.close()
        with serving("dashboard", "--project", folder) as url:
            time_clicks(browser, url)


if __name__ == "__main__":
    main(*sys.argv[1:])
