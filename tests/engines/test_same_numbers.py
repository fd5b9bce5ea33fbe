import shutil

import pytest

from tests.engines import rich
from tests.engines.answers import command_answers, query_answers
from tests.support.engines import clickhouse_url, needs_postgres, postgres_url
from tests.support.judge_server import JudgeServer
from tests.support.workspace import Workspace

KEY = "one key for every engine"


@pytest.fixture(scope="module")
def judge():
    with JudgeServer() as server:
        yield server


@pytest.fixture(scope="module")
def local(tmp_path_factory, judge):
    workspace = Workspace(tmp_path_factory.mktemp("local") / "project")
    _give_key(workspace)
    rich.build(workspace, judge)
    return workspace


@pytest.fixture(scope="module")
def commands(local):
    return command_answers(local)


@pytest.fixture(scope="module")
def queries(local):
    return query_answers(local)


def _give_key(workspace):
    (workspace.folder / ".chatgauge").mkdir()
    (workspace.folder / ".chatgauge/key").write_text(KEY)


def assert_same(found, expected):
    """Naming all that differ, and showing the first."""
    differing = [name for name in expected if found[name] != expected[name]]
    for name in differing:
        assert found[name] == expected[name], differing


def test_the_project_is_rich_enough_for_every_query_to_find_something(queries):
    def is_empty(answer):
        return not (answer.get("rows", answer) if isinstance(answer, dict) else answer)

    names = {name.split()[0] for name in queries}
    answered = {name.split()[0] for name, answer in queries.items() if not is_empty(answer)}
    # The local judge needs hundreds of ratings before it scores.
    assert {name for name in names - answered if "local" not in name} == set()


@needs_postgres
def test_postgres_as_store_and_warehouse_gives_the_same_answers(
    workspace, judge, commands, queries
):
    url = postgres_url()
    _give_key(workspace)
    rich.build(workspace, judge, f'[store]\nurl = "{url}"\n[warehouse]\nurl = "{url}"')

    assert_same(query_answers(workspace), queries)
    assert_same(command_answers(workspace), commands)
    assert not [*workspace.folder.rglob("*.sqlite"), *workspace.folder.rglob("*.parquet")]


def test_clickhouse_as_warehouse_gives_the_same_answers(workspace, local, commands, queries):
    shutil.copytree(local.folder, workspace.folder, dirs_exist_ok=True)
    workspace.add_settings(f'[warehouse]\nurl = "{clickhouse_url()}"')
    workspace.inputs = local.inputs

    assert_same(query_answers(workspace), queries)
    assert_same(command_answers(workspace), commands)
    assert not list(workspace.folder.rglob("*.parquet"))


@needs_postgres
def test_every_row_survives_a_move_to_postgres_a_backup_and_a_restore(workspace, local, tmp_path):
    shutil.copytree(local.folder, workspace.folder, dirs_exist_ok=True)
    workspace.do("move-store", postgres_url())
    workspace.do("backup", backup := tmp_path / "backup.zip")
    (restored := Workspace(tmp_path / "restored")).do("restore", backup)

    assert restored.stored_rows() == workspace.stored_rows() == local.stored_rows()
    assert restored.exported("facts") == local.exported("facts")
