import time
from unittest.mock import MagicMock

import pytest

from dashboard import access
from pipeline.cli.hosting.login import login_for
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import parse_settings
from pipeline.project import Project

WHOLE = """
[dashboard]
url = "https://Quality.example.com:443/"
admins = ["Kim@example.com"]
reviewers = ["@example.com"]
viewers = ["intern@example.com", "kim@example.com"]
[dashboard.login]
issuer = "https://id.example.com"
client_id = "chatgauge"
"""


@pytest.fixture(autouse=True)
def _secret(monkeypatch):
    monkeypatch.setenv("CHATGAUGE_CLIENT_SECRET", "hush")
    monkeypatch.delenv("CHATGAUGE_COOKIE_SECRET", raising=False)


def login(workspace, settings, host="127.0.0.1"):
    workspace.configure(settings)
    return login_for(Project(workspace.folder), host)


@pytest.mark.parametrize(
    ("claims", "role"),
    [
        ({"email": "KIM@example.com"}, "admin"),
        ({"email": "new@example.com"}, "reviewer"),
        ({"email": "intern@example.com"}, "viewer"),
        ({"email": "\N{KELVIN SIGN}im@example.com"}, "reviewer"),
        ({"email": "kim@sub.example.com"}, None),
        ({"email": "kim@example.com@example.org"}, None),
        ({"email": "@example.com"}, None),
        ({"email": None}, None),
        ({"email_verified": "true"}, "admin"),
        ({"email_verified": "false"}, None),
        ({"email_verified": None}, None),
        ({"iat": 0}, None),
        ({"is_logged_in": False}, None),
    ],
)
def test_a_role_goes_to_a_fresh_verified_email_and_its_own_entry_beats_its_domain(claims, role):
    usual = {"is_logged_in": True, "email": "kim@example.com", "email_verified": True}
    visitor = parse_settings(WHOLE).dashboard.visitor({**usual, "iat": time.time(), **claims})
    assert (visitor.role, bool(visitor.refusal)) == (role, role is None)


def test_each_write_is_checked_against_the_settings_of_that_moment(workspace, monkeypatch):
    claims = {"is_logged_in": True, "email": "a@example.com", "email_verified": True}
    user = MagicMock(to_dict=lambda: {**claims, "iat": time.time()})
    user.__contains__.side_effect = claims.__contains__
    monkeypatch.setattr("streamlit.user", user)
    monkeypatch.setenv("CHATGAUGE_PROJECT", str(workspace.folder))
    workspace.configure(WHOLE)
    access.require("reviewer")
    with pytest.raises(ChatgaugeError, match="takes the admin role"):
        access.require("admin")
    workspace.configure(WHOLE.replace("intern@", "a@"))
    with pytest.raises(ChatgaugeError, match="takes the reviewer role"):
        access.require("reviewer")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "quality.example.com"])
def test_another_address_needs_login(workspace, host):
    with pytest.raises(ChatgaugeError, match="needs login"):
        login(workspace, "", host)
    assert login(workspace, WHOLE, host).url == "https://quality.example.com"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('dashboard.url = "https://quality.example.com"', "dashboard.url needs login"),
        ('dashboard.admins = ["kim@example.com"]', "need login"),
        ("[dashboard.login]", "dashboard.url .*issuer.*client_id.*someone in dashboard.admins"),
        (WHOLE.replace("https://Q", "http://Q"), "must start with https"),
        (WHOLE.replace('"@example.com"', '"example.com"'), "whole domain"),
        (WHOLE + 'client_secret = "hush"', "does not belong in this file"),
        (WHOLE + 'client_secret_file = "missing"', "must hold a secret"),
    ],
)
def test_half_a_login_is_refused_with_what_is_missing(workspace, settings, words):
    with pytest.raises(ChatgaugeError, match=words) as refusal:
        login(workspace, settings)
    assert "hush" not in str(refusal.value)


def test_half_a_login_stops_the_dashboard_and_not_the_other_commands(workspace, monkeypatch):
    monkeypatch.delenv("CHATGAUGE_CLIENT_SECRET")
    workspace.configure(WHOLE)
    refused = workspace.attempt("dashboard", "--no-browser")
    assert (refused.code, "$CHATGAUGE_CLIENT_SECRET" in refused.err) == (1, True)
    workspace.do("status")


def test_a_secret_that_others_can_read_is_refused(workspace):
    (path := workspace.folder / "secret").write_text("hush")
    path.chmod(0o644)
    with pytest.raises(ChatgaugeError, match="chmod 600"):
        login(workspace, WHOLE + 'client_secret_file = "secret"')


def test_sign_ins_outlast_a_restart_but_not_a_change_of_provider(workspace):
    first = login(workspace, WHOLE)
    assert login(workspace, WHOLE) == first
    assert login(workspace, WHOLE.replace("//id.", "//new.")).cookie_secret != first.cookie_secret
    assert "hush" not in repr(first)
