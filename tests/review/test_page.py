import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, PATIENCE_SECONDS, chromium, open_page, serving, wait_for
from tests.support.workspace import chat

SETTINGS = '[metrics.tone]\ndefinition = "How did it sound?"\nchoices = ["warm", "cold"]'
MARKUP = "<img src=x onerror=\"document.title='broken'\">"


@pytest.mark.skipif(CHROMIUM is None, reason="It needs Chromium.")
def test_a_reviewer_labels_by_keyboard_and_sees_the_judge_only_afterwards(team):
    workspace, ids = team.workspace, ["c0", "c1", "c2", "c3"]
    workspace.configure(SETTINGS)
    workspace.load([chat(id_, MARKUP, "Noted.") for id_ in ids])
    workspace.import_rows("verdicts", [(id_, "utility", 3, "j", "Flawless work") for id_ in ids])
    with chromium() as browser, serving("dashboard", "--project", workspace.folder) as url:
        page, received = open_page(browser, url), []
        page.on("websocket", lambda socket: socket.on("framereceived", received.append))
        page.goto("/review?label=Utility&label=Predicted NPS&label=Tone")
        page.get_by_label("Your name").fill("ann")
        page.keyboard.press("Enter")
        wait_for(page, "they were misled or frustrated")
        wait_for(page, MARKUP)
        panel = page.locator(".labelling")
        first = panel.get_attribute("data-conversation")

        # While a run holds the store, the next conversation still comes at once.
        with closing(sqlite3.connect(team.project.data_folder / "store.sqlite")) as run:
            run.execute("BEGIN IMMEDIATE")
            page.keyboard.type("nsays 2, skips us\n-1102")
            second = panel.get_attribute("data-conversation")
            assert second != first
        wait_for(page, "Tone, Cold")
        assert not any(b"Flawless" in frame for frame in received)
        page.keyboard.press("j")
        wait_for(page, "Flawless work")
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()

        page.keyboard.type("3u")
        expect(panel).not_to_contain_class("waiting", timeout=PATIENCE_SECONDS * 1000)
        page.keyboard.type("x1\ns")
        page.get_by_role("link", name="Conversations").click()
        wait_for(page, "4 conversations")

        page.goto(f"/conversations?id={first}")
        page.get_by_role("button", name="Correct a verdict").click()
        page.get_by_role("radio", name="0", exact=True).click()
        page.get_by_role("button", name="Save the correction").click()
        wait_for(page, "ann · correction")

    assert team.labels("conversation_id", "metric", "selection", "value", "reason") == sorted(
        [
            (first, "utility", "random", "-1", "says 2, skips us"),
            (first, "utility", "corrected", "0", None),
            (first, "predicted_nps", "random", "10", None),
            (first, "tone", "random", "cold", None),
            (second, "utility", "random", None, None),
            (second, "predicted_nps", "random", "1", None),
        ]
    )
