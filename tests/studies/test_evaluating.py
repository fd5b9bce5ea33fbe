import json
from dataclasses import replace

import pytest

from pipeline.jobs.studies.evaluating import hand_in, save_work
from pipeline.jobs.studies.simulation import seed_demo_studies
from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import CriticalError
from pipeline.project import Project
from pipeline.reports.studies.blind import blind_study
from pipeline.sample.scenario import Scenario
from pipeline.studies.checklist import assigned
from pipeline.studies.rubric import RUBRIC
from tests.studies.conftest import (
    GOOD,
    POOR,
    SIDES,
    evaluate,
    exported,
    fill_in,
    label_of,
    lines,
    preferring,
    replies,
)


def failing(workspace, name="s"):
    return {c["item"] for c in workspace.json("study", "show", name)["checklist"] if c["lacking"]}


def with_error(case, quote="“LOST for  ever”", breaks="F1", **changes):
    return preferring(case, errors={label_of(case, POOR): CriticalError(quote, breaks)}, **changes)


def doubting_two(case):
    if case.number == 1:
        return with_error(case)
    return preferring(case, confidence="low" if case.number == 2 else "high")


@pytest.mark.parametrize(
    ("item", "answer"),
    [
        ("scores", lambda case: preferring(case, scores={"A": {"clarity": 3}, "B": {}})),
        ("reasons", lambda case: preferring(case, reason=" . ")),
        ("reasons", lambda case: preferring(case, confidence=None)),
        ("quotes", lambda case: with_error(case, quote="arrives on Friday")),  # the other's words
        ("quotes", lambda case: with_error(case, breaks="F9")),
        ("rows", None),
    ],
)
def test_one_unfinished_case_keeps_a_study_open(workspace, project, item, answer):
    first, *others = blind_study(project, "s").cases
    work = {case.number: preferring(case) for case in others}
    save_work(project, "s", "Ada", work | ({1: answer(first)} if answer else {}))
    with pytest.raises(ChatgaugeError, match="Case 1 is not finished"):
        hand_in(project, "s", "Ada")
    assert item in failing(workspace)
    assert workspace.attempt("study", "close", "s", "--without-second").code == 1


def test_a_change_takes_back_the_attestation_and_closing_ends_all_change(workspace, project):
    assert workspace.attempt("study", "close", "s").code == 1
    evaluate(project, "Ada")
    case = blind_study(project, "s").cases[0]
    save_work(project, "s", "ada", {1: preferring(case, reason="On second thought.")})
    assert failing(workspace) == {"attested", "marks"}
    hand_in(project, "s", "Ada")
    workspace.do("study", "close", "s")
    with pytest.raises(ChatgaugeError, match="closed"):
        save_work(project, "s", "Ada", {1: preferring(case)})
    assert workspace.attempt("study", "discard", "s", "--yes").code == 1


def test_a_second_person_gets_the_flagged_cases_and_the_record_has_it_all(workspace, project):
    evaluate(project, "Ada", doubting_two)
    assert failing(workspace) == {"second"}
    assert [case.number for case in assigned(blind_study(project, "s"), "Bo")] == [1, 2]
    reason = "<img src=x> Mail bo@example.com"
    evaluate(
        project,
        "Bo",
        lambda c: with_error(c) if c.number == 1 else preferring(c, POOR, reason=reason),
    )
    result = workspace.json("study", "close", "s")["result"]
    assert [result["preference"][k] for k in ("first", "second", "ties")] == [0, 7, 1]
    assert [(c["side"], c["breaks"]) for c in result["critical"]] == [
        (SIDES[0], "F1: The parcel arrives on Friday.")
    ] * 2
    assert result["dimensions"][0]["difference"]["value"] == 2 * 7 / 8
    assert (result["disagreements"], result["agreements"][0]["agreement"]["exact"]) == ([2], 0.5)
    assert (result["length"]["second"], result["total_seconds"]) == (7, 600)
    assert {result["position"]["first"], result["position"]["second"]} == {3, 4}

    assert workspace.attempt("study", "decide", "s", "emu", "--reason", "Why not").code == 1
    workspace.do("study", "decide", "s", SIDES[1], "--reason", "Fewer errors.", "--owner", "Cy")
    files = exported(workspace)
    order = json.loads(files["randomisation.json"])["order"]
    for case, row in zip(lines(files["prompts.jsonl"]), order, strict=True):
        assert (case["responses"]["A"][0]["content"] == GOOD) == (row["A"] == SIDES[1])
    assert (len(lines(files["evaluations.jsonl"])), len(lines(files["disagreements.jsonl"]))) == (
        10,
        2,
    )
    assert "Cy decided for quokka-2" in (report := files["report.html"])
    assert "&lt;img" in report and "<img" not in report and "bo@" not in "".join(files.values())


def test_work_set_aside_and_a_waived_second_opinion_are_on_record(workspace, project):
    save_work(project, "s", "Passer-by", {1: preferring(blind_study(project, "s").cases[0], POOR)})
    workspace.do("study", "set-aside", "s", "Passer-by", "--reason", "Left after one case.")
    evaluate(project, "Ada", doubting_two)
    shown = workspace.do("study", "close", "s", "--without-second").out
    assert all(words in shown for words in ("quokka-2 won 8", "had none: 2", "Left after one"))


def test_a_workbook_comes_back_with_its_faults_listed_and_the_rest_kept(workspace, project):
    def answers(row):
        best, poor = "AB" if row["Response A"] == GOOD else "BA"
        scores = {f"{label}: {d.title}": 4 for label in "AB" for d in RUBRIC}
        error = {
            f"{poor}: critical error, quoted": "lost for ever",
            f"{poor}: fact or rule broken": "f1.",
        }
        given = {"Better": best.lower(), "Reason": "See F1", "Confidence": "High", "Minutes": 1.5}
        return scores | given | (error if row["Case"] == 3 else {})

    workspace.do("study", "workbook", "s", book := workspace.inputs / "s.xlsx")
    assert "no name" in workspace.attempt("study", "import", "s", book).err
    fill_in(book, lambda row: answers(row) | ({"A: Clarity": 7} if row["Case"] == 5 else {}))
    assert "Case 5: “A: Clarity” is not one of" in workspace.do("study", "import", "s", book).out
    assert workspace.json("study", "show", "s")["evaluators"][0]["finished"] == 7

    workspace.do("study", "workbook", "s", book, "--evaluator", "Outside")
    fill_in(book, lambda row: {"A: Clarity": 4})
    assert "They are handed in" in workspace.do("study", "import", "s", book).out
    workspace.do("study", "create", "t", *SIDES, "--replies", replies(workspace, 8))
    assert "another study" in workspace.attempt("study", "import", "t", book).err
    result = workspace.json("study", "close", "s", "--without-second")["result"]
    assert (result["preference"]["second"], result["median_seconds"]) == (8, 90)
    assert [(c["number"], c["side"]) for c in result["critical"]] == [(3, SIDES[0])]


def test_the_judge_answers_in_both_orders_and_is_counted_apart(workspace, project, judge_server):
    def respond(request):
        shown = json.loads(request.body["messages"][-1]["content"])
        poor = "A" if POOR in str(shown["A"]) else "B"
        choice = "A" if "parcel 0" in str(shown["conversation"]) else poor
        scores = {k: {d.name: 5 if k == poor else 1 for d in RUBRIC} for k in "AB"}
        answer = {"reason": "So.", **scores, "preference": choice, "confidence": "high"}
        return request.reply(json.dumps(answer) if len(judge_server.requests) > 1 else "Oops")

    judge_server.respond = respond
    workspace.use_judge(judge_server, "concurrency = 1")
    for _ in range(2):
        workspace.do("study", "judge", "s")
    assert len(judge_server.requests) == 17 and "wombat" not in judge_server.requests[0].prompt
    evaluate(project, "Ada")
    result = workspace.json("study", "close", "s")["result"]
    (judge,) = result["judges"]
    assert (result["preference"]["second"], judge["preference"]["first"]) == (8, 7)
    assert (judge["changed_with_order"], judge["position"]["first"]) == (1, 1)
    assert judge["dimensions"][0]["means"] == [5, 1]


def test_remask_reaches_a_frozen_study_and_its_quotes_still_occur(workspace, project):
    evaluate(project, "Ada", lambda case: replace(with_error(case, POOR), reason="Not for ever."))
    workspace.do("study", "close", "s", "--without-second")
    workspace.do("study", "decide", "s", "neither", "--reason", "Not for ever.")
    workspace.configure('[privacy.patterns]\nTERM = "for eve[r]"')
    workspace.do("remask")
    assert b"for ever" not in workspace.stored_bytes()
    assert failing(workspace) == {"second"}


def test_the_demo_has_a_finished_study_that_passes_its_checklist_and_one_to_try(workspace):
    for _ in range(2):
        seed_demo_studies(Project(workspace.folder), Scenario())
    listed = workspace.json("study", "list")
    assert [(s["status"], s["is_simulated"]) for s in listed] == [("open", True), ("closed", True)]
    assert failing(workspace, listed[1]["name"]) == set()
