import pytest

from tests.support.browser import CHROMIUM, chromium, open_page, serving, wait_for
from tests.support.workspace import chat


@pytest.mark.skipif(CHROMIUM is None, reason="Install chromium.")
def test_a_cell_of_the_matrix_lists_its_conversations_and_opens_them(workspace):
    workspace.load([chat(id_) for id_ in ("alike", "apart")])
    workspace.import_rows("verdicts", [("alike", "utility", 3, "j"), ("apart", "utility", 3, "j")])
    workspace.import_rows("labels", [("alike", "utility", 3, "r"), ("apart", "utility", 0, "r")])

    with serving("dashboard", "--project", workspace.folder) as url, chromium() as browser:
        page = open_page(browser, url)
        page.goto("/judge")
        wait_for(page, "the parcel called apart")
        page.locator(".scatterlayer .point").last.click(force=True)
        wait_for(page, "the parcel called alike")
        assert "cell=" in page.url
        assert page.locator(".opening").count() == 1

        page.get_by_role("link", name="Read").click()
        wait_for(page, "What people said")
        assert "id=alike" in page.url
