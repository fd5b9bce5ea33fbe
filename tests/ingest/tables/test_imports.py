import json
from datetime import UTC, datetime

import pytest

from pipeline.ingest.tables.ratings import RatingRow, read_intent_rows, read_rating_rows
from pipeline.ingest.tables.surveys import read_survey_rows
from pipeline.judge.library import known_metrics
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings
from tests.ingest.tables.reading import FORMATS, save
from tests.support.workspace import chat

METRICS = known_metrics(Settings())


def labels(path):
    return list(read_rating_rows(path, METRICS, Settings(), "human"))


def survey(path):
    return list(read_survey_rows(path, METRICS["predicted_nps"], Settings()))


def scores(rows):
    return [(row.conversation_id, row.value) for row in rows if isinstance(row, RatingRow)]


def qualtrics(*responses):
    names = ["RecordedDate", "Status", "Finished", "Q1", "Q2_NPS_GROUP", "Q2", "chat_id"]
    questions = [
        "Datum",
        "Typ",
        "Fertig",
        "Zufrieden?",
        "Weitersagen? - Gruppe",
        "Weitersagen?",
        "x",
    ]
    about = [json.dumps({"ImportId": name, "timeZone": "Asia/Tokyo"}) for name in names]
    return [names, questions, about, *(["2026-05-02 09:00:00", *row] for row in responses)]


@pytest.mark.parametrize("kind", FORMATS)
def test_labels_are_read_in_each_format_under_usual_names(tmp_path, kind):
    rows = [
        ["Chat ID", "Criterion", "Label", "Reviewer", "Comment"],
        ["007", "Accurate", "Pass", "NA", "ok"],
    ]
    assert labels(save(tmp_path, rows, kind)) == [
        RatingRow("007", "accurate", "success", "NA", note="ok")
    ]


def test_labels_may_have_a_column_for_each_metric(tmp_path):
    rows = [["id", "rater", "Utility", "Relevant"], ["a", "r", 3, "no"], ["b", "r", "", "n/a"]]
    found = labels(save(tmp_path, rows, "xlsx"))
    assert scores(found) == [("a", "3"), ("a", "fail"), ("b", "not_applicable")]


def test_a_bad_line_of_json_costs_only_itself(tmp_path):
    line = json.dumps({"conversation_id": 12, "metric": "accurate", "value": True, "rater": "r"})
    first, broken, last = labels(save(tmp_path, f"{line}\n{line[:20]}\n{line}\n", "jsonl"))
    assert (scores([first, last]), broken.line) == ([("12", "success")] * 2, 2)


def test_the_dates_of_all_labels_tell_day_from_month(tmp_path):
    header = ["conversation_id", "metric", "value", "rater", "rated_at"]
    rows = [["a", "utility", 3, "r", day] for day in ("03/04/2026", "25/04/2026")]
    assert labels(save(tmp_path, [header, *rows]))[0].rated_at.month == 4


def test_a_judges_rows_in_our_own_export_do_not_become_labels(tmp_path):
    rows = [
        ["conversation_id", "metric", "source", "rater", "status", "value"],
        ["a", "utility", "judge", "m", "scored", 2],
        ["b", "utility", "human", "r", "not_applicable", ""],
    ]
    assert scores(labels(save(tmp_path, rows))) == [("b", "not_applicable")]


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(ChatgaugeError, match="has no column rater"):
        labels(save(tmp_path, [["conversation_id", "metric", "value"], ["a", "utility", 3]]))


def test_intents_are_read_under_usual_names(tmp_path):
    path = save(tmp_path, [["Session ID", "Topic"], ["007", "Refund"]], "parquet")
    assert list(read_intent_rows(path, Settings())) == [("007", "Refund")]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_qualtrics_gives_the_score_and_not_its_group(tmp_path, kind):
    rows = qualtrics([0, 1, 5, 3, 10, "a"], [0, 1, 2, 1, 0, "b"], [1, 1, 5, 3, 9, "preview"])
    found = survey(save(tmp_path, rows, kind))
    assert scores(found) == [("a", "10"), ("b", "0")]
    assert found[-1].rated_at == datetime(2026, 5, 2, tzinfo=UTC)


def test_an_unfinished_response_does_not_replace_a_finished_one(tmp_path):
    rows = qualtrics([0, 1, 5, 3, 9, "a"], [0, 0, "", 1, 2, "a"], [0, 0, "", "", "", "a"])
    assert scores(survey(save(tmp_path, rows))) == [("a", "9")]


def test_surveymonkey_is_read_with_labelled_ends_and_a_question_over_several_columns(tmp_path):
    rows = [
        [
            "Respondent ID",
            "End Date",
            "Would you recommend us?",
            "",
            "Why recommend us?",
            "chat_id",
        ],
        ["", "", "Not at all likely - 0", "Extremely likely - 10", "Open-Ended Response", ""],
        ["11", "03/04/2026 09:00:00 AM", "Not at all likely - 0", "", "Slow", "a"],
        ["12", "03/05/2026 09:00:00 AM", "", "Extremely likely - 10", "Quick", "b"],
    ]
    found = survey(save(tmp_path, rows))
    assert (scores(found), len(found)) == ([("a", "0"), ("b", "10")], 2)


def test_delighted_takes_the_id_from_the_properties_and_only_nps_scores(tmp_path):
    answers = [
        ("nps", 0, {"conversation_id": "a"}),
        ("csat", 5, {"conversation_id": "b"}),
        ("nps", 8, None),
    ]
    records = [
        {"id": "1", "survey_type": kind, "score": score, "person_properties": properties}
        for kind, score, properties in answers
    ]
    other_scale, no_id, answer = survey(save(tmp_path, json.dumps(records, indent=1), "json"))
    assert scores([answer]) == [("a", "0")]
    assert "not nps" in other_scale.cause
    assert no_id.cause == "conversation_id is empty"


@pytest.mark.parametrize("name", ["score", "csat", "How likely are you to recommend us?"])
def test_scores_from_one_to_five_do_not_pass_as_nps(tmp_path, name):
    rows = [["a", 5], ["b", 4], ["c", 1]]
    with pytest.raises(ChatgaugeError, match="CSAT"):
        survey(save(tmp_path, [["conversation_id", name], *rows]))
    assert len(scores(survey(save(tmp_path, [["conversation_id", "nps"], *rows])))) == 3


@pytest.mark.parametrize("score", ["11", "-1", "7.5", "4/5", "Likely"])
def test_a_score_off_the_scale_is_rejected(tmp_path, score):
    [row] = survey(save(tmp_path, [["conversation_id", "score"], ["a", score]]))
    assert "from 0 to 10" in row.cause


def test_rows_wait_for_their_conversation_and_attach_when_it_arrives(workspace):
    rows = {
        "labels": ["007", "utility", 2, "r", ""],
        "surveys": ["007", 0],
        "intents": ["007", "refund"],
    }
    for what, row in rows.items():
        assert "1 match no conversation yet" in workspace.import_rows(what, [row]).out
    assert workspace.json("report", "nps")["survey"]["n"] == 0
    workspace.load([chat("007")])
    assert workspace.json("report", "nps")["survey"]["n"] == 1
    assert workspace.facts()["007"]["intent"] == "refund"
    assert {row["source"] for row in workspace.exported("ratings")} == {"human", "survey"}
    assert "match no" not in workspace.import_rows("labels", [rows["labels"]]).out


def test_a_yes_or_no_about_recommending_is_not_the_score(tmp_path):
    header = ["conversation_id", "Would recommend", "Why recommend us?", "score"]
    rows = [["a", 1, "", 9], ["b", 0, "", 3], ["c", 1, "", 8]]
    assert scores(survey(save(tmp_path, [header, *rows]))) == [("a", "9"), ("b", "3"), ("c", "8")]
    with pytest.raises(ChatgaugeError, match="no score is above 5"):
        survey(save(tmp_path, [row[:3] for row in [header, *rows]]))
