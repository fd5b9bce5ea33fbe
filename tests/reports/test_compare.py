"""One project holds every case, each under model names of its own."""

import json
import re

import numpy as np
import pytest
from scipy import stats

from benchmarks.comparison import tally
from benchmarks.comparison_worlds import World
from tests.support.browser import CHROMIUM, chromium, open_page, serving, wait_for
from tests.support.workspace import Workspace, chat

PAIRS = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [25, 14, 2, 9], axis=0).T
MARKUP = "<img src=x onerror=alert(1)>"
SETTINGS = """
[better]
waits = "lower"
[metrics.tone]
definition = "How the assistant sounded."
choices = ["warm", "curt"]
"""


def batch(model, n, tenths, outcome="resolved", name="", **fields):
    """`n` conversations, of which so many in ten have the outcome."""
    return [
        said(f"{model}{name}-{i}", model, {outcome: i % 10 < tenths}, **fields) for i in range(n)
    ]


def said(id_, model, outcomes, **fields):
    return chat(
        id_, "Where is my parcel?", "It comes on Friday.", model=model, outcomes=outcomes, **fields
    )


def conversations():
    for model, results in zip(("base", "tuned"), PAIRS, strict=True):
        for task, won in enumerate(results):
            yield said(f"{model}{task}", model, {"resolved": bool(won)}, task_id=str(task))
    for model, easy, hard in (("lucky", 90, 30), ("unlucky", 30, 90)):
        yield from batch(model, easy, 9, name="e", agent="easy")
        yield from batch(model, hard, 3, name="h", agent="hard")
    for model, first, second in (("old", 2, 8), (MARKUP, 8, 2)):
        yield from batch(model, 40, first, name="o", agent="orders")
        yield from batch(model, 40, second, name="b", agent="billing")
    yield from batch("here", 20, 1, agent="one")
    yield from batch("there", 20, 9, agent="other")
    yield from batch("before", 60, 9, day="2026-04-01")
    for model in ("before", "during"):
        yield from batch(model, 60, 3, name="outage", day="2026-04-02")
    for model, tenths in (("few", 0), ("many", 9)):
        yield from batch(model, 20, tenths, "zorbs", tags={"period": model})
        yield from batch(f"{model}-waits", 20, tenths, "waits")
    for user in range(4):
        yield from batch(f"fans{user % 2}", 20, 10 * (user % 2), name=user, user_id=f"u{user}")
    for model, day in (("may", "2026-05-01"), ("june", "2026-06-01")):
        yield from batch(model, 40, 5, day=day)


def verdicts():
    for i in range(40):
        yield from (
            (f"may-{i}", "utility", 2 + i % 2, "mild"),
            (f"june-{i}", "utility", 1 + i % 2, "harsh"),
        )
        yield f"old{'ob'[i % 2]}-{i}", "utility", i % 4, "mild"
        yield f"{MARKUP}{'ob'[i % 2]}-{i}", "utility", i % 4, "mild"
        yield f"luckye-{i}", "tone", "warm", "mild"
        yield f"unluckye-{i % 30}", "tone", "curt", "mild"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("compare") / "project")
    workspace.configure(SETTINGS)
    workspace.import_rows("verdicts", verdicts())
    workspace.load(conversations())
    return workspace


def row_of(report, metric="resolved"):
    return next(row for row in report["metrics"] if row["metric"] == metric)


def gated(project, *arguments):
    result = project.attempt("compare", *arguments, "--fail-on-regression", "--json")
    return result.code, json.loads(result.out), result.err


def test_sides_that_share_tasks_are_paired_and_a_gain_passes_the_gate(project):
    code, report, _ = gated(project, "base", "tuned")
    row, expected = row_of(report), stats.ttest_rel(*PAIRS[::-1]).confidence_interval()
    assert (code, report["paired"], row["verdict"]) == (0, True, "higher")
    assert (row["a"], row["b"], row["difference"]) == pytest.approx((0.54, 0.78, 0.24))
    assert (row["low"], row["high"]) == pytest.approx(tuple(expected), abs=0.02)

    reverse = project.attempt("compare", "tuned", "base", "--fail-on-regression")
    assert reverse.code == 3
    assert reverse.out.startswith("base is worse than tuned: Resolved is 24.0 points lower (")


def test_harder_traffic_does_not_count_against_a_model_unless_asked(project):
    code, report, _ = gated(project, "lucky", "unlucky")
    row = row_of(report)
    assert (code, row["verdict"]) == (0, "unclear")
    assert (row["raw"], row["mix"], row["difference"]) == pytest.approx((-0.3, -0.3, 0))
    assert 0.1 < row["detectable"] < 0.3
    assert row["more_needed"] > 1_000
    assert row_of(project.json("compare", "lucky", "unlucky", "--no-adjust"))["verdict"] == "lower"


def test_each_answer_of_a_choice_is_compared(project):
    report = project.json("compare", "lucky", "unlucky")
    called = [row_of(report, f"tone={answer}")["verdict"] for answer in ("warm", "curt")]
    assert called == ["lower", "higher"]


def test_an_outage_during_a_roll_out_is_not_the_new_models_fault(project):
    row = row_of(project.json("compare", "before", "during"))
    assert (row["raw"], row["difference"]) == pytest.approx((-0.3, 0))


def test_a_loss_for_one_agent_is_said_first_and_fails_the_gate_though_it_evens_out(project):
    code, report, _ = gated(project, "old", MARKUP)
    assert (code, row_of(report)["verdict"]) == (3, "unclear")
    assert report["headline"].endswith("is better for orders and worse for billing.")


@pytest.mark.parametrize(
    ("sides", "metric", "obstacle"),
    [
        (("here", "there"), "resolved", "different_traffic"),
        (("fans0", "fans1"), "resolved", "too_few"),
        (("may", "june"), "utility", "different_judges"),
    ],
)
def test_what_cannot_be_compared_gets_no_verdict_and_does_not_pass(
    project, sides, metric, obstacle
):
    code, report, _ = gated(project, *sides)
    row = row_of(report, metric)
    assert (code, row["verdict"], row["obstacle"]) == (1, "unclear", obstacle)


def test_the_gate_asks_which_way_is_better_and_takes_the_answer(project):
    code, report, message = gated(project, "few", "many", "--by", "tag:period")
    assert (code, row_of(report, "zorbs")["verdict"]) == (1, "higher")
    assert "under [better]" in message
    assert gated(project, "few-waits", "many-waits")[0] == 3


def test_a_measured_step_between_judges_is_taken_out_of_two_periods(workspace):
    workspace.import_rows(
        "verdicts", [*verdicts(), *((f"may-{i}", "utility", 1 + i % 2, "harsh") for i in range(12))]
    )
    workspace.load(one for one in conversations() if one["model"] in ("may", "june"))
    report = workspace.json("compare", "2026-05", "2026-06-01..2026-06-15", "--by", "period")
    row = row_of(report, "utility")
    assert (row["raw"], row["judge_step"], row["difference"]) == pytest.approx((-1, -1, 0))
    assert (row["verdict"], row["obstacle"]) == ("unclear", None)


def test_the_gate_waits_for_a_judge_that_has_scored_nothing(workspace):
    workspace.load(one for one in conversations() if one["model"] in ("base", "tuned"))
    workspace.configure('[judge]\nmodel = "not-called"')
    code, _, message = gated(workspace, "base", "tuned")
    assert (code, "has not scored both sides" in message) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("few", "x", "--by", "tag:period"), "There are: few, many"),
        (("few", "many", "--by", "plan"), "There is no tag plan"),
        (("2026-05", "2026-05-31..2026-06-02", "--by", "period"), "share days"),
        (("2026-05", "last week", "--by", "period"), "is not a period"),
        (("2026-05", "2026-09", "--by", "period"), "No conversation falls in 2026-09"),
    ],
)
def test_sides_that_make_no_sense_are_explained(project, arguments, words):
    result = project.attempt("compare", *arguments)
    assert (result.code, words in result.err) == (1, True)


def test_the_report_stands_alone_and_keeps_names_as_text(project, tmp_path):
    project.do("compare", "old", MARKUP, "--html", path := tmp_path / "report.html")
    html = path.read_text(encoding="utf-8")
    assert "better for orders and worse for billing" in html
    assert "Utility, from lowest to highest" in html
    assert not re.search(r"<img|<script|<link|https?:|Where is my parcel", html)


@pytest.mark.parametrize(
    "world",
    [World(60, 60, harder_for_b=True, daily_sample=7), World(60, 60, tasks=20)],
    ids=["harder traffic, sampled", "repeated tasks"],
)
def test_the_same_model_on_both_sides_is_seldom_called_different(world):
    shares = tally(world, draws=60)
    assert max(shares[family] for family in ("primary", "other", "segment")) <= 0.1
    assert 0.92 < shares["covers other"] < 0.985


@pytest.mark.skipif(CHROMIUM is None, reason="Install chromium.")
def test_a_link_opens_its_sides_with_their_pairs_and_the_report_downloads(project):
    with serving("dashboard", "--project", project.folder) as url, chromium() as browser:
        page = open_page(browser, url)
        page.goto("/compare?by=model&a=base&b=tuned&dates=All+dates")
        wait_for(page, "Every measure")
        assert page.get_by_role("heading", name="tuned is better than base").is_visible()
        links = [a.get_attribute("href") for a in page.get_by_role("link", name="Read").all()]
        assert [link.split("id=")[1] for link in links] == ["base25", "tuned25"]
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report").click()
        assert "tuned is better than base" in download.value.path().read_text(encoding="utf-8")
