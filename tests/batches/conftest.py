import shutil

import pytest

from pipeline.project import Project
from pipeline.store.ratings import read_ratings
from tests.batches.server import BatchServer
from tests.support.workspace import Workspace, chat

IDS = ["old1", "old2", "old3", "new1", "new2", "new3"]


class Pending(Workspace):
    """Six conversations on two days, and a judge that has yet to be asked."""

    def judge(self, extra="", model="gpt-6-luna"):
        self.use_judge(self.server, f'metrics = ["utility", "accurate"]\n{extra}', model)

    def cells(self, metric="utility"):
        with Project(self.folder).store.read() as connection:
            ratings = read_ratings(connection, IDS)
        return {one.conversation_id: one for one in ratings if one.metric == metric}

    def statuses(self):
        return [batch["status"] for batch in self.json("batch", "list")]


@pytest.fixture
def server():
    with BatchServer() as running:
        yield running


@pytest.fixture(scope="session")
def _loaded(tmp_path_factory):
    workspace = Pending(tmp_path_factory.mktemp("batch") / "project")
    with BatchServer() as workspace.server:
        workspace.judge()
        chats = [chat(id_, day="2026-03-01" if "old" in id_ else "2026-03-02") for id_ in IDS]
        assert "pending 6" in workspace.do("run", workspace.write(chats), "--no-judge").out
        assert workspace.server.requests == []
    return workspace.folder


@pytest.fixture
def pending(_loaded, server, tmp_path):
    workspace = Pending(tmp_path / "pending")
    shutil.copytree(_loaded, workspace.folder, dirs_exist_ok=True)
    workspace.server = server
    workspace.judge()
    return workspace
