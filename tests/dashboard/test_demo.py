import json
import re

import pytest
from playwright.sync_api import expect

from pipeline.sample.generate import Scenario
from tests.support.browser import open_page, serving, wait_for
from tests.support.workspace import chatgauge

PAGES = {
    "": "Which criteria fail",
    "failures": "conversations fell short",
    "harness": "Cases that flipped",
    "metrics": "Add or reword a metric",
    "conversations": "flagged by the judge, people or signals",
    "intents": "The most users are let down in",
    "judge": "Where they differ",
    "nps": "The answers, from 0 to 10",
    "compare": "Every measure",
    "import": "An export of conversations",
    "alerts": "Examples",
    "studies": "Blind studies",
    "exemplars": "The judge is shown",
    "local": "How well it predicts",
    "connect": "No judge is connected",
    "runs": "Recent runs and imports",
}
PLANTED = Scenario()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def url(folder):
    with serving("demo", cwd=folder) as url:
        yield url


@pytest.fixture(scope="module")
def page(browser, url):
    page = open_page(browser, url)
    yield page
    page.close()


@pytest.mark.thorough
def test_every_page_is_filled_and_says_that_it_is_simulated(page):
    page.goto("/runs")
    for path, words in PAGES.items():
        page.get_by_test_id("stSidebarNav").locator(f"a[href$='/{path}']").click()
        wait_for(page, words)
        assert page.get_by_text("all data is simulated").is_visible()


def test_the_morning_check_reaches_the_failing_turn_in_two_clicks_and_goes_back(page):
    page.goto("/?agent=orders&grain=day")
    wait_for(page, "Utility fell")
    overview = page.url
    points = page.locator(".st-key-trend-chart .scatterlayer .point")
    points.first.wait_for()
    max(points.all(), key=lambda point: point.bounding_box()["y"]).click(force=True)
    wait_for(page, "Add a filter")
    assert any(str(day) in page.url for day in PLANTED.incident_days)
    page.get_by_role("link", name="Read").first.click()
    wait_for(page, "The judge's reasoning")
    assert "Utility" in page.locator(".cited").first.inner_text()
    page.go_back()
    wait_for(page, "Add a filter")
    page.go_back()
    wait_for(page, "Utility fell")
    assert page.url == overview
    page.get_by_role("combobox").first.click()
    page.get_by_role("option", name="Last 7 days").click()
    page.wait_for_url(re.compile(r"dates=Last\+7"))


@pytest.mark.thorough
def test_the_dates_stay_through_quick_changes_of_page(page):
    page.goto("/?dates=All+dates")
    wait_for(page, "Agent usage")
    for title in ("Intents", "Conversations", "NPS", "Overview") * 6:
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        page.get_by_role("heading", name=title, exact=True).wait_for()
        wait_for(page, title)
        expect(page.get_by_role("combobox", name="Dates")).to_have_value("All dates")


def test_a_bar_opens_as_many_conversations_as_it_counts(page):
    page.goto("/")
    wait_for(page, "Agent usage")
    bar = page.locator(".bars").nth(-2).get_by_role("link").first
    count = re.search(r"\(([\d,]+)\)", bar.text_content())[1]
    bar.click()
    wait_for(page, "Add a filter")
    assert page.get_by_text(f"{count} conversations").is_visible()


@pytest.mark.usefixtures("url")
def test_alerts_find_the_planted_incident(folder):
    report = chatgauge("report", "alerts", "--json", "--project", folder / "chatgauge-demo")
    alerts = [alert for alert in json.loads(report.out) if alert["metric"] == "utility"]
    assert [(a["segment"], a["since"]) for a in alerts] == [
        (f"agent={PLANTED.incident_agent}", str(PLANTED.incident_days[0]))
    ]


def test_compare_finds_the_intent_that_was_helped_and_the_one_that_was_hurt(page):
    page.goto("/compare")
    wait_for(page, f"better for {PLANTED.helped_intent}")
    assert page.get_by_text(f"worse for {PLANTED.hurt_intent}").is_visible()


def test_an_intent_opens_its_conversations_and_one_of_those_its_reasons(page):
    page.goto("/intents?model=marmot-2")
    wait_for(page, "Rename or merge")
    intent = (first := page.locator("table.results a:visible").first).inner_text()
    first.click()

    wait_for(page, PAGES["conversations"])
    rows = page.locator(".opening + .muted").all_inner_texts()
    assert rows
    assert all(f"marmot-2 · {intent}" in row for row in rows)

    page.get_by_role("link", name="Read").first.click()
    wait_for(page, "The judge's reasoning")
    page.goto(page.url)
    wait_for(page, "The judge's reasoning")
    expect(page.locator(".evidence").first).to_be_visible()


def test_a_point_of_the_intents_chart_opens_its_conversations(page):
    page.goto("/intents")
    wait_for(page, "Rename or merge")
    page.locator(".scatterlayer .point").first.click(force=True)
    wait_for(page, PAGES["conversations"])
    assert "intent=" in page.url


def test_a_way_of_going_wrong_leads_to_the_turn_that_shows_it(page):
    page.goto("/failures")
    wait_for(page, "Scores rest on")
    page.get_by_role("link", name="Read").first.click()
    wait_for(page, "The judge's reasoning")
    assert "Utility" in page.locator(".cited").inner_text()
