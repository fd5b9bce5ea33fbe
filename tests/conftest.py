import pytest

from tests.support.judge_server import JudgeServer
from tests.support.workspace import Workspace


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
