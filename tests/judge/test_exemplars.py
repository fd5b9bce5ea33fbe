import json
from datetime import UTC, datetime, timedelta

import pytest

from pipeline.project import Project
from pipeline.store.exemplars import exemplar
from tests.support.judge_server import error
from tests.support.workspace import chat

ONE_METRIC = 'metrics = ["utility"]\n'


def examples_in(request):
    lines = request.body["messages"][0]["content"].split("\n\n")
    return [json.loads(line) for line in lines if line.startswith('{"example"')]


def shown(workspace):
    return {row["conversation_id"]: row["value"] for row in workspace.json("exemplars", "list")}


def numbered(number):
    return chat(f"c{number}", f"Item {number} is late.", "Sorry.", day=f"2026-03-{number + 1:02}")


@pytest.fixture
def labelled(workspace, judge_server):
    """Twenty conversations. People gave the oldest a 0, and the next eleven a 3."""
    workspace.load(map(numbered, range(20)))
    labels = [(f"c{n}", "utility", 3 * (n > 0), "kim", f"Because of {n}.") for n in range(12)]
    workspace.import_rows("labels", labels)
    workspace.use_judge(judge_server, ONE_METRIC)
    workspace.do("run")
    return workspace


def test_the_newest_of_each_value_are_shown_with_their_notes(labelled, judge_server):
    assert shown(labelled) == {"c0": "0"} | {f"c{n}": "3" for n in range(5, 12)}
    notes = {e["ratings"][0]["note"] for e in examples_in(judge_server.requests[0])}
    assert {"Because of 0.", "Because of 11."} <= notes


def test_an_exemplar_is_not_shown_for_itself_and_does_not_count_as_agreement(
    labelled, judge_server
):
    for request in judge_server.requests:
        assert request.conversation not in [e["example"] for e in examples_in(request)]
    assert sorted({len(examples_in(request)) for request in judge_server.requests}) == [7, 8]
    assert [row["n"] for row in labelled.json("report", "agreement")] == [4]


def test_new_labels_wait_for_the_week_and_then_make_a_new_judge_version(labelled, judge_server):
    before, version = shown(labelled), labelled.json("status")["judge_version"]
    labelled.import_rows("labels", [("c19", "utility", 1, "kim", "")])
    judge_server.requests.clear()
    labelled.do("run")
    assert (shown(labelled), judge_server.requests) == (before, [])

    with Project(labelled.folder).store.write() as connection:
        connection.execute(exemplar.update().values(picked_at=datetime.now(UTC) - timedelta(7)))
    labelled.do("run")
    assert shown(labelled)["c19"] == "1"
    assert labelled.json("status")["judge_version"] != version
    assert len(judge_server.requests) == 20  # to measure the step


def test_a_removed_exemplar_stays_out_until_it_is_allowed(labelled):
    labelled.do("exemplars", "remove", "c0")
    labelled.do("exemplars", "refresh")
    assert "c0" not in shown(labelled)
    assert "not an exemplar" in labelled.attempt("exemplars", "remove", "c0").err
    labelled.do("exemplars", "allow", "c0")
    labelled.do("exemplars", "refresh")
    assert "c0" in shown(labelled)


def test_an_exemplar_goes_once_it_is_disputed_or_its_text_changes(labelled):
    labelled.import_rows("labels", [("c0", "utility", 2, "lee", "")])
    labelled.load([chat("c11", "Item 11 is late.", "Sorry.", "Well?", day="2026-03-12")])
    assert set(shown(labelled)) == {f"c{n}" for n in range(5, 11)}


@pytest.mark.parametrize("limit", [0, 100])
def test_exemplars_keep_to_their_tokens(labelled, judge_server, limit):
    labelled.use_judge(judge_server, f"{ONE_METRIC}exemplar_tokens = {limit}")
    labelled.do("run")
    examples = examples_in(judge_server.requests[-1])
    assert len(json.dumps(examples, separators=(",", ":"))) <= 4 * limit + 4
    assert len(set(shown(labelled).values())) == (2 if limit else 0)


def test_a_model_with_no_room_for_exemplars_still_judges(labelled, judge_server):
    too_long = error(400, "maximum context length", "context_length_exceeded")
    judge_server.respond = lambda r: too_long if examples_in(r) else r.scored()
    labelled.load([numbered(25)])
    (rating,) = (r for r in labelled.exported("ratings") if r["conversation_id"] == "c25")
    assert (rating["status"], "without exemplars" in rating["reason"]) == ("scored", True)


def test_a_survey_answer_can_be_an_exemplar(workspace, judge_server):
    workspace.use_judge(judge_server, 'metrics = ["predicted_nps"]')
    workspace.import_rows("surveys", [("c1", 2)])
    workspace.load([numbered(1), numbered(2) | {"outcomes": {"nps": 9}}, numbered(3)])
    assert shown(workspace) == {"c1": "2", "c2": "9"}


def test_the_harness_tests_the_exemplars_on_the_other_labels(labelled, judge_server):
    judge_server.respond = lambda r: r.scored(utility=3 if examples_in(r) else 1)
    labelled.do("harness", "freeze", "gold")
    report = labelled.json("harness", "run", "gold", "--exemplars")
    scores = {s["variant"]: (s["n"], s["exact"]["value"]) for s in report["scores"] if s["metric"]}
    assert scores == {"without exemplars": (4, 0), "with exemplars": (4, 1)}


def test_remask_reaches_what_the_judge_is_shown(labelled, judge_server):
    labelled.use_judge(judge_server, f"{ONE_METRIC}[privacy.patterns]\nWHY = 'Because of \\d+'")
    labelled.do("remask")
    labelled.do("run")
    assert "Because of" not in judge_server.requests[-1].prompt
    assert b"Because of 11" not in labelled.stored_bytes()
