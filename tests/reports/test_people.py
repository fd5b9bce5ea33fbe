import pytest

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
