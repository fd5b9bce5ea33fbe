import json

import pytest

from tests.support.workspace import chat

TOPICS = ["parcel", "invoice", "password", "voucher", "warranty"]
FAULTS = {
    "invented": ("It invented a deadline about the {}, with no source.", 30),
    "ignored": ("It ignored the correction about the {} and repeated itself.", 10),
}


def test_reasons_are_grouped_by_the_fault_and_not_by_the_topic(workspace):
    rows = [
        (f"{fault}{n}", TOPICS[n % 5], reason)
        for fault, (reason, count) in FAULTS.items()
        for n in range(count)
    ]
    workspace.load([chat(id_, f"About my {topic}", "Well.") for id_, topic, _ in rows])
    workspace.import_rows(
        "verdicts", [(i, "accurate", "fail", "j", r.format(t)) for i, t, r in rows]
    )

    [found] = workspace.json("report", "failures")
    assert (found["metric"], found["conversations"]) == ("accurate", 40)
    assert [way["share"] for way in found["ways"]] == pytest.approx([0.75, 0.25])
    for way, fault in zip(found["ways"], FAULTS, strict=True):
        assert all(fault in example["reason"] for example in way["examples"])
    assert "75%" in workspace.do("report", "failures").out


@pytest.mark.parametrize(
    ("value", "note", "ways"), [(0, "Useless.", 1), (0, "", 0), (3, "Good.", 0)]
)
def test_one_verdict_is_enough_for_the_report(workspace, value, note, ways):
    workspace.load([chat("a")])
    workspace.import_rows("verdicts", [("a", "utility", value, "j", note)])
    assert len(workspace.json("report", "failures")[0]["ways"]) == ways


def test_the_judges_names_for_a_flaw_are_joined_and_head_the_group(workspace, judge_server):
    names = ["Invented a fact", "Invented a fact", "Invented facts", "Ignored the budget"]

    def respond(request):
        answers = request.answers(accurate="fail")
        answers["accurate"]["flaw"] = names[len(request.conversation[1]["assistant"]) % 4]
        return request.reply(json.dumps(answers))

    workspace.use_judge(judge_server, 'metrics = ["accurate"]')
    judge_server.respond = respond
    workspace.load(chat(f"c{n}", "hi", "x" * n) for n in range(16))
    ways = workspace.json("report", "failures")[0]["ways"]
    assert [(way["flaw"], way["reasons"]) for way in ways] == [(names[0], 12), (names[3], 4)]
