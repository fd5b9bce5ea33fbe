from datetime import UTC, datetime

import pytest

from pipeline.jobs.publish import publish
from pipeline.model.rating import Rating
from pipeline.project import Project
from pipeline.store.ratings import save_ratings
from tests.support.workspace import chat


def test_agreement_pairs_labels_with_verdicts(workspace):
    workspace.load([chat(id_) for id_ in "abcde"])
    workspace.import_rows(
        "verdicts", [(i, "utility", v, "j") for i, v in zip("abcde", "32103", strict=True)]
    )
    workspace.import_rows(
        "labels", [(i, "utility", v, "r") for i, v in zip("abcd", "3200", strict=True)]
    )

    [row] = workspace.json("report", "agreement")
    expected = {"metric": "utility", "judge": "j", "n": 4, "exact": 0.75, "corrected": None}
    assert expected.items() <= row.items()
    assert (row["judge_mean"], row["human_mean"]) == (1.5, 1.25)
    assert "Too few labels" in workspace.do("report", "agreement").out


def test_only_random_labels_correct_the_judges_mean(workspace):
    ids = [f"c{n}" for n in range(120)]
    workspace.load([chat(id_) for id_ in ids])
    workspace.import_rows("verdicts", [(i, "utility", 1 + n % 3, "j") for n, i in enumerate(ids)])
    labels = [(i, "utility", n % 3, "r") for n, i in enumerate(ids[:30])]

    workspace.import_rows("labels", labels)
    assert workspace.json("report", "agreement")[0]["corrected"] is None
    workspace.import_rows("labels", labels, "--random")
    assert workspace.json("report", "agreement")[0]["corrected"]["mean"] == pytest.approx(1)


def test_nps_sets_predictions_beside_surveys(workspace):
    workspace.load([chat("a"), chat("b"), chat("c"), chat("d", outcomes={"nps": 0})])
    workspace.import_rows("surveys", [("a", 10), ("b", 9)])
    workspace.import_rows(
        "verdicts", [(i, "predicted_nps", v, "j") for i, v in zip("abc", "973", strict=True)]
    )

    report = workspace.json("report", "nps")
    assert (report["survey"]["n"], report["survey"]["nps"]) == (3, pytest.approx(100 / 3))
    assert (report["predicted"]["n"], report["predicted"]["nps"]) == (3, pytest.approx(0))
    assert report["paired"] == {"n": 2, "predicted_nps": 50, "survey_nps": 100}


def test_the_configured_judge_outranks_an_imported_one_and_both_are_kept(workspace, judge_server):
    workspace.load([chat("a")])
    workspace.import_rows("verdicts", [("a", "utility", 0, "imported")])
    assert workspace.facts()["a"]["utility"] == 0

    workspace.use_judge(judge_server, 'metrics = ["utility"]')
    workspace.do("run")
    assert workspace.facts()["a"]["utility"] == 3
    assert {r["rater"] for r in workspace.exported("ratings")} == {"imported", "test-model"}


def test_people_are_set_against_each_other_and_corrections_are_not_independent(workspace):
    workspace.load([chat(id_) for id_ in "abc"])
    workspace.import_rows("verdicts", [(i, "utility", 3, "j") for i in "abc"])
    blind = [("a", 3, "r"), ("a", 3, "s"), ("a", 3, "t"), ("b", 0, "r"), ("b", 1, "s")]
    workspace.import_rows("labels", [(i, "utility", value, who) for i, value, who in blind])
    project = Project(workspace.folder)
    later = [("a", "r", "corrected"), ("c", "u", "corrected"), ("b", "u", "settled")]
    ratings = [
        Rating(
            conversation_id=id_,
            metric="utility",
            source="human",
            rater=who,
            judge_version=how,
            revision=1,
            status="scored",
            value="-1",
            selection=how,
            rated_at=datetime.now(UTC),
        )
        for id_, who, how in later
    ]
    with project.store.write() as connection:
        save_ratings(project.store, connection, ratings)
    publish(project)

    [row] = workspace.json("report", "agreement")
    assert (row["n"], row["corrections"]) == (6, 1)
    assert (row["people"]["n"], row["people"]["exact"]) == (2, pytest.approx(0.5))
    assert [miss["conversation_id"] for miss in row["largest_misses"]] == ["c", "b"]


def test_a_fall_is_called_against_the_labels_before_the_period(workspace):
    days = {f"c{n}": "2026-03-02" if n < 60 else "2026-03-20" for n in range(100)}
    workspace.load([chat(id_, day=day) for id_, day in days.items()])
    workspace.import_rows("verdicts", [(f"c{n}", "utility", n % 4, "j") for n in range(100)])
    workspace.import_rows(
        "labels", [(f"c{n}", "utility", n % (4 if n < 60 else 3), "r") for n in range(100)]
    )

    [row] = workspace.json("report", "agreement", "--from", "2026-03-15")
    assert row["n"] == 40
    assert row["trust"]["sentence"].startswith("Time to recalibrate: agreement fell from 1.00")
    assert row["trust"]["fall"]["since"] == "2026-03-20"
    [row] = workspace.json("report", "agreement", "--to", "2026-03-15")
    assert row["trust"]["finding"] == "trust"


def test_the_corrected_score_is_of_the_days_that_have_labels_and_says_so(workspace):
    days = ["2026-03-02"] * 60 + ["2026-03-20"] * 60
    workspace.load([chat(f"c{n}", day=day) for n, day in enumerate(days)])
    verdicts = [(f"c{n}", "utility", 2 + n % 2 if n < 60 else 0, "j") for n in range(120)]
    workspace.import_rows("verdicts", verdicts)
    # Two in three of the labelled ones are the worse kind, which the verdicts reveal.
    drawn = [*range(0, 40, 2), *range(1, 20, 2)]
    labels = [(f"c{n}", "utility", 1 + n % 2, who) for n in drawn for who in "rs"]
    workspace.import_rows("labels", labels, "--random")

    corrected = workspace.json("report", "agreement")[0]["corrected"]
    assert (corrected["mean"], corrected["judge_mean"]) == pytest.approx((1.5, 2.5))
    assert (corrected["n"], corrected["share_covered"]) == (30, 0.5)
    assert "cover 50% of this traffic" in workspace.do("report", "agreement").out


def test_nps_shows_who_answers_and_calibrates_the_prediction_for_everyone(workspace):
    angry = [chat(f"a{n}", "Let me talk to a human.", "Sorry.") for n in range(50)]
    workspace.load([*angry, *(chat(f"c{n}") for n in range(150))])
    predictions = [(f"a{n}", 7) for n in range(50)] + [(f"c{n}", 8) for n in range(150)]
    workspace.import_rows("verdicts", [(i, "predicted_nps", v, "j") for i, v in predictions])
    answers = [(f"a{n}", 0) for n in range(40)] + [(f"c{n}", 10) for n in range(40)]
    workspace.import_rows("surveys", answers)

    report = workspace.json("report", "nps")
    assert (report["survey"]["nps"], report["predicted"]["nps"]) == (0, 0)
    assert report["calibrated"]["nps"] == pytest.approx(50, abs=1)
    assert report["response_rate"]["rate"] == report["trend"][0]["response_rate"] == 0.4
    differing = {t["name"]: t["verdict"] for t in report["responders"]}
    assert (differing["asked_for_human"], differing["score"]) == ("higher", "lower")
    assert differing["turns"] == "unclear"
    assert report["largest_misses"][0]["survey"] == 0
