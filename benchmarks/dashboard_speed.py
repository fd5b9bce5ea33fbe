"""Times the demo's start, and clicks in Chromium on a large project.

uv run python -m benchmarks.dashboard_speed FOLDER [--size N] [--times N]

A simulated project is built in FOLDER, unless it holds a project already. With --times, the
clicks are on a copy that has so many times the facts.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.large_project import build, multiply_facts
from tests.support.browser import chromium, open_page, serving, wait_for

CLOCK = Path(__file__).with_name("click_clock.js").read_text(encoding="utf-8")
LAST_ON_OVERVIEW = "Turns in a conversation"
PAGES = [
    *("Alerts", "What goes wrong", "Conversations", "Intents", "Compare", "Blind studies"),
    *("Review", "Judge against people", "NPS", "Exemplars", "Local judge", "Harness"),
    *("Import", "Connect a judge", "Metrics", "Runs", "Overview"),
]
FILTERED = ["Overview", "What goes wrong", "Conversations", "Intents", "Compare", "NPS"]
FILTERED += ["Judge against people"]
ROUNDS = 3
SECONDS = defaultdict(list)


def time_action(page, name, act, words=""):
    page.evaluate(CLOCK, words)
    act()
    SECONDS[name].append(page.evaluate("window.clicked"))
    assert page.get_by_test_id("stException").count() == 0


def visit(page, title, note):
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).first
    time_action(page, f"{title}, {note}", link.click, title)
    assert ("dates=All" in page.url) == ("all dates" in note)


def pick(page, name, control, position):
    page.get_by_role("combobox", name=control).click()
    time_action(page, name, page.get_by_role("option").nth(position).click)
    page.keyboard.press("Escape")


def time_clicks(browser, url):
    """Each view is new to the server, unless it is marked "again"."""
    page = open_page(browser, url)
    page.goto("/")
    wait_for(page, LAST_ON_OVERVIEW)
    for title in PAGES:
        visit(page, title, "30 days" + ", again" * (title == "Overview"))
    for position, dates in ((2, "90 days"), (3, "all dates")):
        pick(page, f"Overview, to {dates}", "Dates", position)
    for title in FILTERED[1:]:
        visit(page, title, "all dates")
    visit(page, "Conversations", "all dates, again")
    for words in ("kettle", "order", "the"):
        page.get_by_role("textbox", name="Search").fill(words)
        time_action(page, f"Search for {words}, all dates", lambda: page.keyboard.press("Enter"))
    read = page.get_by_role("link", name="Read").first
    time_action(page, "One conversation", read.click, "Transcript")
    visit(page, "Overview", "all dates, again")
    pick(page, "Overview, all dates, to one agent", "Agent", 1)
    for title in FILTERED[1:]:
        visit(page, title, "all dates, one agent")
    page.close()


def time_demo(browser):
    started = time.perf_counter()
    with TemporaryDirectory() as empty, serving("demo", cwd=empty) as url:
        (page := open_page(browser, url)).goto("/")
        wait_for(page, LAST_ON_OVERVIEW)
        print(f"{time.perf_counter() - started:.1f} s  demo, until the Overview is drawn")
        page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--times", type=int, default=1)
    options = parser.parse_args()
    if not (folder := options.folder.resolve()).exists():
        build(folder, options.size)
    if options.times > 1:
        source, folder = folder, folder.with_name(f"{folder.name}-x{options.times}")
        if not folder.exists():
            multiply_facts(source, folder, options.times)
    with chromium() as browser:
        time_demo(browser)
        for _ in range(ROUNDS):
            with serving("dashboard", "--project", folder) as url:
                time_clicks(browser, url)
    for name, each in SECONDS.items():
        print(f"{median(each):.2f} s  {name} ({', '.join(f'{one:.2f}' for one in each)})")


if __name__ == "__main__":
    main()
