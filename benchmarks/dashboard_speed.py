"""Times the demo's start, and clicks in Chromium and a day's run on a large simulated project.

uv run python -m benchmarks.dashboard_speed FOLDER [SIZE]

The project is built in FOLDER, unless it is there from an earlier call.
"""

import sys
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from benchmarks.large_project import build
from benchmarks.pipeline_speed import timed, write_lines
from pipeline.sample.generate import Scenario, simulate
from tests.support.browser import chromium, open_page, serving, wait_for

# Each page, with words that are among the last that it draws.
PAGES = {
    "Alerts": "are watched",
    "What goes wrong": "fell short",
    "Conversations": "flagged by the judge",
    "Intents": "Rename or merge",
    "Judge against people": "Where they differ",
    "NPS": "By group",
    "Compare": "Every measure",
    "Local judge": "How well it predicts",
    "Runs": "Recent runs and imports",
    "Overview": "Turns in a conversation",
}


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
                link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)
                time_click(page, f"{title}, {dates.lower()}, {visit}", link, words)
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Conversations").click()
    wait_for(page, PAGES["Conversations"])
    for words in ("kettle", "order"):
        page.get_by_role("textbox", name="Search").fill(words)
        started = time.perf_counter()
        page.keyboard.press("Enter")
        page.locator("mark", has_text=words).first.wait_for()
        print(f"Search for {words}, all dates: {time.perf_counter() - started:.2f} s", flush=True)
    time_click(page, "One conversation", page.get_by_role("link", name="Read").first, "Transcript")


def time_another_day(folder):
    scenario = Scenario(days=1, per_day=5_000, last_day=Scenario().last_day + timedelta(1))
    batch = uuid4().hex
    chats = (
        one.conversation | {"id": batch + one.conversation["id"]} for one in simulate(scenario)
    )
    with TemporaryDirectory() as empty:
        count = write_lines(path := Path(empty, "day.jsonl"), chats)
        for name, project in (("an empty project", empty), ("the large one", folder)):
            report(f"a day of {count:,}, into {name}", "run", path, "--project", project)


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
    time_another_day(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
