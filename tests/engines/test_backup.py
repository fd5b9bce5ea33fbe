import sqlite3
import stat
from contextlib import closing
from zipfile import ZipFile

import pytest

from pipeline.project import Project
from pipeline.store.tables import conversation
from tests.support.engines import needs_postgres, postgres_url
from tests.support.workspace import Workspace, chat

STORES = ["sqlite", pytest.param("postgres", marks=needs_postgres)]


@pytest.fixture
def other(tmp_path):
    return Workspace(tmp_path / "other")


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


def use(store, workspace):
    if store == "postgres":
        workspace.add_settings(f'[store]\nurl = "{postgres_url()}"')


@pytest.mark.parametrize("store", STORES)
def test_a_backup_during_a_run_restores_what_was_committed(store, workspace, other, backup):
    workspace.configure('timezone = "Asia/Tokyo"\n[judge]\npolicy_file = "rules.txt"')
    (workspace.folder / "rules.txt").write_text("No refunds.")
    use(store, workspace)
    workspace.load([chat("a"), chat("b")])
    project = Project(workspace.folder)
    with project.only_run(), project.store.write() as connection:
        connection.execute(conversation.update().values(agent="half-written"))
        workspace.do("backup", backup)
        connection.rollback()

    use(store, other)
    other.do("restore", backup)

    assert other.stored_rows() == workspace.stored_rows()
    assert other.facts() == workspace.facts()
    assert Project(other.folder).base_rubric == project.base_rubric
    assert Project(other.folder).settings.timezone == "Asia/Tokyo"
    for private in (backup, other.folder / ".chatgauge/key"):
        assert stat.S_IMODE(private.stat().st_mode) == 0o600
    other.load([chat("a"), chat("c")])
    account = other.json("status")["runs"][0]["account"]
    assert (account["new"], account["duplicates"]) == (1, 1)


@pytest.mark.parametrize("store", STORES)
def test_nothing_is_overwritten_without_replace(store, workspace, other, backup):
    workspace.load([chat("a")])
    workspace.do("backup", backup)
    use(store, other)
    other.load([chat("b")])
    its_key = (other.folder / ".chatgauge/key").read_bytes()

    assert "exists already" in other.attempt("backup", backup).err
    assert "--replace" in other.attempt("restore", backup).err
    assert list(other.facts()) == ["b"]

    other.do("restore", backup, "--replace")
    assert list(other.facts()) == ["a"]
    assert [path.read_bytes() for path in other.folder.rglob("key-replaced-*")] == [its_key]


def test_a_damaged_store_is_restored_and_a_damaged_backup_changes_nothing(workspace, backup):
    workspace.load([chat("a")])
    workspace.do("backup", backup)
    whole = backup.read_bytes()
    middle = len(whole) // 2
    backup.write_bytes(whole[:middle] + b"rot" + whole[middle + 3 :])
    assert "is damaged" in workspace.attempt("restore", backup, "--replace").err
    assert list(workspace.facts()) == ["a"]

    backup.write_bytes(whole)
    for path in workspace.folder.rglob("store.sqlite*"):
        path.unlink()
    (workspace.folder / ".chatgauge/store.sqlite").write_bytes(b"not a database" * 100)
    assert "--replace" in workspace.attempt("restore", backup).err
    workspace.do("restore", backup, "--replace")
    assert [row["id"] for row in workspace.exported("conversations")] == ["a"]


def test_a_backup_holds_no_password_and_on_request_no_key(workspace, other, backup):
    workspace.configure(
        '# url = "postgresql://me:walrus@127.0.0.1/old"\n'
        '[source]\nurl = "postgresql://me:walrus@127.0.0.1/chats"\nquery = "SELECT 1"\n'
        '[alerts]\nurls = ["json://127.0.0.1/walrus"]\n'
    )
    workspace.load([chat("a")])
    workspace.do("backup", backup, "--without-key")

    with ZipFile(backup) as zipped:
        contents = b"".join(map(zipped.read, zipped.namelist()))
    assert b"walrus" not in contents
    assert (workspace.folder / ".chatgauge/key").read_bytes() not in contents
    assert "does not hold the project's key" in other.do("restore", backup).err
    assert list(other.facts()) == ["a"]
    assert "another key" in other.attempt("run", other.write([chat("b")])).err


def test_a_backup_from_a_newer_release_is_refused(workspace, backup, tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer")) as connection:
        connection.execute("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    with ZipFile(backup, "w") as zipped:
        zipped.write(tmp_path / "newer", "store.sqlite")
        zipped.writestr("chatgauge.toml", "")
    assert "newer chatgauge" in workspace.attempt("restore", backup).err
    assert not list(workspace.folder.rglob("store.sqlite"))
