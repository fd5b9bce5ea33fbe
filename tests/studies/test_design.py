import json
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from pipeline.project import Project
from pipeline.reports.studies.blind import blind_study
from pipeline.studies.evidence import as_text
from tests.studies.conftest import (
    GOOD,
    POOR,
    SIDES,
    evaluate,
    exported,
    names_in,
    preferring,
    table,
)
from tests.support.judge_server import error
from tests.support.workspace import chat, chatgauge

ROOT = Path(__file__).parents[2]
CREATE = ("study", "create", "s", *SIDES)
CALL = {"id": "toolu_1", "type": "function", "function": {"name": "find", "arguments": "{}"}}


def cases_of(workspace):
    return blind_study(Project(workspace.folder), "s").cases


def closed(workspace, words=GOOD):
    def answer(case):
        return preferring(case, words, mark="incomplete" if case.is_partial else "clear")

    evaluate(Project(workspace.folder), "Ada", answer)
    return workspace.json("study", "close", "s")["result"]


def looked_up(id_, question, **fields):
    record = chat(id_, question, "A stored reply.", **fields)
    record["messages"][1:1] = [
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "content": '{"due": "Friday"}', "tool_call_id": "toolu_1"},
    ]
    return record


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": f"\ufeffMy study\nQuestion;Response B;Response A\nWhere?;{GOOD};{POOR}"},
        {"a.tsv": f"prompt\tmodel\treply\nWhere?\tQuokka-2\t{GOOD}\nWhere?\twombat-1\t{POOR}"},
        {"a.csv": f"prompt|model_a|model_b|a|b\nWhere?|quokka-2|wombat-1|{GOOD}|{POOR}"},
        {"a.json": json.dumps([{"instruction": "Where?", "response1": POOR, "response2": GOOD}])},
        {
            "a.jsonl": json.dumps({"id": 1, "messages": [{"role": "user", "content": "Where?"}]}),
            "b.csv": f'id,wombat-1 answer,quokka-2 answer\n1.0,{POOR},"{GOOD}"',
        },
        {"a.csv": f'conversation,a,b\n"Bot: Hello\nCustomer: Where?",{POOR},"{GOOD}"'},
    ],
)
def test_files_are_read_as_people_save_them_and_the_sides_are_not_mixed_up(workspace, files):
    options = []
    for name, text in files.items():
        (workspace.inputs / name).write_text(text, encoding="utf-8")
        options += ["--replies", workspace.inputs / name]
    workspace.do(*CREATE, *options)
    assert [case.context[-1] for case in cases_of(workspace)] == [
        {"role": "user", "content": "Where?"}
    ]
    assert closed(workspace)["preference"]["second"] == 1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            [("prompt", "a", "b"), ("Hi", "x", "y"), ("Ho", "x", "")],
            "line 3: has no reply from quokka",
        ),
        ([("id", "prompt", "a", "b"), (1, "Hi", "x", "y"), (1, "Hi", "x", "z")], "line 3: repeats"),
        ([("id", "a", "b"), ("c9", "x", "y")], "line 2: has no prompt"),
        ([("colour", "size"), ("red", 1)], "has no column prompt"),
        ([("prompt", "a", "b")], "has no prompts"),
    ],
)
def test_a_bad_file_names_its_fault_and_freezes_nothing(workspace, rows, cause):
    result = workspace.attempt(*CREATE, "--replies", table(workspace, rows))
    assert (result.code, cause in result.err) == (1, True), result.err
    assert workspace.json("study", "list") == []


def test_a_frozen_study_cannot_be_made_again(workspace, project):
    assert "frozen" in workspace.attempt(*CREATE, "--replies", workspace.inputs / "replies.csv").err


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_prompts_are_drawn_across_intents_and_come_back_with_their_replies(workspace, suffix):
    topics = {"parcel": "Where is parcel {}?", "refund": "Please refund the lamp {}."}
    ids = [
        (f"{topic}{n}", topic, n)
        for topic, count in (("parcel", 20), ("refund", 5))
        for n in range(count)
    ]
    workspace.import_rows("intents", [(id_, topic) for id_, topic, _ in ids])
    workspace.load([looked_up(id_, topics[t].format(n), model=SIDES[0]) for id_, t, n in ids])
    workspace.do("study", "prompts", path := workspace.inputs / f"p.{suffix}", *SIDES, "--size", 6)
    rows = (pl.read_csv if suffix == "csv" else pl.read_ndjson)(path)
    assert Counter(rows["intent"]) == {"parcel": 3, "refund": 3}

    rows = rows.with_columns(
        **{f"reply {s}": pl.lit(t) for s, t in zip(SIDES, (POOR, GOOD), strict=True)}
    )
    (rows.write_csv if suffix == "csv" else rows.write_ndjson)(path)
    workspace.do(*CREATE, "--replies", path)
    assert {case.context[-1]["role"] for case in cases_of(workspace)} == {"tool"}
    assert len(workspace.facts()) == len(ids) - 6


def test_whole_conversations_are_paired_by_task_and_the_record_says_so(workspace):
    records = [
        chat(f"{side}-{n}", f"Task {n}, please.", text, task_id=f"t{n}", tags={"arm": side})
        for n in range(3)
        for side, text in zip(SIDES, (POOR, GOOD), strict=True)
    ]
    for record in records:
        record["messages"].insert(0, {"role": "system", "content": f"Secret of {record['id']}"})
    workspace.load([*records, chat("alone", task_id="t9", tags={"arm": SIDES[0]})])
    assert "No task_id" in workspace.attempt(*CREATE, "--whole").err
    workspace.do(*CREATE, "--whole", "--by", "arm")
    assert "Secret" not in repr(cases_of(workspace))
    assert closed(workspace)["preference"]["second"] == 3
    workspace.do("study", "decide", "s", "neither", "--reason", "Too few.")
    assert "context differs" in exported(workspace)["report.html"]
    followed = workspace.json("study", "show", "s")["in_production"]
    assert [row["before"]["n"] for row in followed] == [4] * 3 + [3] * 3


@pytest.fixture
def endpoints(workspace, judge_server):
    def respond(request):
        is_poor = request.body["model"] == SIDES[0]
        return request.reply(f"<think>Hm.</think>I am ChatGPT. {POOR}" if is_poor else GOOD)

    workspace.load([looked_up(f"c{n}", f"Is lamp {n} sent to eve@example.com?") for n in range(5)])
    judge_server.respond = respond
    return "--url-a", judge_server.url, "--url-b", judge_server.url


def test_both_endpoints_get_the_same_request_and_it_is_recorded(workspace, judge_server, endpoints):
    (tools := workspace.inputs / "tools.json").write_text('[{"name": "find"}]')
    (policy := workspace.inputs / "policy.txt").write_text("- Never guess a date.")
    workspace.do(*CREATE, *endpoints, "--temperature", 0, "--tools", tools, "--policy", policy)
    sent = [
        [r.body | {"model": ""} for r in judge_server.requests if r.body["model"] == s]
        for s in SIDES
    ]
    assert len(sent[0]) == 5 and sorted(sent[0], key=str) == sorted(sent[1], key=str)
    system, user, call, result = (body := sent[0][0])["messages"]
    assert (body["temperature"], body["tools"][0]["function"]) == (0, {"name": "find"})
    assert "Never guess" in system["content"] and "[EMAIL_1]" in user["content"]
    assert call["tool_calls"][0]["id"] == result["tool_call_id"]
    assert {as_text(r) for c in cases_of(workspace) for r in c.responses.values()} == {GOOD, POOR}
    assert closed(workspace)["generation_seconds"][0] > 0
    assert json.loads(exported(workspace)["generation.json"])["generation"]["temperature"] == 0


def test_a_stopped_generation_freezes_nothing_and_pays_for_nothing_twice(
    workspace, judge_server, endpoints
):
    workspace.configure("[judge]\ndaily_call_limit = 7")
    assert "daily_call_limit" in workspace.attempt(*CREATE, *endpoints).err
    assert (workspace.json("study", "list"), len(judge_server.requests)) == ([], 7)
    workspace.configure("")
    workspace.do(*CREATE, *endpoints)
    assert (len(cases_of(workspace)), len(judge_server.requests)) == (5, 10)


def test_a_wrong_second_endpoint_shows_before_the_first_is_paid_for(
    workspace, judge_server, endpoints, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    assert "holds no key" in workspace.attempt(*CREATE, *endpoints, "--key-env-b", "UNSET").err
    assert judge_server.requests == []
    judge_server.respond = lambda r: r.reply(POOR) if r.body["model"] == SIDES[0] else error(404)
    assert "quokka-2: HTTP 404" in workspace.attempt(*CREATE, *endpoints).err
    assert len(judge_server.requests) == 2
    assert "not-for" not in str(judge_server.requests[0].headers)


def test_a_tool_call_is_a_reply_and_a_cut_off_one_must_be_marked(
    workspace, judge_server, endpoints
):
    calling = 200, {"choices": [{"message": {"content": None, "tool_calls": [CALL]}}]}
    judge_server.respond = lambda r: (
        calling if r.body["model"] == SIDES[0] else r.reply(GOOD, "length")
    )
    workspace.do(*CREATE, *endpoints, "--size", 1)
    (case,) = cases_of(workspace)
    assert {as_text(r) for r in case.responses.values()} == {"Calls find {}", GOOD}
    assert case.is_partial and "toolu" not in repr(case) and names_in(repr(case)) == []
    assert closed(workspace)["marked"] == [1]


def test_the_manual_works_as_written(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/studies.md").read_text(encoding="utf-8").splitlines()
    commands = [line.split()[2:] for line in manual if line.startswith("$ chatgauge ")]
    assert [chatgauge(*words).code for words in commands] == [0] * len(commands) != []
    (listed,) = json.loads(chatgauge("study", "list", "--json").out)
    assert (listed["status"], listed["prompts"]) == ("open", 30)
