from dataclasses import replace

import pytest

from pipeline.alerting.message import message
from pipeline.model.alert import Segment
from pipeline.model.filters import Filters
from pipeline.project import Project
from pipeline.reports.alerts.report import alerts
from pipeline.reports.view import View
from tests.alerts.conftest import DAYS, SECRET, day, traffic


@pytest.fixture
def settings(hook, monkeypatch):
    monkeypatch.setenv("TEAM_HOOK", f"{hook.url}/team?key={SECRET}")
    return '[alerts]\nurl_envs = ["TEAM_HOOK"]\n'


def test_an_alert_goes_once_to_each_destination_though_one_was_down(calm, hook, settings):
    calm.configure(f'{settings}urls = "{hook.url}/other"\ndashboard_url = "{hook.url}/board/"')
    calm.do("note", "A user said narwhal", "--day", day(DAYS))
    hook.down = ["/team"]
    failed = calm.load(traffic([DAYS + 1, DAYS + 2], failing=True))
    assert "Could not send an alert to $TEAM_HOOK" in failed.err
    assert [path for path, _ in hook.received] == ["/other"]

    hook.down = []
    # The late day moves the incident's start.
    retried = calm.load(traffic([DAYS], failing=True))
    assert calm.json("report", "alerts")[0]["since"] == day(DAYS)
    calm.do("run")
    assert [path for path, _ in hook.received] == ["/other", f"/team?key={SECRET}"]

    text = hook.received[1][1]
    assert "Agent billing: Resolved (outcome) fell from 87.5% to 0.0%" in text
    assert f"{hook.url}/board/alerts?alert={day(DAYS)}-resolved" in text
    assert "a note on the timeline" in text
    assert not any(word in text for word in ("walrus", "narwhal"))
    assert SECRET not in failed.err + failed.out + retried.err + retried.out
    assert SECRET.encode() not in calm.stored_bytes()


def test_a_backfill_sends_nothing_then_or_later(workspace, hook, settings):
    workspace.configure(settings)
    days = range(DAYS - 9, DAYS)
    workspace.load([*traffic(days), *traffic([DAYS, DAYS + 1], failing=True)])
    assert "1 alert is open" in workspace.do("run").err
    assert hook.received == []


def test_an_alert_from_long_ago_is_not_sent(calm, hook, settings):
    calm.configure(f"{settings}send_within_days = 3")
    assert "1 alert is open" in calm.load(traffic([DAYS, DAYS + 1], failing=True)).err
    assert hook.received == []


def test_a_message_withholds_the_name_of_a_discovered_intent(troubled):
    project = Project(troubled.folder)
    [alert] = alerts(View(project), Filters())
    move = replace(alert.lead, segment=Segment("intent", "walrus parcel"))
    words = " ".join(message(project, replace(alert, moves=(move, alert.lead, move))))
    assert "Intent (named in the dashboard)" in words
    assert "walrus" not in words


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('url_envs = ["NOT_SET"]', "$NOT_SET: it is empty or not set"),
        (f'urls = ["{SECRET}"]', "entry 1 of alerts.urls: it is not the URL of a known service"),
        (f'url_envs = ["json://127.0.0.1/{SECRET}"]', "names of environment variables"),
        ("", "nowhere to send"),
    ],
)
def test_a_wrong_destination_is_explained_and_never_quoted(workspace, line, said):
    workspace.configure(f"[alerts]\n{line}")
    result = workspace.attempt("send-test-alert")
    assert (result.code, said in result.err, SECRET in result.err) == (1, True, False)


def test_a_test_message_arrives(workspace, hook, settings):
    workspace.configure(settings)
    assert workspace.do("send-test-alert").out == "Sent to $TEAM_HOOK.\n"
    assert len(hook.received) == 1
