import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from sqlalchemy import func, make_url, select

from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.run import run
from pipeline.store.alerts import save_note, timeline_note
from tests.support.engines import needs_postgres, postgres_url, sql
from tests.support.workspace import Workspace, chat

pytestmark = needs_postgres

# The test server trusts anyone, and so takes any password.
PASSWORD = "walrus-secret"
PATTERN = "[privacy.patterns]\nTHING = 'thunde[r]'"


@pytest.fixture
def url(monkeypatch):
    url = make_url(postgres_url())
    url = url.set(password=url.password or PASSWORD)
    url = url.update_query_dict({"application_name": url.query["options"][-32:]})
    monkeypatch.setenv("TEAM_DATABASE", text := url.render_as_string(hide_password=False))
    return text


@pytest.fixture
def shared(workspace, url):
    workspace.configure('[store]\nurl_env = "TEAM_DATABASE"')
    return workspace


def second_machine(workspace, folder):
    shutil.copytree(workspace.folder, (other := Workspace(folder)).folder, dirs_exist_ok=True)
    return other


def cut_connections(url, only=""):
    name = make_url(url).query["application_name"]
    ours = f"application_name = '{name}' AND pid <> pg_backend_pid() {only}"
    assert sql(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {ours}")


def test_a_move_needs_one_command_and_leaves_no_password_or_stray_writer(workspace, url):
    workspace.load([chat("a")])
    still_open = Project(workspace.folder).store
    refused = workspace.attempt("move-store", url)
    assert "--url-env" in refused.err

    moved = workspace.do("move-store", "--url-env", "TEAM_DATABASE")
    workspace.load([chat("a"), chat("b")])

    assert sql(url, "SELECT id, revision FROM conversation ORDER BY id") == [("a", 1), ("b", 1)]
    with pytest.raises(ChatgaugeError, match="has moved"), still_open.write():
        pass
    assert PASSWORD not in refused.err + moved.out + moved.err
    assert PASSWORD.encode() not in workspace.stored_bytes()


def test_an_empty_server_does_not_hide_a_project_and_a_full_one_is_kept(workspace, url, tmp_path):
    workspace.load([chat("a")])
    workspace.configure('[store]\nurl_env = "TEAM_DATABASE"')
    other = second_machine(workspace, tmp_path / "other")
    assert "move-store" in workspace.attempt("run").err
    workspace.do("move-store")
    assert "holds a project already" in other.attempt("move-store").err


def test_two_machines_take_turns_and_see_each_others_work(shared, judge_server, tmp_path):
    shared.use_judge(judge_server, '[store]\nurl_env = "TEAM_DATABASE"')
    shared.load([chat("a")])
    other, answer, meanwhile = second_machine(shared, tmp_path / "other"), judge_server.respond, []

    def respond(request):
        with pytest.raises(ChatgaugeError, match="Another run") as refusal:
            run(Project(other.folder))
        meanwhile.append(refusal)
        return answer(request)

    judge_server.respond = respond
    shared.load([chat("b", day="2026-04-01")])

    assert len(meanwhile) == 1
    assert other.facts() == shared.facts()
    other.do("run")
    assert len(judge_server.requests) == 2


def test_what_a_writer_reads_stays_true_until_it_commits(shared):
    def note(_):
        with Project(shared.folder).store.write() as connection:
            count = connection.scalar(select(func.count()).select_from(timeline_note))
            save_note(connection, date(2026, 3, 2), str(count))
        return count

    with ThreadPoolExecutor(10) as threads:
        assert sorted(threads.map(note, range(30))) == list(range(30))


@pytest.mark.parametrize(
    "only",
    ["", "AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')"],
    ids=["all", "lock"],
)
def test_a_run_that_loses_its_connection_stops_and_the_next_finishes(
    shared, url, judge_server, only
):
    shared.use_judge(judge_server, 'concurrency = 1\n[store]\nurl_env = "TEAM_DATABASE"')
    answer = judge_server.respond

    def respond(request):
        if len(judge_server.requests) == 2:
            cut_connections(url, only)
        return answer(request)

    judge_server.respond = respond
    result = shared.attempt("run", shared.write([chat(id_) for id_ in "abcd"]))
    assert (result.code, "Cannot use postgresql://" in result.err) == (1, True)
    assert len(judge_server.requests) == 2
    assert PASSWORD not in result.out + result.err

    shared.do("run")
    assert [row["utility"] for row in shared.facts().values()] == [3] * 4
    assert len(judge_server.requests) == 5  # only the call in flight is made again


def test_a_newer_store_is_refused_untouched_even_by_a_process_that_has_it_open(shared, url):
    store = Project(shared.folder).store
    sql(url, "UPDATE alembic_version SET version_num = '9999'")
    assert "newer chatgauge" in shared.attempt("run", shared.write([chat("a")])).err
    with pytest.raises(ChatgaugeError, match="newer chatgauge"), store.write():
        pass
    assert sql(url, "SELECT count(*) FROM run") == [(0,)]


def test_remask_erases_old_text_from_the_servers_files(workspace, url):
    workspace.load([chat("a", "My thunder is late.", "Sorry.")])
    workspace.do("move-store", "--url-env", "TEAM_DATABASE")
    workspace.add_settings('[warehouse]\nurl_env = "TEAM_DATABASE"')
    workspace.do("status")
    files = """
        SELECT relname FROM pg_class WHERE relnamespace = to_regnamespace(current_schema())
        AND relkind = 'r'
        AND position('thunder' IN pg_read_binary_file(pg_relation_filepath(oid))) > 0
    """
    sql(url, "CHECKPOINT")
    assert {("transcript",), ("conversation_facts",)} <= set(sql(url, files))

    workspace.add_settings(PATTERN)
    assert "1 conversation changed" in workspace.do("remask").out

    sql(url, "CHECKPOINT")
    assert sql(url, files) == []
    assert b"thunder" not in workspace.stored_bytes()
