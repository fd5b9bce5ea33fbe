from types import SimpleNamespace

import pytest

from pipeline.judge.batch_api import BatchApi
from pipeline.judge.budget import Tokens, cost_usd
from tests.batches.server import subject
from tests.support.judge_server import error


class Killed(BaseException):
    pass


def kill_after(patch, step):
    original = getattr(BatchApi, step)

    def then_die(*arguments):
        original(*arguments)
        raise Killed

    patch.setattr(BatchApi, step, then_die)


def test_a_batch_is_asked_once_collected_by_a_run_and_charged_at_half_price(pending, server):
    assert "Submitted 6 requests" in pending.do("batch", "submit").out
    assert "Submitted 0 requests" in pending.do("batch", "submit").out
    assert "Open batches hold 6" in pending.do("run").out
    server.finish()
    assert "Judged 6, failed 0, pending 0" in pending.do("run").out

    assert (len(server.batches), server.requests) == (1, [])
    assert {fact["utility"] for fact in pending.facts().values()} == {3}
    spend = pending.json("status")["spend"]["today"]
    full_price = cost_usd("gpt-6-luna", Tokens(spend["input_tokens"], spend["output_tokens"]))
    assert (spend["calls"], spend["usd"]) == (6, pytest.approx(full_price / 2))
    assert server.inputs[0] not in server.files.values()


@pytest.mark.parametrize("limit", ["daily_call_limit = 3", "daily_budget_usd = 0.0035"])
def test_limits_count_what_is_in_flight_and_serve_the_newest_day(pending, server, limit):
    pending.judge(limit)
    assert "is used up" in pending.do("batch", "submit").out
    pending.do("batch", "submit")
    pending.do("run")

    assert [sorted(one) for one in server.subjects()] == [["new1", "new2", "new3"]]
    assert server.requests == []


@pytest.mark.parametrize("step", ["upload", "create"])
def test_a_kill_while_submitting_neither_loses_nor_doubles(pending, server, monkeypatch, step):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill_after(patch, step)
        pending.do("batch", "submit")
    server.batches["another"] = {"id": "another", "status": "completed", "input_file_id": "other"}
    pending.do("batch", "submit")
    server.finish()

    assert "Judged 6" in pending.do("batch", "collect").out
    assert len(server.inputs) == 1


@pytest.mark.parametrize(("status", "left"), [(400, "unsent"), (502, "sending")])
def test_work_is_held_only_if_the_batch_may_have_started(pending, server, status, left):
    server.answers["POST", "batches"] = error(status)
    assert pending.attempt("batch", "submit").code == 1
    assert pending.statuses() == [left]
    pending.do("batch", "collect")
    assert (pending.statuses(), server.files) == (["unsent"], {})


def test_a_cancelled_batch_keeps_what_it_finished_and_frees_the_rest(pending, server):
    pending.do("batch", "submit")
    assert "Open batches hold 6" in pending.do("batch", "cancel", "batch_0").out
    server.finish(lambda r: r.scored() if subject(r) != "old1" else None, "cancelled")
    pending.do("run")

    assert [subject(request) for request in server.requests] == ["old1"]
    assert len(pending.cells()) == 6


def test_a_batch_that_failed_as_a_whole_is_reported_and_the_run_goes_on(pending, server):
    pending.do("batch", "submit")
    server.batches["batch_0"] |= {"status": "failed", "errors": {"data": [{"message": "Full."}]}}
    result = pending.attempt("run")

    assert (result.code, "failed: Full." in result.err) == (1, True)
    assert len(server.requests) == 6


def test_a_download_that_fails_is_tried_again(pending, server):
    pending.do("batch", "submit")
    server.finish(lambda r: r.scored() if subject(r) != "old1" else error(400))
    route = "GET", "files", server.batches["batch_0"]["error_file_id"], "content"
    server.answers[route] = 200, b"<html>Gateway</html>"
    assert pending.attempt("batch", "collect").code == 1
    server.answers.clear()

    assert "Judged 0, failed 1" in pending.do("batch", "collect").out


def test_a_key_that_a_batchs_error_repeats_is_not_kept(pending, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", key := "sk-a-key-of-the-usual-length")
    pending.judge('api_key_env = "MY_KEY"')
    pending.do("batch", "submit")
    server.finish(lambda _: error(400, f"Not for {key}"))
    pending.attempt("batch", "collect")

    assert pending.cells()["old1"].reason == "HTTP 400: Not for [KEY]"
    assert key.encode() not in pending.stored_bytes()


def test_a_key_goes_only_to_the_configured_server_and_never_in_the_clear(
    pending, server, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    pending.judge("daily_call_limit = 1")
    pending.do("batch", "submit")
    # This spelling is not recognised as local, yet could reach only the test's own server.
    pending.server = SimpleNamespace(url=server.url.replace("127.0.0.1", "127.1"))
    pending.judge('api_key_env = "OPENAI_API_KEY"')
    refused = pending.attempt("batch", "submit").err

    assert "plain HTTP" in refused
    assert "Set base_url back" in refused
    assert "sk-private" not in str(server.keys)
    assert "given up" in pending.do("batch", "cancel", "--all").err
