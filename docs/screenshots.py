"""Takes the guide's screenshots of the demo: uv run python -m docs.screenshots"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.browser import chromium, open_page, serving, wait_for

IMAGES = Path(__file__).with_name("images")


def take(page, name, words):
    wait_for(page, words)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)  # the charts are drawn after the script ends
    page.screenshot(path=IMAGES / f"{name}.png")


with TemporaryDirectory() as folder, serving("demo", cwd=folder) as url, chromium() as browser:
    page = open_page(browser, url, viewport={"width": 1440, "height": 940})
    page.goto("/")
    take(page, "overview", "(recovered)")
    page.get_by_role("link", name="Details and examples").click()
    wait_for(page, "What moved")
    page.get_by_role("link", name="Read").first.click()
    take(page, "conversation", "The judge's reasoning")
    page.goto("/compare")
    take(page, "compare", "Every measure")
    page.goto("/review")
    page.get_by_label("Your name").first.fill("Demo")
    page.keyboard.press("Enter")
    page.locator("[data-option]").first.wait_for()
    take(page, "review", "Review")
    page.goto("/import")
    wait_for(page, "Drop an export")
    page.locator("input[type=file]").set_input_files(IMAGES.parents[1] / "data/conversations.jsonl")
    take(page, "import", "As stored, masked")
