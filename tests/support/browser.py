"""The dashboard as users start it, and Chromium to look at it."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

from tests.support.workspace import COMMAND

CHROMIUM = os.environ.get("CHATGAUGE_CHROMIUM") or shutil.which("chromium")
PATIENCE_SECONDS = 60


@contextmanager
def serving(*arguments, cwd=None):
    """Yield the address of `chatgauge dashboard` or `chatgauge demo` once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [*COMMAND, *map(str, arguments), "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, cwd=cwd) as server:
        try:
            deadline = time.monotonic() + 3 * PATIENCE_SECONDS  # the demo is built first
            while not _answers(url):
                assert server.poll() is None, "The dashboard did not start."
                assert time.monotonic() < deadline, "The dashboard does not answer."
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def open_page(browser, url, **options):
    page = browser.new_page(base_url=url, **{"viewport": {"width": 1400, "height": 1000}} | options)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page


def wait_for(page, text):
    """Wait until the page shows this and has finished drawing, with no error on it."""
    page.get_by_text(text).filter(visible=True).first.wait_for()
    page.locator('[data-test-script-state="notRunning"]').wait_for()
    assert page.get_by_test_id("stException").count() == 0


def _answers(url):
    with suppress(OSError), urlopen(f"{url}/_stcore/health"):
        return True
    return False
