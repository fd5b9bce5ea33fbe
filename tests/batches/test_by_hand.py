from datetime import timedelta

import pytest

from pipeline.project import Project
from tests.batches.server import asked, results, subject
from tests.support.judge_server import Request, error
from tests.support.workspace import chat


def write(workspace, name="requests.jsonl"):
    workspace.do("batch", "write", path := workspace.inputs / name)
    return path.read_bytes()


def read(workspace, requests, respond=Request.scored):
    paths = [workspace.inputs / name for name in ("output.jsonl", "errors.jsonl")]
    for path, content in zip(paths, results(requests, respond), strict=True):
        path.write_bytes(content)
    return workspace.attempt("batch", "read", *paths)


def test_every_failure_ends_as_failed_with_its_reason_or_as_pending(pending, server):
    pending.judge('api_key_env = "NO_SUCH_KEY"')
    responses = {
        "new1": lambda r: r.reply('{"utility": {', finish_reason="length"),
        "new2": lambda r: r.reply(None, refusal="I cannot."),
        "new3": lambda _: error(400, "Unknown parameter"),
        "old1": lambda _: "server_error",
        "old2": lambda _: "batch_expired",
        "old3": lambda _: None,
    }
    requests = write(pending)
    first, again = (read(pending, requests, lambda r: responses[subject(r)](r)) for _ in range(2))

    assert "Judged 0, failed 4, pending 6" in first.out
    assert "Judged 0, failed 0, pending 6; spent $0.00" in again.out
    cells = pending.cells()
    assert {(cell.status, cell.failed_runs) for cell in cells.values()} == {("failed", 1)}
    words = {"new1": "cut off", "new2": "refused", "new3": "HTTP 400", "old1": "server_error"}
    assert {id_: words[id_] in cell.reason for id_, cell in cells.items()} == dict.fromkeys(
        words, True
    )
    assert len(asked(write(pending))) == 6
    assert server.keys == server.requests == []


def test_results_keep_the_judge_and_text_that_were_asked_and_are_read_once(pending):
    requests, version = write(pending), Project(pending.folder).judge_version
    pending.judge('[metrics.utility]\ndefinition = "Other."\nscale = [7, 9]', model="another")
    pending.do("run", pending.write([chat("new1", "Changed?", "Yes.")]), "--no-judge")
    read(pending, requests)
    cells = pending.cells()

    assert {(c.rater, c.judge_version, c.revision, c.value) for c in cells.values()} == {
        ("gpt-6-luna", version, 1, "3")
    }
    assert "skipped 6 lines, read before" in read(pending, requests).err
    assert pending.cells() == cells


def test_a_spent_quota_leaves_the_work_pending_and_the_file_can_be_submitted_again(pending):
    requests = write(pending)
    result = read(pending, requests, lambda _: error(429, code="insufficient_quota"))

    assert (result.code, "quota" in result.err, pending.cells()) == (1, True, {})
    assert "Judged 6" in read(pending, requests).out


def test_a_conversation_that_was_too_long_is_sent_shorter(pending):
    pending.judge("daily_call_limit = 1")
    long = chat("new1", "Tell me.", "Word after word. " * 300, day="2026-03-03")
    pending.do("run", pending.write([long]), "--no-judge")
    first = write(pending)
    read(pending, first, lambda _: error(400, code="context_length_exceeded"))
    pending.judge("daily_call_limit = 2")
    read(pending, second := write(pending))

    assert len(second) < len(first) - 2_000
    assert "start and end" in pending.cells()["new1"].reason


@pytest.mark.parametrize(("limit", "size"), [("MOST_REQUESTS", 2), ("MOST_BYTES", None)])
def test_requests_are_split_at_a_files_limits(pending, monkeypatch, limit, size):
    monkeypatch.setattr(f"pipeline.jobs.batches.requests.{limit}", size or 12_000)
    write(pending)
    files = [path.read_bytes() for path in pending.inputs.glob("requests*")]

    assert len(files) == 3 if size else max(map(len, files)) <= 12_000
    assert len({subject(one) for file in files for one in asked(file).values()}) == 6


def test_a_batch_that_never_comes_back_can_be_cancelled_and_expires(pending, monkeypatch):
    write(pending)
    pending.do("batch", "cancel", pending.json("batch", "list")[0]["id"])
    monkeypatch.setattr("pipeline.jobs.batches.commands.BY_HAND_LASTS", timedelta(0))
    late = write(pending)

    assert pending.statuses() == ["expired", "cancelled"]
    assert "Judged 6" in read(pending, late).out


def test_a_wrong_or_cut_off_file_does_not_end_the_batch(pending):
    output, _ = results(write(pending))
    wrong = pending.attempt("batch", "read", pending.inputs / "requests.jsonl")
    (cut := pending.inputs / "cut.jsonl").write_bytes(output[:-50])

    assert (wrong.code, "holds no results" in wrong.err) == (1, True)
    assert "Open batches hold 1" in pending.do("batch", "read", cut).out
