import polars as pl
from polars.testing import assert_frame_equal

from pipeline.jobs.alert_cache import forget_alerts, remembered
from pipeline.jobs.publish import current_manifest, warehouse_folder
from pipeline.model.alert import Watched
from pipeline.model.series import Series
from pipeline.project import Project
from pipeline.reports.alerts import history
from tests.alerts.conftest import A_DAY, DAYS, day, traffic


def listed(workspace, *options):
    found = workspace.json("report", "alerts", *options)
    return [(alert["metric"], alert["segment"], alert["since"], alert["status"]) for alert in found]


def test_an_alert_says_what_moved_where_and_what_else_changed(troubled):
    troubled.do("note", "New refund tool", "--day", day(DAYS - 1))
    troubled.do("note", "Long before", "--day", day(3))
    [alert] = troubled.json("report", "alerts")
    assert (alert["metric"], alert["segment"], alert["day"]) == (
        "resolved",
        "agent=billing",
        day(DAYS),
    )
    assert (round(alert["usual"], 3), round(alert["change"], 3)) == (0.875, -0.875)
    assert [mark["text"] for mark in alert["around_then"]] == ["New refund tool"]
    assert len(alert["examples"]) == 3
    assert set(alert["examples"]) < {
        f"a-{d}-{n}" for d in (DAYS, DAYS + 1) for n in range(0, A_DAY, 2)
    }
    assert "Agent billing: Resolved (outcome) fell" in troubled.do("report", "alerts").out
    assert listed(troubled, "--to", day(DAYS - 1)) == []


def test_an_acknowledgement_survives_late_data_that_moves_the_start(troubled):
    troubled.do("acknowledge", f"{day(DAYS)}-resolved", "--by", "Tester")
    troubled.load(traffic([DAYS - 1], failing=True))
    assert listed(troubled) == [("resolved", "agent=billing", day(DAYS - 1), "acknowledged")]
    assert "report alerts" in troubled.attempt("acknowledge", "no-such-alert").err
    troubled.do("acknowledge", f"{day(DAYS - 1)}-resolved", "--undo")
    assert listed(troubled)[0][-1] == "open"


def test_choices_and_the_coverage_of_imported_verdicts_are_watched(calm):
    calm.configure('[metrics.tone]\ndefinition = "The tone."\nchoices = ["warm", "curt"]')
    verdicts = [
        (f"a-{d}-{n}", "tone", "curt" if n < 2 or d in (9, 10) else "warm", "their-judge")
        for d in range(15)
        for n in range(A_DAY)
    ]
    calm.import_rows("verdicts", verdicts)
    assert listed(calm) == [
        ("judge_coverage", "all", day(15), "open"),
        ("tone", "all", day(9), "recovered"),
    ]


def test_one_user_who_fails_again_and_again_is_no_incident(calm):
    burst = [one | {"user_id": "u1"} for one in traffic([DAYS], failing=True, batch="b", size=120)]
    calm.load([*traffic([DAYS]), *burst])
    assert listed(calm) == []


def test_notes_are_masked_and_masked_again(calm):
    calm.do("note", "Fixed the walrus plan for kim@example.com", "--day", day(3))
    calm.configure("[privacy.patterns]\nPLAN = 'walrus'")
    calm.do("remask")
    [note] = calm.json("timeline")
    assert note["text"] == "Fixed the [PLAN_1] plan for [EMAIL_1]"
    assert b"the walrus plan" not in calm.stored_bytes()
    assert calm.attempt("note", " ").code == calm.attempt("note", "--remove", 99).code == 1
    calm.do("note", "--remove", note["id"])
    assert calm.json("timeline") == []


def test_alerts_are_kept_until_the_facts_change(calm):
    turns = Watched(Series("turns", "signal", bounds=(0, float("inf"))))
    project, derived = Project(calm.folder), []

    def kept():
        manifest = current_manifest(project)
        return remembered(project, manifest, "test", Watched, lambda: derived.append(1) or turns)

    assert (kept(), kept(), len(derived)) == (turns, turns, 1)
    calm.import_rows("surveys", [("a-1-1", 9)])
    assert (kept(), len(derived)) == (turns, 2)


def test_a_label_has_its_own_day_read_again_and_starts_no_search(troubled, hook, monkeypatch):
    # With a judge, a label outside the sample asks for a verdict.
    troubled.use_judge(hook, "daily_sample = 1")
    troubled.import_rows("verdicts", [("a-0-0", "utility", 1, "their-judge")])
    before, read, real = listed(troubled), [], history.watched_sums
    monkeypatch.setattr(history, "watched_sums", lambda *a: read.extend(a[-1]) or real(*a))
    monkeypatch.delattr(history, "findings")
    troubled.import_rows("labels", [(f"a-5-{n}", "utility", 1, "Tester") for n in range(A_DAY)])
    assert (listed(troubled), [str(one) for one in read]) == (before, [day(5)])


def test_the_kept_daily_sums_equal_those_read_afresh(calm):
    def kept():
        calm.json("report", "alerts")
        [path] = warehouse_folder(Project(calm.folder)).glob("alerts-sums-*")
        return path, pl.read_parquet(path)

    def of_users(days):
        chats = traffic(days, batch="b")
        return [one | {"user_id": f"u{n % 50}"} for n, one in enumerate(chats)]

    # A new day, of other users, settles whether those of a week before came back.
    calm.load(of_users(range(8, DAYS)))
    calm.load([*traffic([DAYS]), *traffic([2], failing=True, batch="late")])
    path, in_steps = kept()
    forget_alerts(Project(calm.folder))
    path.write_bytes(b"damaged")
    assert_frame_equal(in_steps, kept()[1], check_row_order=False)
