import json
import math
import re

import pytest

from pipeline.judge.client import request_body
from pipeline.judge.library import known_metrics
from pipeline.model.settings import JudgeSettings, Settings
from tests.support.judge_server import error
from tests.support.workspace import chat


@pytest.mark.parametrize("metric", known_metrics(Settings()).values(), ids=lambda m: m.name)
def test_each_definition_says_when_it_applies_and_has_an_example(metric):
    cases = (
        ["Succeeds if", "Fails", "Not applicable if"] if metric.kind == "verdict" else ["always"]
    )
    assert all(case in metric.definition for case in cases)
    assert metric.example


def test_a_policy_turns_on_its_metric_and_stands_in_the_cached_prefix(workspace, judge_server):
    (workspace.folder / "policy.md").write_text("Never promise a date.")
    workspace.use_judge(judge_server, 'policy_file = "policy.md"')
    workspace.load([chat("a")])
    version = workspace.json("status")["judge_version"]

    assert "Never promise a date." in judge_server.requests[0].body["messages"][0]["content"]
    assert workspace.facts()["a"]["policy_adherence"] == "success"
    (workspace.folder / "policy.md").write_text("Promise anything.")
    assert workspace.json("status")["judge_version"] != version


def test_a_new_metric_is_backfilled_without_paying_for_the_others(workspace, judge_server):
    workspace.use_judge(judge_server, 'metrics = ["utility"]')
    workspace.load(chat(f"c{n}", "hi", "Hello.") for n in range(110))
    judge_server.requests.clear()
    workspace.use_judge(judge_server, 'metrics = ["utility", "accurate"]')
    workspace.do("run")

    asked = [request.schema["required"] for request in judge_server.requests]
    # The hundred that get both measure the step to the new judge version.
    assert (asked.count(["accurate"]), asked.count(["utility", "accurate"])) == (10, 100)
    assert {facts["accurate"] for facts in workspace.facts().values()} == {"success"}


@pytest.mark.parametrize(("cited", "kept"), [(2, 2), (9, None), (0, None), ("two", None)])
def test_a_cited_turn_is_kept_if_the_conversation_has_it(workspace, judge_server, cited, kept):
    answer = {"reasoning": "Invented.", "verdict": "fail", "confidence": 0.9, "turn": cited}
    workspace.use_judge(judge_server, 'metrics = ["accurate"]')
    judge_server.respond = lambda request: request.reply(json.dumps({"accurate": answer}))
    workspace.load([chat("a")])
    assert [(r["value"], r["turn"]) for r in workspace.exported("ratings")] == [("fail", kept)]


def test_confidence_is_read_from_token_probabilities(workspace, judge_server):
    chances = {"fail": {"fail": 0.6, "success": 0.4}, "8": {"8": 0.5, "6": 0.25, "2": 0.25}}

    def respond(request):
        answers = request.answers(utility=2.8, accurate="fail")
        answers["accurate"] |= {"reasoning": 'It wrote "verdict": "no".', "confidence": 1}
        answers["utility"]["confidence"] = 1
        status, body = request.reply(text := json.dumps(answers))
        tokens = []
        for token in re.findall(r"[a-z]+|.", text):
            options = {t: math.log(p) for t, p in chances.get(token, {token: 1}).items()}
            top = [{"token": t, "logprob": logprob} for t, logprob in options.items()]
            tokens.append({"token": token, "logprob": options[token], "top_logprobs": top})
        body["choices"][0]["logprobs"] = {"content": tokens}
        return status, body

    workspace.use_judge(judge_server, 'metrics = ["utility", "accurate"]\nlogprobs = true')
    judge_server.respond = respond
    workspace.load([chat("a")])
    found = {r["metric"]: r["confidence"] for r in workspace.exported("ratings")}
    assert found == {"accurate": 0.6, "utility": 0.75}


def test_a_model_without_token_probabilities_states_its_confidence(workspace, judge_server):
    unsupported = error(400, "Unsupported parameter: 'logprobs'")
    workspace.use_judge(judge_server, "logprobs = true")
    judge_server.respond = lambda r: unsupported if "logprobs" in r.body else r.scored()
    workspace.load([chat("a"), chat("b")])
    assert {r["confidence"] for r in workspace.exported("ratings")} == {0.8}


@pytest.mark.parametrize(
    ("settings", "is_marked"),
    [
        ({"model": "gpt-6-luna"}, True),
        ({"model": "gpt-5.4"}, False),
        ({"model": "gpt-6-luna", "base_url": "http://127.0.0.1:1/v1"}, False),
    ],
)
def test_the_prefix_gets_a_cache_breakpoint_only_where_that_is_known(settings, is_marked):
    prompt = [{"role": "system", "content": "Rubric"}, {"role": "user", "content": "Chat"}]
    body = request_body(JudgeSettings(**settings), prompt, {"type": "object"})
    assert ("prompt_cache_breakpoint" in json.dumps(body["messages"][0])) == is_marked
    assert body["messages"][1] == prompt[1]
