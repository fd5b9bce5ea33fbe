import pytest

from tests.support.browser import open_page, serving, wait_for

NOTE = "New ![x](x.png) <b>prompt</b>"


@pytest.mark.thorough
def test_an_alert_is_followed_from_the_overview_noted_and_acknowledged(troubled, browser):
    with serving("dashboard", "--project", troubled.folder) as url:
        page = open_page(browser, url)
        page.goto("/")
        wait_for(page, "Agent billing: Resolved (outcome) fell")
        page.get_by_role("link", name="Details and examples").click()
        wait_for(page, "1 alert is open.")

        page.get_by_label("What changed").fill(NOTE)
        page.get_by_role("button", name="Add note").click()
        wait_for(page, NOTE)
        page.get_by_role("button", name="Acknowledge").click()
        wait_for(page, "No alert is open.")
        page.get_by_role("link", name="Read").first.click()
        wait_for(page, "It arrives on Friday.")
    assert troubled.json("report", "alerts")[0]["status"] == "acknowledged"
