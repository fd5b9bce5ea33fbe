import os
import time

from pipeline.warehouse.engines.files import KEEP_RETIRED_SECONDS
from tests.faults.killing import Moment, finish, kill, new_project, next_day
from tests.support.workspace import Workspace, chat


def test_a_run_that_is_killed_twice_ends_as_an_undisturbed_one(tmp_path, judge_server):
    stage = next_day(new_project(tmp_path / "first", judge_server), tmp_path / "next")
    expected = finish(stage.copy(tmp_path / "undisturbed"))
    assert '"status": "open"' in expected.state["report alerts"]
    assert '"rater": "local"' in expected.state["export ratings"]
    assert "Why." in expected.state["exemplars list"]

    for write in (12, 90):
        assert kill(stage, Moment(write=write))
    ending = finish(stage)

    assert [name for name, text in expected.state.items() if ending.state[name] != text] == []
    assert ending.leftovers == []


def test_a_revision_is_masked_alike_whether_or_not_the_run_stopped_before_it(
    workspace, tmp_path, monkeypatch
):
    monkeypatch.setattr("pipeline.jobs.load.BATCH_ROWS", 1)
    old, new = (chat("a", f"Write to {name}@example.com") for name in ("ann", "bob"))
    (stopped := Workspace(tmp_path / "stopped")).load([old])
    for one in (workspace, stopped):
        one.load([old, new])
    assert workspace.exported("conversations") == stopped.exported("conversations")


def test_the_files_of_a_killed_publisher_go_but_not_those_that_a_reader_may_hold(workspace):
    workspace.load([chat("a")])
    folder, long_ago = workspace.folder / ".chatgauge/warehouse", time.time() - KEEP_RETIRED_SECONDS
    in_use = list(folder.glob("*.parquet"))
    left = [folder / "part-1.parquet", folder / "tag_facts-2026-03-1.parquet"]
    for path in left:
        path.touch()
    for path in (*in_use, left[1]):
        os.utime(path, (long_ago, long_ago))

    workspace.load([chat("b")])

    assert not any(path.exists() for path in left)
    assert all(path.exists() for path in in_use)
