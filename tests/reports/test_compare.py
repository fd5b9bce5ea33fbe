import numpy as np
import pytest
from scipy import stats

from tests.support.workspace import chat


def resolved_row(report):
    return next(row for row in report["metrics"] if row["metric"] == "resolved")


def outcome(id_, model, resolved, **fields):
    texts = "Where is my parcel?", "Here."
    return chat(id_, *texts, model=model, outcomes={"resolved": bool(resolved)}, **fields)


def test_sides_that_share_tasks_are_paired(workspace):
    a, b = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [50, 20, 4, 26], axis=0).T
    workspace.load(
        outcome(f"{model}{task}", model, won, task_id=str(task))
        for model, results in {"a": a, "b": b}.items()
        for task, won in enumerate(results)
    )
    report = workspace.json("compare", "a", "b")

    row, expected = resolved_row(report), stats.ttest_rel(b, a).confidence_interval()
    assert (report["paired"], row["verdict"]) == (True, "higher")
    assert (row["a"], row["b"], row["difference"]) == pytest.approx((0.54, 0.70, 0.16))
    assert (row["low"], row["high"]) == pytest.approx(tuple(expected), abs=0.005)
    assert resolved_row(workspace.json("compare", "b", "a"))["verdict"] == "lower"


def test_harder_traffic_does_not_count_against_a_model(workspace):
    sizes = {("a", "easy"): 300, ("a", "hard"): 100, ("b", "easy"): 100, ("b", "hard"): 300}
    workspace.load(
        outcome(f"{model}-{agent}-{n}", model, n % 10 < (9 if agent == "easy" else 3), agent=agent)
        for (model, agent), size in sizes.items()
        for n in range(size)
    )
    row = resolved_row(workspace.json("compare", "a", "b"))
    assert row["b"] - row["a"] == pytest.approx(-0.3)
    assert (row["difference"], row["verdict"]) == (pytest.approx(0, abs=1e-9), "unclear")


def test_sides_that_did_different_work_get_no_verdict(workspace):
    workspace.load(outcome(f"{m}{n}", m, m == "b", agent=m) for m in "ab" for n in range(40))
    row = resolved_row(workspace.json("compare", "a", "b"))
    assert (row["verdict"], "too little traffic of the same kind" in row["note"]) == (
        "unclear",
        True,
    )


def test_any_tag_can_be_compared_and_an_unknown_value_is_explained(workspace):
    workspace.load(
        outcome(f"{plan}{n}", "m", plan == "pro" or n % 2, tags={"plan": plan})
        for plan in ("free", "pro")
        for n in range(40)
    )
    assert resolved_row(workspace.json("compare", "free", "pro", "--by", "plan"))["b"] == 1
    assert "higher" in workspace.do("compare", "free", "pro", "--by", "plan").out
    assert "There are: free, pro" in workspace.attempt("compare", "free", "x", "--by", "plan").err
