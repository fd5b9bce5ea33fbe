import shutil

import pytest

from tests.support.workspace import Workspace, chat

SIZE = 12
METRICS = 'metrics = ["accurate", "task_completed"]\n'


def truth(n):
    return "fail" if n % 3 == 0 else "success"


def number_of(request):
    """Which conversation a request is about."""
    return int(request.conversation[0]["user"].split()[1])


def truthful(request):
    value = truth(number_of(request))
    return request.scored(accurate=value, task_completed=value)


@pytest.fixture(scope="session")
def _frozen(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("harness") / "project")
    workspace.load(
        chat(f"c{n}", f"Case {n} is about the walrus plan.", "Done.", day=f"2026-03-{n + 1:02}")
        for n in range(SIZE + 1)  # the last has no label
    )
    workspace.import_rows(
        "labels",
        [
            (f"c{n}", metric, truth(n), "rater-1", "It got the narwhal offer wrong.")
            for n in range(SIZE)
            for metric in ("accurate", "task_completed")
        ],
    )
    workspace.do("harness", "freeze", "gold")
    return workspace.folder


@pytest.fixture
def gold(_frozen, workspace, judge_server):
    """A project with the goldset `gold`, and a judge that always agrees with its labels."""
    shutil.copytree(_frozen, workspace.folder, dirs_exist_ok=True)
    workspace.use_judge(judge_server, METRICS)
    judge_server.respond = truthful
    return workspace


def variants(workspace, text):
    (path := workspace.inputs / "variants.toml").write_text(text, encoding="utf-8")
    return path
