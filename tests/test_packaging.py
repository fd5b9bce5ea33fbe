"""The wheel, installed outside the checkout. Its libraries are those of the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_page, serving, wait_for
from tests.support.workspace import COMMAND

ROOT = Path(__file__).parents[1]
UV = os.environ.get("UV") or shutil.which("uv")

pytestmark = [pytest.mark.thorough, pytest.mark.skipif(not UV, reason="It needs uv.")]


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_an_installed_wheel_reads_a_file_and_shows_the_demo_in_its_theme(
    browser, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    output_of(UV, "build", "--wheel", "--out-dir", "dist", ROOT)
    (wheel,), site = tmp_path.glob("dist/*.whl"), tmp_path / "site"
    output_of(UV, "pip", "install", "--no-deps", "-p", sys.executable, "--target", site, wheel)
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert str(site) in output_of(sys.executable, "-c", "import pipeline; print(pipeline)")

    assert "37 new" in output_of(*COMMAND, "run", ROOT / "data/conversations.jsonl")
    with serving("demo") as url:
        page = open_page(browser, url)
        page.goto("/")
        wait_for(page, "Which criteria fail")
        expect(page.locator("html")).to_have_css("font-size", "15px")
