import csv
import io
import os

import fastexcel
import pytest

from pipeline.connecting import PASTED_KEY_VARIABLE, connect_judge
from pipeline.export.tables import as_file, frame_of_cells
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from tests.support.judge_server import JudgeServer, error
from tests.support.workspace import chat

KEY = "pasted-key-0123456789"


@pytest.fixture
def project(workspace, monkeypatch):
    monkeypatch.setenv(PASTED_KEY_VARIABLE, "")  # so that it is put back afterwards
    workspace.load([chat("c1")])
    return Project(workspace.folder)


def test_a_pasted_key_is_used_and_never_written(workspace, project, judge_server):
    connect_judge(project, "test-model", judge_server.url, KEY)
    (request,) = judge_server.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert "parcel" not in request.prompt.split('"conversation"')[-1]
    assert "Judged 1" in workspace.do("run").out
    assert KEY.encode() not in workspace.stored_bytes()


def test_a_judge_that_does_not_answer_changes_nothing(project, judge_server):
    judge_server.respond = lambda _: error(401)
    with pytest.raises(ChatgaugeError, match="refused the key"):
        connect_judge(project, "test-model", judge_server.url, KEY)
    assert Project(project.folder).settings == project.settings
    assert not os.environ[PASTED_KEY_VARIABLE]


def test_one_servers_key_does_not_follow_the_judge_to_another(project, judge_server):
    connect_judge(project, "test-model", judge_server.url, KEY)
    with JudgeServer() as other:
        connect_judge(Project(project.folder), "test-model", other.url, "")
    assert KEY not in other.requests[0].headers["authorization"]


def test_a_downloaded_table_has_numbers_as_numbers_and_formulas_as_text():
    rows = [["=1+1", "1,200", "+0.5", "007"], ["@x", "–", "-1.25", "12"]]
    frame = frame_of_cells(["", "=n", "Change", ""], rows)
    assert list(csv.reader(io.StringIO(as_file(frame, "csv").decode()))) == [
        ["Name", "'=n", "Change", "Name 4"],
        ["'=1+1", "1200", "0.5", "007"],
        ["'@x", "", "-1.25", "12"],
    ]
    sheet = fastexcel.read_excel(as_file(frame, "xlsx")).load_sheet(0).to_polars()
    assert sheet.row(0) == ("=1+1", 1200, 0.5, "007")
