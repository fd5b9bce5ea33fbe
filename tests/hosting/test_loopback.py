"""The dashboard as it starts by default, for someone with loose Streamlit settings of their own."""

from urllib.parse import urlsplit

import psutil
import pytest

from tests.hosting.asking import ask
from tests.support.browser import open_page, serving, wait_for
from tests.support.workspace import Workspace, chat

OWN_SETTINGS = """
browser.gatherUsageStats = true
server.address = "127.0.0.2"
server.enableAgentApi = true
theme.font = "Elsewhere:http://fonts.localhost/font.css"
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("alone") / "project")
    workspace.load([chat("c1"), chat("c2")])
    return workspace


@pytest.fixture(scope="module")
def url(workspace):
    (workspace.inputs / ".streamlit").mkdir()
    (workspace.inputs / ".streamlit/config.toml").write_text(OWN_SETTINGS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(workspace.inputs))
        patch.setenv("STREAMLIT_SERVER_ADDRESS", "127.0.0.2")
        patch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "elsewhere")
        with serving("dashboard", "--project", workspace.folder, cwd=workspace.inputs) as url:
            patch.undo()
            yield url


def test_it_listens_on_loopback_alone(url):
    port = urlsplit(url).port
    (server,) = (child for child in psutil.Process().children() if str(port) in child.cmdline())
    listening = [c.laddr for c in server.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", port)]


@pytest.mark.parametrize("path", ["/", "/media/a.html", "/_stcore/metrics", "/_stcore/stream"])
def test_every_route_refuses_another_host_or_origin(url, path):
    assert ask(url, path, Host="localhost:8000", Origin="http://localhost:8000").status != 403
    assert ask(url, path, Host="other.localhost").status == 403
    assert ask(url, path, Origin="http://localhost:8000").status == 403


def test_pages_may_load_from_no_other_host(url):
    assert "default-src 'self'" in ask(url, "/").getheader("content-security-policy")


@pytest.mark.thorough
def test_a_name_is_asked_for_once_and_nothing_is_sent_elsewhere(browser, workspace, url):
    page, elsewhere, name = open_page(browser, url), [], 'Zoë "Z" </script>'
    page.route(lambda to: not to.startswith(url), lambda route: elsewhere.append(route.request.url))
    page.on("console", lambda said: "Security Policy" in said.text and elsewhere.append(said.text))
    page.goto("/review?label=Utility")
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    wait_for(page, "Where is the parcel")
    page.wait_for_function("document.cookie.includes('chatgauge_name')")

    page.reload()
    wait_for(page, "Where is the parcel")
    page.keyboard.type("2")
    wait_for(page, "Saved for")
    assert [row["rater"] for row in workspace.exported("ratings")] == [name]
    assert elsewhere == []
