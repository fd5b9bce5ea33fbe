"""The system's limit on a file's size stands in for a full disk."""

import resource
import stat
from contextlib import contextmanager

import pytest

from pipeline.export import formats
from pipeline.model.errors import ChatgaugeError
from pipeline.settings_file import save_judge_settings
from pipeline.warehouse.engines.files import Files
from tests.support.workspace import chat


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def refused(result):
    assert result.code == 1
    assert "Free some space" in result.err
    return result.err


@pytest.fixture
def loaded(workspace):
    workspace.load([chat("a"), chat("b")])
    return workspace


def test_a_project_that_began_on_a_full_disk_is_still_hidden_from_git(workspace):
    path = workspace.write([chat("a")])
    with room_for(0):
        result = workspace.attempt("run", path)
    refused(result)
    workspace.do("run", path)
    assert (workspace.folder / ".chatgauge/.gitignore").read_text() == "*\n"


def test_a_load_stops_and_the_next_run_finishes_it(loaded, monkeypatch):
    monkeypatch.setattr("pipeline.jobs.load.BATCH_ROWS", 10)
    path = loaded.write([chat(f"c{n}", "Hello", "Well. " * 500) for n in range(60)])
    with room_for(100_000):
        result = loaded.attempt("run", path)
    assert "store.sqlite" in refused(result)
    assert len(loaded.facts()) == 2

    loaded.do("run", path)
    assert len(loaded.facts()) == 62


def test_fragments_that_do_not_fit_in_the_temporary_folder_stop_the_run(loaded, monkeypatch):
    monkeypatch.setattr("pipeline.ingest.grouping.SPILL_AFTER_KIB", 10)
    rows = (f"c{n},user,{'Hello. ' * 2_000}" for n in range(300))
    path = loaded.write(["conversation_id,sender,text", *rows], "chats.csv")
    with room_for(3_000_000):
        result = loaded.attempt("run", path)
    assert "$TMPDIR" in refused(result)


@pytest.mark.parametrize("room", [0, 5_000])
def test_publishing_leaves_the_old_warehouse_and_no_half_of_the_new(loaded, monkeypatch, room):
    before = set((folder := loaded.folder / ".chatgauge/warehouse").iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(Files, "replace", room_for(room)(Files.replace))
        result = loaded.attempt("run", loaded.write([chat("c")]))
    assert "warehouse" in refused(result)
    assert set(folder.iterdir()) == before
    assert set(loaded.facts()) == {"a", "b"}

    loaded.do("run")
    assert set(loaded.facts()) == {"a", "b", "c"}


def test_an_export_leaves_the_earlier_file(loaded, monkeypatch):
    for suffix, write in formats._WRITERS.items():
        (path := loaded.inputs / f"facts{suffix}").write_text("earlier")
        before = set(loaded.inputs.iterdir())
        with monkeypatch.context() as patch:
            patch.setitem(formats._WRITERS, suffix, room_for(300)(write))
            assert path.name in refused(loaded.attempt("export", "facts", path))
        assert (path.read_text(), set(loaded.inputs.iterdir())) == ("earlier", before)


def test_settings_are_saved_whole_or_not_at_all(workspace):
    path = workspace.folder / "chatgauge.toml"
    with room_for(100):
        result = workspace.attempt("init")
    assert "chatgauge.toml" in refused(result)
    workspace.do("init")
    before = path.read_bytes()

    with room_for(100), pytest.raises(ChatgaugeError, match="Free some space"):
        save_judge_settings(workspace.folder, daily_sample=7)

    assert (path.read_bytes(), list(workspace.folder.iterdir())) == (before, [path])


def test_saved_settings_keep_their_permissions_and_their_link(workspace):
    (real := workspace.inputs / "shared.toml").touch(mode=0o640)
    (workspace.folder / "chatgauge.toml").symlink_to(real)
    save_judge_settings(workspace.folder, daily_sample=7)
    assert "daily_sample = 7" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
