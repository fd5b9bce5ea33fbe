import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.warehouse.tables import metadata
from tests.support.clickhouse_server import PASSWORD, ClickHouseServer
from tests.support.engines import clickhouse_url, needs_postgres, postgres_url, sql
from tests.support.workspace import Workspace, chat

SERVERS = [clickhouse_url, pytest.param(postgres_url, marks=needs_postgres)]


def days(workspace):
    return {id_: row["day"] for id_, row in workspace.facts().items()}


@pytest.mark.parametrize("new_url", SERVERS)
def test_a_server_follows_changed_days_and_metrics_and_belongs_to_one_project(
    workspace, tmp_path, new_url
):
    workspace.configure(settings := f'[warehouse]\nurl = "{new_url()}"')
    workspace.load([chat("a"), chat("b", day="2026-03-09"), chat("c", day="2026-04-01")])
    workspace.load([chat("c", "It moved.", "Yes.", day="2026-03-09")])
    assert days(workspace) == {"a": "2026-03-02", "b": "2026-03-09", "c": "2026-03-09"}
    assert workspace.json("status")["conversations"] == 3

    workspace.add_settings('[metrics.tone]\ndefinition = "Kind."')
    assert "tone" in workspace.facts()["a"]

    (other := Workspace(tmp_path / "other")).configure(settings)
    assert "not this project's" in other.attempt("status").err
    workspace.configure("")
    assert list(days(workspace)) == ["a", "b", "c"]


@needs_postgres
def test_a_rebuild_keeps_peoples_views_and_a_dry_run_leaves_the_tables_alone(workspace):
    workspace.configure(f'[warehouse]\nurl = "{(url := postgres_url())}"')
    workspace.load([chat("a")])
    sql(url, "CREATE VIEW mine AS SELECT id FROM conversation_facts")
    workspace.add_settings('[metrics.tone]\ndefinition = "Kind."')
    workspace.do("status")
    workspace.do("run", "--dry-run", workspace.write([chat("b")]))
    assert sql(url, "SELECT * FROM mine") == [("a",)]


def test_clickhouse_over_http_heals_after_a_lost_connection(workspace, monkeypatch, caplog):
    workspace.configure('[warehouse]\nurl_env = "FACTS"')
    with ClickHouseServer() as server:
        monkeypatch.setenv("FACTS", server.url.replace(PASSWORD, "wrong-walrus"))
        refused = workspace.attempt("status")
        monkeypatch.setenv("FACTS", server.url)
        workspace.load([chat("a")])
        server.fails_on = "ALTER TABLE rating_facts"
        cut = workspace.attempt("run", workspace.write([chat("b")]))
        server.fails_on = None
        workspace.do("run")
        workspace.do("remask")
        assert list(workspace.facts()) == ["a", "b"]

    assert "Authentication failed" in refused.err
    assert "Cannot use clickhouse://127.0.0.1" in cut.err
    assert "walrus" not in refused.err + cut.err + caplog.text
    assert b"walrus" not in workspace.stored_bytes()


@pytest.mark.parametrize(
    ("section", "url", "words"),
    [
        ("store", "postgresql://me:walrus@{place}/chats", "Cannot use postgresql://127.0.0.1"),
        ("store", "postgresql://me:wal@walrus@{place}/chats", "%40"),
        ("store", "postgresql://{place}/chats?pasword=walrus", "pasword"),
        ("store", "mysql://me:walrus@{place}/chats", "must begin with postgresql://"),
        ("warehouse", "postgresql://{place}/chats?password=walrus", "Cannot use postgresql://"),
        ("warehouse", "clickhouse://me:walrus@{place}/chats", "Cannot use clickhouse://"),
        ("warehouse", "mysql://me:walrus@{place}/chats", "clickhouse://"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(workspace, caplog, section, url, words):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        workspace.configure(f'[{section}]\nurl = "{url.format(place=place)}"')
        result = workspace.attempt("status")
    assert (result.code, words in result.err) == (1, True), result.err
    assert "walrus" not in result.err + caplog.text


@pytest.mark.parametrize("damage", ["overwritten", "rotted, then read", "rotted, then added to"])
def test_a_damaged_warehouse_file_is_named_and_rebuilt(workspace, caplog, damage):
    workspace.load([chat("a")])
    manifest = (workspace.folder / ".chatgauge/warehouse/manifest.json").read_text()
    path = next(p for p in workspace.folder.rglob("conversation_facts-*") if p.name in manifest)
    before = path.stat()
    path.write_bytes(b"?" * before.st_size)
    if damage != "overwritten":
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    if damage == "rotted, then added to":
        workspace.load([chat("b", day="2026-03-20")])
    else:
        assert f"{path} is damaged" in workspace.attempt("status").err + caplog.text
    assert "a" in workspace.facts()


def test_the_docs_list_every_column():
    page = (Path(__file__).parents[2] / "docs/warehouse.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## `?(.+?)`?\n(.*?)(?=^## |\Z)", page, re.S | re.M))

    def listed(heading):
        cells = re.findall(r"^\| (`.+?) \|", sections[heading], re.M)
        return set(re.findall(r"`(\w+)`", " ".join(cells)))

    for name, table in metadata.tables.items():
        shared = listed("Dimensions") if "agent" in table.c else set()
        assert listed(name) | shared == set(table.c.keys())


def test_the_plain_install_needs_none_of_the_extras(workspace):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()));"
        "from pipeline.cli.app import main; main()"
    )
    extras = "psycopg clickhouse_connect chdb dask distributed"
    workspace.configure('[warehouse]\nurl = "chdb://memory"')
    command = [sys.executable, "-c", code, extras, "status", "--project", workspace.folder]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, "chatgauge[clickhouse]" in result.stderr) == (1, True)
