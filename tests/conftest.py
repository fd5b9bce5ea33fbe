import inspect
import re
from functools import cache

import pytest
import typer.main
from threadpoolctl import threadpool_limits

from tests.support.browser import CHROMIUM, chromium
from tests.support.engines import SWITCH, switch_engines, switch_in_child_processes
from tests.support.judge_server import JudgeServer
from tests.support.workspace import Workspace

THOROUGH = {"engines", "faults"}


@pytest.hookimpl(tryfirst=True)  # before `-m` picks
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in THOROUGH:
            item.add_marker(pytest.mark.thorough)
    for item in items if SWITCH else ():
        if re.search(r"sqlite3|\.sqlite|\*\.parquet|run\.lock", inspect.getsource(item.function)):
            item.add_marker(pytest.mark.skip("It opens the default engines' files."))


@pytest.fixture(autouse=True, scope="session")
def _engines_of_the_switch(tmp_path_factory):
    if SWITCH:
        switch_engines()
        switch_in_child_processes(tmp_path_factory.mktemp("switch"))


@pytest.fixture(autouse=True, scope="session")
def _without_waste():
    """Each core has a test process, so BLAS threads only spin. One parser serves all commands."""
    with threadpool_limits(1), pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield


@pytest.fixture(autouse=True)
def _no_settings_from_this_machine(monkeypatch):
    for name in ("CHATGAUGE_PROJECT", "CHATGAUGE_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "project")


@pytest.fixture
def judge_server(monkeypatch):
    monkeypatch.setattr("pipeline.judge.scorer.FIRST_WAIT_SECONDS", 0.001)
    with JudgeServer() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Install chromium, or name a browser in $CHATGAUGE_CHROMIUM.")
    with chromium() as browser:
        yield browser
