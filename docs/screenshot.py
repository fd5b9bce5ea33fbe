"""Takes the README's screenshot of the demo: uv run python -m docs.screenshot"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.browser import chromium, open_page, serving, wait_for

with TemporaryDirectory() as folder, serving("demo", cwd=folder) as url, chromium() as browser:
    page = open_page(browser, url, viewport={"width": 1500, "height": 880})
    page.goto("/")
    wait_for(page, "(recovered)")
    page.wait_for_timeout(1500)  # the charts are drawn after the script ends
    page.screenshot(path=Path(__file__).with_name("overview.png"))
