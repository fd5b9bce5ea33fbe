from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.browser import open_page, serving, wait_for
from tests.support.workspace import Workspace, chat

ODD_TABLE = """\
Case ref;Party;Wording;Channel
007;Shopper;Hi, I am at tove.eklund@mailbox.example. Where is my parcel?;web
007;Aria;It arrives on Friday.;web
008;Shopper;Can I change my plan?;ios
008;Aria;Yes, under Settings.;ios
"""
LABELS = "conversation_id,metric,value,rater\n007,utility,2,kim\n008,utility,9,kim\n"


def pick(page, label, option):
    """By typing: a click can scroll the page, and scrolling closes the list."""
    box = page.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.clear()
    box.press_sequentially(option, delay=30)
    page.get_by_role("option", name=option, exact=True).click()


def choose(page, label, option):
    pick(page, label, option)
    wait_for(page, "Columns and senders")


def test_from_an_unusual_table_to_scores_without_a_terminal(browser, workspace, judge_server):
    workspace.configure('# My note\ntimezone = "Europe/Berlin"\n')
    (path := workspace.inputs / "odd.csv").write_text(ODD_TABLE)
    with serving("dashboard", "--project", workspace.folder) as url:
        page = open_page(browser, url)
        page.goto("/")
        wait_for(page, "Import your conversations")
        page.locator("input[type=file]").set_input_files(path)
        wait_for(page, "Columns and senders")
        assert page.get_by_role("button", name="Import", exact=True).is_disabled()

        choose(page, "The conversation's id", "Case ref")
        choose(page, "Who sent the message", "Party")
        choose(page, "The message", "Wording")
        choose(page, "Shopper", "The user")
        choose(page, "Aria", "The assistant")
        wait_for(page, "2 conversations")
        assert page.get_by_text("[EMAIL_1]").is_visible()
        assert page.get_by_text("tove.eklund@mailbox.example").is_visible()

        page.get_by_role("button", name="Import", exact=True).click()
        wait_for(page, "Read 2: 2 new")
        page.get_by_role("link", name="See the overview").click()
        wait_for(page, "No judge is set up")

        page.get_by_test_id("stMain").get_by_role("link", name="Connect a judge").click()
        page.get_by_role("textbox", name="Server").fill(judge_server.url)
        page.get_by_role("button", name="Test and connect").click()
        wait_for(page, "2 conversations to judge")
        assert page.get_by_text("at list prices").is_visible()
        assert len(judge_server.requests) == 1
        page.get_by_role("button", name="Score them now").click()
        page.get_by_role("link", name="See the scores").click()
        wait_for(page, "Utility is 3.00")

        (labels := workspace.inputs / "labels.csv").write_text(LABELS)
        page.goto("/import?what=Labels")
        wait_for(page, "Drop a file of labels")
        page.locator("input[type=file]").set_input_files(labels)
        page.get_by_role("button", name="Import", exact=True).click()
        wait_for(page, "Read 2: 1 new")
        page.get_by_role("link", name="Runs").click()
        wait_for(page, "1 row could not be read")
        with page.expect_download() as download:
            page.locator(".st-key-download-rejected-rows-csv button").click()
        assert download.value.path().read_text().startswith("File,Row,Cause\nlabels.csv,3,")
        page.close()

    assert b"mailbox.example" not in workspace.stored_bytes()
    assert (workspace.folder / "chatgauge.toml").read_text().startswith("# My note")
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        assert "2 already known" in thread.submit(workspace.do, "run", path).result().out


@pytest.fixture(scope="module")
def hostile(tmp_path_factory, browser):
    """Markup in every field. If it were live, it would ask the dashboard itself for /leak."""
    markup = "![x](/leak) <img src=/leak> **b** $x$"
    workspace = Workspace(tmp_path_factory.mktemp("hostile") / "project")
    fields = {"agent": markup, "tags": {markup: markup}, "outcomes": {markup: True}}
    records = [
        chat(f"{markup}{n}", markup, markup, model=f"{markup}{n % 2}", **fields) for n in range(12)
    ]
    workspace.load(records)
    for what in ("verdicts", "labels"):
        workspace.import_rows(what, [(r["id"], "utility", 0, markup, markup) for r in records])
    workspace.import_rows("intents", [(r["id"], markup) for r in records])
    with serving("dashboard", "--project", workspace.folder) as url:
        page = open_page(browser, url)
        yield page, workspace
        page.close()


def test_markup_in_users_text_stays_text_and_fetches_nothing(hostile):
    page, _ = hostile
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path, text in {
        "": "Turns in a conversation",
        "failures": "fell short",
        "intents": "Rename or merge",
        "judge": "Where they differ",
        "nps": "No survey answers",
        "compare": "Every measure",
        "conversations": "12 conversations",
    }.items():
        page.goto(f"/{path}")
        wait_for(page, text)
    page.get_by_role("link", name="Read").first.click()
    wait_for(page, "What people said")

    assert "<img src=/leak>" in page.locator(".bubble.user").inner_text()
    origin = page.url.split("/conversations")[0]
    assert [u for u in requested if u.endswith("/leak") or not u.startswith(origin)] == []


@pytest.mark.thorough
def test_an_intent_can_be_corrected_and_renamed(hostile):
    page, workspace = hostile
    page.goto("/conversations")
    page.get_by_role("link", name="Read").first.click()
    page.get_by_role("button", name="Correct the intent").click()
    page.get_by_role("combobox", name="Pick one").fill("Greeting")
    page.keyboard.press("Enter")
    wait_for(page, "· Greeting ·")

    page.goto("/intents")
    wait_for(page, "Rename or merge")
    pick(page, "One intent to rename, or several to merge", "Greeting")
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="New name").fill("Hello")
    page.get_by_role("button", name="Save").click()
    wait_for(page, "Greeting → Hello")
    assert [facts["intent"] for facts in workspace.facts().values()].count("Hello") == 1


@pytest.mark.thorough
def test_a_metric_is_tried_saved_and_backfilled_on_its_page(browser, workspace, judge_server):
    workspace.use_judge(judge_server, 'metrics = ["utility"]')
    # In a thread, since Playwright runs an event loop in this one and the judge needs its own.
    with ThreadPoolExecutor() as thread:
        thread.submit(workspace.load, [chat(f"c{n}") for n in range(12)]).result()
    with serving("dashboard", "--project", workspace.folder) as url:
        page = open_page(browser, url)
        page.goto("/metrics")
        page.get_by_role("textbox", name="Name").fill("Said sorry")
        page.get_by_role("textbox", name="Definition").fill("Did it apologise?")
        page.keyboard.press("Control+Enter")
        page.get_by_role("button", name="Try on 10").click()
        wait_for(page, "This trial cost")
        assert page.get_by_text("Why said_sorry.").count() == 10
        assert "said_sorry" not in workspace.facts()["c1"]

        page.get_by_role("button", name="Save the metric").click()
        page.get_by_role("button", name="Score them now").click()
        wait_for(page, "Judged 12")
        page.get_by_role("link", name="Overview").click()
        wait_for(page, "Said sorry")
        page.close()
    assert {facts["said_sorry"] for facts in workspace.facts().values()} == {"success"}
