"""A small project with no LLM, whose history ends a few days before today."""

import json
import shutil
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.support.workspace import Workspace, chat

DAYS, A_DAY = 20, 32
START = datetime.now(UTC).date() - timedelta(DAYS + 5)
SECRET = "s3cret-token"


def day(number):
    return str(START + timedelta(number))


def traffic(days, failing=False, batch="a", size=A_DAY):
    """Billing resolves seven in eight, unless it is failing."""
    return [
        chat(
            f"{batch}-{number}-{n}",
            "My walrus parcel is late.",
            "It arrives on Friday.",
            day=day(number),
            agent=("billing", "orders")[n % 2],
            outcomes={"resolved": n % 16 > 1 and not (failing and n % 2 == 0)},
        )
        for number in days
        for n in range(size)
    ]


def copy_of(original, workspace):
    shutil.copytree(original.folder, workspace.folder, dirs_exist_ok=True)
    return workspace


@pytest.fixture(scope="session")
def _calm(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("calm") / "project")
    workspace.load(traffic(range(DAYS)))
    return workspace


@pytest.fixture
def calm(_calm, workspace):
    return copy_of(_calm, workspace)


@pytest.fixture(scope="session")
def _troubled(_calm, tmp_path_factory):
    workspace = copy_of(_calm, Workspace(tmp_path_factory.mktemp("troubled") / "project"))
    workspace.load(traffic([DAYS, DAYS + 1], failing=True))
    return workspace


@pytest.fixture
def troubled(_troubled, workspace):
    """Billing has resolved nothing for two days."""
    return copy_of(_troubled, workspace)


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_down = self.path.startswith(tuple(self.server.down))
        if not is_down:
            self.server.received.append((self.path, f"{body['title']}\n{body['message']}"))
        self.send_response(500 if is_down else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    """A webhook. It refuses the paths in `down`, and keeps the rest in `received`."""
    with HTTPServer(("127.0.0.1", 0), _Hook) as server:
        server.received, server.down = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
