import re
import shlex
from pathlib import Path

import pytest

from pipeline.cli.app import app
from pipeline.model.settings import parse_settings
from tests.support.workspace import chatgauge

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = (ROOT / "docs/commands.md").read_text(encoding="utf-8")


def test_the_first_project_works_as_written(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^\$ chatgauge (.+)", COMMANDS, re.M)
    assert len(lines) > 5
    for line in lines:
        result = chatgauge(*shlex.split(line))
        assert (result.code, bool(result.out)) == (0, True), (line, result.err)


def test_every_command_is_documented():
    names = [c.name or c.callback.__name__.replace("_", "-") for c in app.registered_commands]
    assert [name for name in names if f"| `chatgauge {name}" not in COMMANDS] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_settings_are_valid(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for settings in re.findall(r"```toml\n(.*?)```", text, re.S):
        parse_settings(settings)


def test_the_architecture_names_every_package():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    parts = [*ROOT.glob("pipeline/[!_]*.py"), *ROOT.glob("pipeline/*/__init__.py")]
    names = [path.parent.name if path.stem == "__init__" else path.stem for path in parts]
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    paths = re.findall(r"`(\w+/[\w/]+\.py)`", page.read_text(encoding="utf-8"))
    assert [p for p in paths if not ((ROOT / p).exists() or (ROOT / "pipeline" / p).exists())] == []


def test_every_setting_in_the_template_is_valid():
    template = (ROOT / "pipeline/settings_template.toml").read_text(encoding="utf-8")
    body = template.split("\n", 1)[1]
    assert parse_settings(re.sub(r"^# ", "", body, flags=re.M)).judge.model
