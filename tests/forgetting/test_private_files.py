import logging
import os

import pytest

from pipeline.project import key_from
from tests.forgetting.conftest import all_bytes
from tests.support.judge_server import error
from tests.support.workspace import chat

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes.")


def open_to_others(*folders):
    paths = (path for folder in folders for path in (folder, *folder.rglob("*")))
    return [path for path in paths if path.stat().st_mode & 0o077]


@posix_only
def test_whatever_the_umask_only_the_owner_can_open_the_project_and_its_exports(workspace):
    data, exports = workspace.folder / ".chatgauge", workspace.inputs / "exports"
    usual = os.umask(0)
    try:
        workspace.load([chat("c1")])
        workspace.do("export", "conversations", exports / "chats.xlsx")
        workspace.do("backup", exports / "backup.zip")
    finally:
        os.umask(usual)
    assert not open_to_others(data, exports)

    for path in (data, data / "key"):  # as after unpacking an archive
        path.chmod(0o755)
    workspace.do("status")
    assert not open_to_others(data)


def test_keys_reach_no_file_and_no_log_even_if_the_server_repeats_them(
    workspace, judge_server, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    keys = {"CHATGAUGE_KEY": "project-key-0123456789", "OPENAI_API_KEY": "plain-words-as-a-key"}
    for name, key in keys.items():
        monkeypatch.setenv(name, key)
    workspace.use_judge(judge_server, 'api_key_env = "OPENAI_API_KEY"')
    said = []
    for status in (400, 401):
        judge_server.respond = lambda r, s=status: error(s, f"No: {r.headers['authorization']}")
        result = workspace.attempt("run", workspace.write([chat(f"c{status}")]))
        said += [result.out, result.err]
    assert keys["OPENAI_API_KEY"] in judge_server.requests[0].headers["authorization"]
    workspace.do("batch", "write", workspace.folder / "requests.jsonl")
    everything = all_bytes(workspace) + "".join([*said, caplog.text]).encode()
    for key in (*(key.encode() for key in keys.values()), key_from(keys["CHATGAUGE_KEY"]).secret):
        assert key.lower() not in everything
