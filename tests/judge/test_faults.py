import json
import random
import subprocess
import threading
import time

import pytest

from tests.support.judge_server import FAULTS, JudgeServer, error
from tests.support.workspace import COMMAND, chat


def coverage(workspace, metric="utility"):
    return {s: n for s, n in workspace.json("status")["coverage"][metric].items() if n}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_passing_fault_is_retried_and_a_lasting_one_is_recorded(workspace, judge_server, reason):
    def respond(request):
        tries = sum(r.prompt == request.prompt for r in judge_server.requests)
        is_faulty = "lasting" in str(request.conversation) or tries == 1
        return FAULTS[reason](request) if is_faulty else request.scored()

    workspace.use_judge(judge_server)
    judge_server.respond = respond

    assert "Judged 1, failed 1" in workspace.load([chat("passing"), chat("lasting")]).out
    failed = [r for r in workspace.exported("ratings") if r["status"] == "failed"]
    assert {(r["conversation_id"], r["value"]) for r in failed} == {("lasting", None)}
    assert all(reason in r["reason"] for r in failed)
    assert workspace.json("report", "summary")["metrics"][0]["mean"] == 3


def test_later_runs_retry_a_failure_a_bounded_number_of_times(workspace, judge_server):
    workspace.use_judge(judge_server)
    judge_server.respond = FAULTS["was empty"]
    outputs = [workspace.load([chat("a")]).out for _ in range(4)]
    assert ["failed 1" in out for out in outputs] == [True, True, True, False]
    assert coverage(workspace) == {"failed": 1}


def test_valid_answers_are_kept_when_others_break_the_schema(workspace, judge_server):
    workspace.use_judge(judge_server)
    judge_server.respond = lambda r: r.reply(f"```json\n{json.dumps(r.answers(utility=17))}\n```")
    workspace.load([chat("a")])
    assert coverage(workspace) == {"failed": 1}
    assert coverage(workspace, "accurate") == {"scored": 1}


def test_a_timeout_is_a_failure_with_its_remedy(workspace, judge_server):
    workspace.use_judge(judge_server, "timeout_seconds = 0.05")
    judge_server.respond = lambda request: time.sleep(0.3) or request.scored()
    workspace.load([chat("a")])
    assert "timeout_seconds" in workspace.do("status").out


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (error(401, "Incorrect key sk-abc***xyz"), "refused the key"),
        (error(429, code="insufficient_quota"), "quota is used up"),
        (error(404, "No such model"), "check model"),
    ],
)
def test_a_fault_that_retrying_cannot_mend_stops_the_run(workspace, judge_server, fault, advice):
    workspace.use_judge(judge_server, "concurrency = 2")
    judge_server.respond = lambda _: fault
    result = workspace.attempt("run", workspace.write([chat(f"c{n}") for n in range(20)]))

    assert (result.code, advice in result.err, "sk-abc" in result.err) == (1, True, False)
    assert len(judge_server.requests) <= 2
    assert coverage(workspace) == {"pending": 20}


@pytest.mark.usefixtures("judge_server")
def test_a_server_that_is_down_leaves_the_work_pending(workspace):
    with JudgeServer() as stopped:
        workspace.use_judge(stopped)
    assert "Could not reach" in workspace.attempt("run", workspace.write([chat("a")])).err
    assert coverage(workspace) == {"pending": 1}


@pytest.mark.parametrize("silently", [False, True])
def test_a_conversation_that_is_too_long_is_shortened_visibly(workspace, judge_server, silently):
    def respond(request):
        if len(request.prompt) < 16_000:
            return request.scored()
        if silently:
            return request.reply(json.dumps(request.answers()), prompt_tokens=2_200)
        return error(400, "the request exceeds the available context size")

    workspace.use_judge(judge_server)
    judge_server.respond = respond
    workspace.load([chat("a", "The start", *["Some filler text. " * 10] * 400, "The end")])

    sent = judge_server.requests[-1].conversation
    assert (sent[0]["user"], sent[-1]["assistant"]) == ("The start", "The end")
    assert any("messages_left_out" in entry for entry in sent)
    assert all("start and end" in r["reason"] for r in workspace.exported("ratings"))


def test_after_faults_and_a_kill_every_cell_is_accounted_for(workspace, judge_server):
    dice, halfway = random.Random(3), threading.Event()

    def respond(request):
        if len(judge_server.requests) > 60:
            halfway.set()
        is_faulty = dice.random() < 0.3
        return dice.choice(list(FAULTS.values()))(request) if is_faulty else request.scored()

    workspace.use_judge(judge_server, "concurrency = 8")
    judge_server.respond = respond
    path = workspace.write([chat(f"c{n}") for n in range(150)])
    with subprocess.Popen([*COMMAND, "run", path, "--project", workspace.folder]) as process:
        assert halfway.wait(60)
        process.kill()
    workspace.do("run", path)

    assert 0 < workspace.json("status")["runs"][0]["account"]["judged"] < 130
    cells = coverage(workspace)
    assert cells["scored"] + cells.get("failed", 0) == 150
    assert cells["scored"] >= 145
