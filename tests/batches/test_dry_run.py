import re
import sqlite3
from contextlib import closing
from tempfile import TemporaryDirectory

import pytest

from pipeline.jobs.judging.forecast import forecast
from pipeline.jobs.review.labels import Answer, save_correction
from pipeline.jobs.review.publishing import wait_for_labels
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


def test_a_label_is_saved_in_the_middle_of_a_dry_run(pending, monkeypatch):
    project = Project(pending.folder)

    def label_then_forecast(stand_in):
        save_correction(project, "old1", 1, Answer("ann", project.metrics["utility"], "2"))
        wait_for_labels()
        return forecast(stand_in)

    monkeypatch.setattr("pipeline.run.forecast", label_then_forecast)
    assert "7 calls" in pending.do("run", pending.write([chat("new4")]), "--dry-run").out
    assert pending.cells()["old1"].rater == "ann"
    assert "new4" not in pending.facts()


def test_a_dry_run_with_nothing_to_write_makes_no_copy_of_the_store(pending, monkeypatch):
    pending.do("run", "--no-judge")
    monkeypatch.delattr("pipeline.store.rehearsal.snapshot")
    assert "6 calls" in pending.do("run", "--dry-run").out


def test_forget_reaches_the_copy_that_a_killed_dry_run_left(pending, monkeypatch):
    file = pending.write([chat("new4")])
    with monkeypatch.context() as killed:
        killed.setattr(TemporaryDirectory, "_rmtree", lambda *_, **__: None)
        pending.do("run", file, "--dry-run")
    assert list(pending.folder.glob(".chatgauge/*/store.sqlite"))

    pending.do("forget", "--conversation", "old1")
    assert b"called old1" not in pending.stored_bytes()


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
