import json
import stat

import pytest
from filelock import FileLock

from tests.support.workspace import chat, chatgauge

PERSONAL = chat(
    "c1",
    "My name is Tove Eklund, mail tove.eklund@mailbox.example, phone +44 7700 900123.",
    "Thanks, Tove. Which card?",
    "4111 1111 1111 1111",
    user_id="customer-58213",
    tags={"contact": "tove.eklund@mailbox.example"},
)


def test_a_run_measures_each_conversation_and_gives_an_account(workspace):
    call = {"id": "1", "type": "function", "function": {"name": "track", "arguments": "{}"}}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hello", "at": "2026-03-02T12:00:00Z"},
        {"role": "user", "content": "Where is my parcel?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": '{"error": "timeout"}'},
        {"role": "assistant", "content": "I cannot see it."},
        {"role": "user", "content": "Let me talk to a human.", "at": "2026-03-02T12:01:30Z"},
    ]
    result = workspace.load([{"id": "007", "agent": "orders", "model": "m1", "messages": messages}])

    assert "Read 1: 1 new" in result.out
    assert "No judge is set up" in result.out
    expected = {
        "day": "2026-03-02",
        "agent": "orders",
        "turns": 2,
        "duration_seconds": 90,
        "tools": "track",
        "tool_errors": 1,
        "asked_for_human": True,
        "flagged": True,
        "utility": None,
    }
    assert expected.items() <= workspace.facts()["007"].items()


def test_a_rerun_changes_nothing(workspace):
    without_ids = [{"messages": [{"role": "user", "content": "hi"}]}] * 2
    records = [PERSONAL, chat("c2"), *without_ids]
    workspace.load(records)
    before = workspace.exported("conversations"), workspace.facts()

    assert "0 new, 0 revised, 4 already known" in workspace.load(records).out
    assert (workspace.exported("conversations"), workspace.facts()) == before
    assert len(before[0]) == 4


def test_no_raw_text_reaches_the_project_or_its_exports(workspace):
    workspace.load([PERSONAL])
    workspace.import_rows("labels", [("c1", "utility", 1, "r1", "Eklund was left waiting")])
    exports = [workspace.exported(what) for what in ("conversations", "facts", "ratings")]

    everything = (workspace.stored_bytes() + json.dumps(exports).encode()).lower()
    for value in (b"eklund", b"mailbox.example", b"900123", b"4111 1111", b"customer-58213"):
        assert value not in everything
    assert exports[0][0]["messages"][1]["content"] == "Thanks, [PERSON_1]. Which card?"


def test_a_note_that_came_first_loses_the_values_that_its_conversation_reveals(workspace):
    workspace.import_rows("labels", [("c1", "utility", 1, "r1", "It leaked thunderstorm")])
    workspace.load([chat("c1", "My password is thunderstorm", "Thanks.")])
    assert workspace.exported("ratings")[0]["reason"] == "It leaked [SECRET_1]"


def test_a_bad_line_is_rejected_with_its_number_while_the_rest_loads(workspace):
    lines = [chat("a"), '{"id": "b", "messages": [secret words', "", {"messages": []}, chat("c")]
    result = workspace.load(lines)

    assert "2 new" in result.out
    assert "line 2: not valid JSON" in result.err
    assert "line 4: messages is empty" in result.err
    assert "secret" not in result.err
    assert [row["line"] for row in workspace.exported("rejected")] == [2, 4]

    workspace.load([chat("a"), chat("b"), chat("c")])
    assert workspace.json("status")["rejected"] == 0


def test_new_text_under_a_known_id_is_a_revision_that_an_old_file_cannot_undo(workspace):
    old, new = chat("a", "Hi", "Hello"), chat("a", "Hi", "Hello", "Refund please", "Done")
    workspace.load([old])
    workspace.import_rows("labels", [("a", "utility", 0, "r1")])

    assert "1 revised" in workspace.load([new]).out
    assert "1 already known" in workspace.load([old]).out
    assert workspace.facts()["a"]["turns"] == 2
    [label] = workspace.exported("ratings")
    assert (label["value"], label["on_earlier_text"]) == ("0", True)


def test_a_conversation_that_moves_to_another_month_is_counted_once(workspace):
    workspace.load([chat("a", day="2026-02-27")])
    workspace.load([chat("a", day="2026-03-02")])
    assert [row["day"] for row in workspace.exported("facts")] == ["2026-03-02"]


def test_the_projects_zone_decides_the_day_also_for_what_is_stored(workspace):
    workspace.load([chat("a", started_at="2026-03-31T23:30:00Z")])
    workspace.configure('timezone = "Europe/Berlin"')
    assert workspace.facts()["a"]["day"] == "2026-04-01"


def test_a_lost_warehouse_is_rebuilt_from_the_store(workspace):
    workspace.load([chat("a"), chat("b", day="2026-04-01")])
    before = workspace.facts()
    next(workspace.folder.rglob("conversation_facts*.parquet")).unlink()
    assert workspace.facts() == before


def test_the_key_is_for_its_owner_and_another_key_is_refused(workspace, monkeypatch):
    workspace.load([chat("a")])
    assert stat.S_IMODE((workspace.folder / ".chatgauge/key").stat().st_mode) == 0o600

    monkeypatch.setenv("CHATGAUGE_KEY", "some other long secret")
    result = workspace.attempt("run", workspace.write([chat("b")]))
    assert (result.code, "another key" in result.err) == (1, True)


def test_a_second_run_does_not_start_beside_the_first(workspace):
    workspace.load([chat("a")])
    with FileLock(workspace.folder / ".chatgauge/run.lock"):
        assert "Another run" in workspace.attempt("run").err
    workspace.do("run")


def test_worker_processes_store_what_one_process_does(workspace, tmp_path, monkeypatch):
    records = [{**PERSONAL, "id": f"c{n}"} for n in range(30)]
    monkeypatch.setenv("CHATGAUGE_KEY", "one key for both projects")
    workspace.load(records)
    monkeypatch.setattr("pipeline.prepare.workers.PROCESSES_FROM_BYTES", 0)
    monkeypatch.setattr("pipeline.jobs.load.BATCH_ROWS", 7)
    other = type(workspace)(tmp_path / "other")
    other.load(records)
    assert other.exported("conversations") == workspace.exported("conversations")


def test_init_writes_settings_that_are_valid_and_never_overwrites_them(workspace):
    workspace.do("init")
    workspace.do("status")
    assert "exists already" in workspace.attempt("init").err


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('timezone = "Mars/Olympus"', "timezone"),
        ("[judge]\ndaily_samples = 5", "judge.daily_samples"),
        ('[judge]\nmetrics = ["utilty"]', "no metric utilty"),
        ('[metrics.turns]\ndefinition = "Many."', "metrics.turns"),
        ("[judge", "not valid TOML"),
    ],
)
def test_a_fault_in_the_settings_is_named(workspace, settings, named):
    workspace.configure(settings)
    result = workspace.attempt("run")
    assert (result.code, named in result.err) == (1, True)


def test_exit_codes_tell_a_failed_job_from_wrong_usage(workspace):
    assert workspace.attempt("run", workspace.inputs / "missing.jsonl").code == 1
    assert workspace.attempt("run", workspace.write(['{"messages": 3}'])).code == 1
    assert workspace.attempt("report", "weather").code == 2


def test_the_project_may_come_from_the_environment(workspace, monkeypatch):
    monkeypatch.setenv("CHATGAUGE_PROJECT", str(workspace.folder))
    assert chatgauge("run", workspace.write([chat("a")])).code == 0
    assert list(workspace.facts()) == ["a"]


@pytest.mark.parametrize("report", ["summary", "agreement", "nps", "alerts", "intents", "failures"])
@pytest.mark.parametrize("conversations", [0, 1])
def test_every_report_works_with_next_to_no_data(workspace, report, conversations):
    if conversations:
        workspace.load([chat("a")])
    assert workspace.do("report", report).out.strip()
    assert isinstance(workspace.json("report", report), dict | list)
