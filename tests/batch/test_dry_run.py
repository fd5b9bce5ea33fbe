import re
import sqlite3
from contextlib import closing

import pytest

from pipeline.jobs.judging.forecast import forecast
from pipeline.project import Project
from pipeline.store.runs import spend_in_all
from tests.support.workspace import chat


def contents(workspace):
    data = workspace.folder / ".chatgauge"
    with closing(sqlite3.connect(data / "store.sqlite")) as connection:
        files = [data / "key", *data.glob("warehouse/*")]
        return list(connection.iterdump()), {path: path.read_bytes() for path in files}


def test_a_dry_run_foretells_the_run_and_changes_nothing(pending, server):
    pending.judge("daily_sample = 4")
    file = pending.write([chat("new1"), chat("new4"), chat("new5"), "not json"])
    before = contents(pending)
    out = pending.do("run", file, "--dry-run").out

    assert contents(pending) == before
    assert server.requests == []
    assert "7 calls" in out
    assert "Tokens are estimates" in out
    pending.do("run", file)
    spend = spend_in_all(Project(pending.folder).store)
    foretold = int(re.search(r"([\d,]+) input tokens", out)[1].replace(",", ""))
    assert (spend.calls, spend.input_tokens) == (7, pytest.approx(foretold, rel=0.02))


def test_a_dry_run_needs_no_key_and_leaves_a_new_project_empty(workspace, server):
    workspace.use_judge(server, 'api_key_env = "NO_SUCH_KEY"')
    out = workspace.do("run", workspace.write([chat("a")]), "--dry-run").out

    assert "1 call," in out
    assert "Cost: unknown" in out
    assert [path.name for path in workspace.folder.iterdir()] == ["chatgauge.toml"]


def test_a_forecast_learns_from_recorded_calls_and_knows_what_is_left_today(pending, monkeypatch):
    pending.judge("daily_call_limit = 2")
    pending.do("run")
    pending.judge("daily_call_limit = 3")
    monkeypatch.setattr("pipeline.jobs.judging.forecast.MEASURED_CONVERSATIONS", 2)
    found = forecast(Project(pending.folder))

    assert (found.calls, found.output_tokens) == (4, 4 * 200)
    assert (found.fit_today, found.limit) == (1, "daily_call_limit")
