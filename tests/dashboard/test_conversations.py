import csv
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_SECONDS, open_page, serving, wait_for
from tests.support.workspace import Workspace, chat

MARKUP = "![x](/leak) <img src=/leak> [y](/leak)"
LONG = [f"**Step** {n}\n\n- one\n- two" if n % 2 else f"And then {n}?" for n in range(2000)]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def page(tmp_path_factory, browser):
    workspace = Workspace(tmp_path_factory.mktemp("conversations") / "project")
    records = [
        chat(f"c{n:02}", f"=Teapot number {n}", MARKUP, model=f"m{n // 25}", tags={MARKUP: MARKUP})
        for n in range(30)
    ]
    workspace.load([*records, chat("long", *LONG)])
    verdicts = [
        {"conversation_id": "long", "metric": "utility", "value": -1, "rater": "j", "turn": 1500}
    ]
    workspace.do("import", "verdicts", workspace.write(verdicts, "verdicts.jsonl"))
    with serving("dashboard", "--project", workspace.folder) as url:
        page = open_page(browser, url)
        yield page
        page.close()


def test_a_shared_link_shows_the_same_list_and_keys_walk_across_its_pages(page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/conversations?model=m0&sort=oldest")
    page.get_by_role("textbox", name="Search").fill("TEAPOT")
    page.keyboard.press("Enter")
    page.locator(".listed mark").first.wait_for()
    page.get_by_role("button", name="Add a filter").click()
    page.get_by_role("combobox", name="Filter by").fill("(tag)")
    page.get_by_role("option", name="(tag)").click()
    page.get_by_role("button", name="Apply").click()
    wait_for(page, f"{MARKUP} (tag): any value")

    page.goto(shared := page.url)
    wait_for(page, "25 conversations")
    assert all(part in unquote(shared) for part in ("model=m0", "q=TEAPOT", "sort=oldest", "tag."))
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == [f"c{n:02}" for n in range(25)]
    assert not rows[0]["opening"].startswith("=")

    page.get_by_role("link", name="number 19").click()
    wait_for(page, "20 of 25")
    expect(page.locator(".bubble.assistant")).to_contain_text(MARKUP)
    page.keyboard.press("j")
    wait_for(page, "21 of 25")
    page.get_by_role("link", name="All conversations").click()
    expect(page.locator(".last-read")).to_contain_text("number 20")
    for place in ("21 of 25", "20 of 25", "number 0"):
        page.go_back()
        wait_for(page, place)
    assert page.url == shared
    origin = shared.split("/conversations")[0]
    assert [u for u in requested if u.endswith("/leak") or not u.startswith(origin)] == []


def test_a_link_from_another_page_sets_filters_and_back_restores_them(page):
    page.goto("/intents?model=m1")
    wait_for(page, "Rename or merge")
    expect(page.locator(".st-key-filters").get_by_role("combobox")).to_have_count(4)
    before = page.url
    page.evaluate("chatgauge.go('conversations?dates=All+dates&model=m0')")
    wait_for(page, "25 conversations")
    assert page.url.endswith("conversations?dates=All+dates&model=m0")
    page.go_back()
    wait_for(page, "Rename or merge")
    assert page.url == before


def test_a_long_conversation_opens_at_the_cited_message(page):
    page.goto("/conversations?id=long&where=mistyped")
    expect(page.locator(".cited")).to_be_in_viewport()
    assert "Step 1499" in page.locator(".cited").inner_text()
    assert page.locator(".bubble").count() == len(LONG)
    wait_for(page, "A filter in this link is left out")
