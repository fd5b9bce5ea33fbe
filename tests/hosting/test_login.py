"""A team's dashboard: behind an HTTPS proxy, under a path, with a provider."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.hosting.asking import ask
from tests.hosting.provider import CLIENT_ID, CLIENT_SECRET, Provider
from tests.hosting.proxy import Proxy
from tests.support.browser import open_page, serving, wait_for
from tests.support.workspace import Workspace, chat

PAT = "pat@example.com"
DATA_ROUTES = ["/gauge/", "/gauge/media/report.html", "/gauge/_stcore/metrics"]


@dataclass
class Team:
    workspace: Workspace
    url: str
    issuer: str
    server: str = ""

    def give(self, **roles):
        lists = "".join(f'{name} = ["{who}"]\n' for name, who in roles.items())
        self.workspace.configure(
            f'[dashboard]\nurl = "{self.url}"\n{lists}[dashboard.login]\nissuer = "{self.issuer}"\n'
            f'client_id = "{CLIENT_ID}"\nclient_secret_file = "client-secret"\n'
        )

    def sign_in(self, page, email, link="", is_verified=True):
        page.goto(f"{self.url}/{link}")
        page.get_by_role("link", name="Sign in").click()
        page.get_by_label("Email").fill(email)
        page.get_by_label("Verified").set_checked(is_verified)
        page.get_by_role("button", name="Go").click()

    def status(self, page, path, method="GET"):
        """As through a proxy that puts its own Host in place of the browser's."""
        cookies = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())
        origin = self.url.removesuffix("/gauge")
        return ask(self.server, path, method, Cookie=cookies, Origin=origin).status

    def is_shut_to(self, page):
        paths = [*DATA_ROUTES, "/gauge/_stcore/stream"]
        return {self.status(page, path) for path in paths} <= {401, 403}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("team") / "project")
    workspace.load([chat("c1"), chat("c2")])
    (workspace.folder / "client-secret").touch(mode=0o600)
    (workspace.folder / "client-secret").write_text(f"{CLIENT_SECRET}\n")
    with Provider() as provider, Proxy(workspace.inputs) as proxy:
        team = Team(workspace, f"{proxy.origin}/gauge", provider.url)
        team.give(admins=PAT)
        with serving("dashboard", "--project", workspace.folder) as team.server:
            proxy.dashboard_port = urlsplit(team.server).port
            yield team


@pytest.fixture(scope="module")
def tab(browser, team):
    return open_page(browser, team.url, ignore_https_errors=True)


@pytest.fixture
def page(tab):
    tab.context.clear_cookies()
    return tab


def test_someone_who_is_not_signed_in_gets_no_page_download_upload_or_session(team, page):
    assert team.is_shut_to(page)
    assert team.status(page, "/gauge/_stcore/upload_file/a/b", "PUT") == 401


@pytest.mark.parametrize(
    ("email", "is_verified", "words"),
    [("sam@example.org", True, "has no role here"), (PAT, False, "has not verified")],
)
def test_signing_in_is_not_enough(team, page, email, is_verified, words):
    team.give(admins=PAT, viewers="@example.com")
    team.sign_in(page, email, is_verified=is_verified)
    page.get_by_text(words).wait_for()
    assert team.is_shut_to(page)


def test_a_viewer_is_refused_a_write(team, page):
    team.give(admins=PAT)
    team.sign_in(page, PAT, "metrics")
    wait_for(page, "Add or reword a metric")
    page.get_by_label("Name", exact=True).fill("tone")
    page.get_by_label("Definition").fill("Was it friendly?")
    page.get_by_label("Definition").blur()
    save = page.get_by_role("button", name="Save the metric")
    expect(save).to_be_enabled(timeout=60_000)

    # The button is still on the screen when the role changes.
    team.give(viewers=PAT)
    save.click()
    wait_for(page, "takes the admin role")
    expect(save).to_be_disabled()
    assert "tone" not in (team.workspace.folder / "chatgauge.toml").read_text()

    page.get_by_role("link", name="Review").click()
    wait_for(page, "Labelling takes the reviewer role")
    page.get_by_role("link", name="Import").click()
    wait_for(page, "Importing takes the admin role")
    assert page.locator("input[type=file]").count() == 0
    assert team.status(page, "/gauge/_stcore/upload_file/a/b", "PUT") == 403
    assert team.status(page, "/gauge/_stcore/stream") == 101

    # Taking login out of the settings shuts the dashboard; it does not open it.
    team.workspace.configure("")
    page.get_by_role("link", name="Conversations").click()
    wait_for(page, "nobody is let in")
    assert page.get_by_text("parcel").count() == 0
    assert team.is_shut_to(page)


def test_a_shared_link_survives_the_sign_in_and_labels_are_signed_with_it(team, page):
    team.give(reviewers="@example.com")
    team.sign_in(page, "Robin@Example.com", "review?label=Utility")
    wait_for(page, "Where is the parcel")
    assert page.get_by_label("Your name").count() == 0
    page.keyboard.type("2")
    wait_for(page, "Saved for")
    assert [row["rater"] for row in team.workspace.exported("ratings")] == ["robin@example.com"]
    assert all(cookie["secure"] for cookie in page.context.cookies())

    page.get_by_role("button", name="Sign out").click()
    page.get_by_text("Sign in to see this dashboard").wait_for()
    assert team.is_shut_to(page)


def test_settings_that_cannot_be_read_let_nobody_in(team, page):
    team.workspace.configure("[dashboard")
    assert team.status(page, "/gauge/") == 503
