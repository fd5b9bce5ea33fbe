import json
from datetime import timedelta

from dashboard.components import transcript
from pipeline.jobs.forgetting import retention
from pipeline.jobs.publish import open_warehouse
from pipeline.model.erasure import EXPIRED
from pipeline.project import Project
from pipeline.reports.conversation import conversation_detail
from pipeline.reports.view import View
from pipeline.store.reviews import next_draws
from pipeline.warehouse.queries import review_candidates
from tests.forgetting.conftest import HERS, OLD, RECENT, TOPICS, WORD, all_bytes, hers, others
from tests.support.workspace import chat

KEEP_A_MONTH = "[privacy]\nretention_days = 30\n"
EXPIRING = {*HERS, *(f"c{n}" for n in range(12))}
HER_SENTENCES = (b"gnome is cracked", b"cannot be returned", b"was not helped", b"zorblat is lost")


def sentences_left(workspace):
    content = all_bytes(workspace)
    return [one for one in HER_SENTENCES if one in content]


def trends(workspace):
    facts = {id_: {**row, "opening": None} for id_, row in workspace.facts().items()}
    facts.pop(HERS[0], None)  # not exported while the open study has it
    reports = (workspace.do("report", what, "--json").out for what in ("summary", "agreement"))
    return facts, [json.loads(one, parse_float=lambda n: round(float(n), 6)) for one in reports]


def test_old_text_goes_for_good_and_the_trends_stay(lived_in):
    lived_in.do("run")
    before = trends(lived_in)
    assert len(sentences_left(lived_in)) == len(HER_SENTENCES)
    lived_in.configure(KEEP_A_MONTH)
    assert "would drop the text of 16" in lived_in.do("run", "--dry-run").err
    assert "Dropped the text of 16" in lived_in.do("run").err
    assert trends(lived_in) == before
    assert not sentences_left(lived_in)

    revised = [{**one, "tags": {"shop": "south"}} for one in hers()]
    assert "text has expired (4)" in lived_in.load([*others(), *hers(), *revised]).out
    lived_in.import_rows("verdicts", [(HERS[0], "utility", 2, "later", "She was not helped.")])
    assert not sentences_left(lived_in)
    texts = {row["id"]: row["messages"] for row in lived_in.exported("conversations")}
    assert {id_ for id_, messages in texts.items() if not messages} == EXPIRING
    assert lived_in.facts()[HERS[0]]["opening"] == EXPIRED

    project = Project(lived_in.folder)
    detail = conversation_detail(View(project), HERS[0])
    assert (detail.messages, detail.tags, len(detail.people)) == ([], {"shop": "north"}, 1)
    assert EXPIRED in transcript.chat(detail.messages, detail.evidence, detail.cells)
    with project.store.read() as connection:
        assert set(next_draws(connection, "bo", ["utility"], 100)) == {
            f"c{n}" for n in range(12, 72)
        }
    asked = review_candidates.flagged(
        open_warehouse(project), [project.metrics["predicted_nps"]], 99
    )
    assert asked
    assert EXPIRING.isdisjoint(asked)
    lived_in.do("harness", "freeze", "new")
    assert [one["conversations"] for one in lived_in.json("harness", "list")] == [60]


def test_learning_again_leaves_expired_conversations_their_intents_and_local_scores(lived_in):
    lived_in.configure(KEEP_A_MONTH)
    lived_in.do("run")

    def learned():
        rows = lived_in.stored_rows()["conversation"]
        return {r.id: (r.read_intent, r.local_scores) for r in rows if r.id in EXPIRING}

    before = learned()
    assert all(intent and scores for intent, scores in before.values())
    lived_in.configure(f"{KEEP_A_MONTH}[privacy.patterns]\nAPP = 'crashing'\n")
    lived_in.do("remask")
    assert learned() == {
        id_: (intent.replace("crashing", "[APP_1]"), scores)
        for id_, (intent, scores) in before.items()
    }


def test_an_intent_outlives_the_labelled_conversations_that_taught_it(workspace):
    workspace.configure(KEEP_A_MONTH)
    names = ("delivery", "refund", "bug")
    workspace.import_rows("intents", [(f"c{n}", names[n % 3]) for n in range(12)])
    workspace.load(others())
    workspace.import_rows("intents", [("c12", "delivery")])
    workspace.load([chat("new", TOPICS[1], "Done.", day=RECENT)])
    assert workspace.facts()["new"]["intent"] == "refund"


def test_an_old_file_is_judged_before_its_text_goes_and_never_waits_for_the_judge(
    workspace, judge_server
):
    workspace.use_judge(judge_server, KEEP_A_MONTH)
    workspace.load([chat("judged", day=OLD)])
    said = workspace.do("run", workspace.write([chat("unjudged", day=OLD)]), "--no-judge").out
    assert "pending 0" in said
    workspace.use_judge(judge_server, KEEP_A_MONTH, model="another-model")
    assert "pending 0" in workspace.do("run").out
    assert len(judge_server.requests) == 1
    assert {i: f["utility"] for i, f in workspace.facts().items()} == {
        "judged": 3,
        "unjudged": None,
    }


def test_a_large_store_rewrites_its_files_weekly(workspace, monkeypatch):
    monkeypatch.setattr(retention, "SMALL_STORE", 0)
    workspace.configure(KEEP_A_MONTH)
    workspace.load([chat("old", WORD, day=OLD), *(chat(f"c{n}", day=RECENT) for n in range(11))])
    assert [row.step for row in workspace.stored_rows()["unfinished_erasure"]] == ["expired"]
    monkeypatch.setattr(retention, "REWRITE_AFTER", timedelta(0))
    workspace.do("run")
    assert WORD.encode() not in all_bytes(workspace)
