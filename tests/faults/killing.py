"""A simulated project that takes every step of a run, and ways to kill that run."""

import json
import os
import re
import shutil
import signal
import sys
import threading
import time
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from itertools import count
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import Engine, event

from pipeline.sample.generate import Scenario, simulate
from tests.faults.forking import Forked
from tests.ingest.documents.exporters import chat_log_without_ids, langfuse
from tests.ingest.documents.stories import stories
from tests.support.workspace import Workspace, chat

SCENARIO = Scenario(days=12, per_day=12, last_day=date(2026, 5, 10))
BAD_DAYS = "2026-05-09"  # from this one on, nothing is resolved
REPORTS = ("summary", "agreement", "nps", "alerts", "intents", "failures", "local")

_SETTINGS = """
[judge]
model = "test-model"
base_url = "{url}"
metrics = ["utility"]
daily_sample = 4
concurrency = 4
"""
_CLOCK = re.compile(r'"rated_at": "[^"]*"')


@dataclass(frozen=True)
class Stage:
    """A project, and the files that its next run reads."""

    workspace: Workspace
    files: list[Path]

    def copy(self, folder):
        shutil.copytree(
            self.workspace.folder, (copy := Workspace(folder)).folder, dirs_exist_ok=True
        )
        return Stage(copy, self.files)


@dataclass(frozen=True)
class Moment:
    """After so much CPU time, or just before this commit or change to a file."""

    seconds: float | None = None
    write: int | None = None


@dataclass(frozen=True)
class Ending:
    state: dict[str, str]
    leftovers: list[str]


def new_project(folder, judge_server):
    judge_server.respond = _verdicts
    (workspace := Workspace(folder)).configure(_SETTINGS.format(url=judge_server.url))
    # A key of its own would give each copy other pseudonyms.
    (folder / ".chatgauge").mkdir()
    (folder / ".chatgauge/key").write_text("one key for every copy")
    return Stage(workspace, [workspace.write(_records()[0])])


def next_day(first, folder):
    """The first run is done and people have labelled. Now come the rest, and revisions."""
    workspace = first.copy(folder).workspace
    _run(Stage(workspace, first.files))
    facts = list(workspace.facts().values())[::3]
    labels = [(row["id"], "utility", 4 - min(row["turns"], 5), "ann", "Why.") for row in facts]
    workspace.import_rows("labels", labels, "--random")
    return Stage(workspace, [workspace.write(_records()[1])])


def kill(stage, moment):
    """Whether the run was still at work at that moment."""
    return Forked(_run_until, stage, moment).result() is None


def effort(stage):
    """The CPU-seconds and the writes of its run. Call it in a process of its own."""
    writes, started = count(), _imported()
    _before_each_write(lambda: next(writes))
    _run(stage)
    return time.process_time() - started, next(writes)


def finish(stage):
    _run(stage)
    workspace = stage.workspace
    commands = [*(("report", name) for name in REPORTS), ("exemplars", "list")]
    answers = {" ".join(command): workspace.json(*command) for command in commands}
    for what in ("conversations", "facts", "ratings", "rejected"):
        answers[f"export {what}"] = workspace.exported(what)
    state = {name: _comparable(answer, workspace) for name, answer in answers.items()}
    return Ending(state, _leftovers(workspace.folder))


def _records():
    chats = [simulated.conversation for simulated in simulate(SCENARIO)]
    for one in chats:
        one["outcomes"] = {"resolved": one["started_at"] < BAD_DAYS}
    early, late = (
        [c for c in chats if c["outcomes"]["resolved"] is good] for good in (True, False)
    )
    told = stories(8)
    fragments = [record for story in told[:4] for record in langfuse(story)]
    fragments += [record for story in told[4:] for record in chat_log_without_ids(story)]
    more = {"role": "user", "content": "That did not help. Get me a person."}
    revised = [one | {"messages": [*one["messages"], more]} for one in early[::15]]
    # Two revisions in one file: the second numbers its placeholders on from the first.
    old, new = (chat("twice", f"Write to {name}@example.com", day=BAD_DAYS) for name in "ab")
    return [*early, *fragments[::2], "not JSON"], [old, *late, new, *fragments[1::2], *revised]


def _verdicts(request):
    names = request.schema["properties"]
    if "utility" not in names:
        return request.reply(json.dumps({group: f"Topic {group}" for group in names}))
    # Easy to imitate, so that the local judge is put to work.
    turns = sum("user" in entry for entry in request.conversation)
    return request.scored(utility=str(4 - min(turns, 5)))


def _imported():
    """The CPU time at which the run proper starts."""
    import_module("pipeline.run")
    return time.process_time()


def _run(stage):
    with patch("pipeline.jobs.load.BATCH_ROWS", 20):  # several batches, as in a real file
        stage.workspace.do("run", *stage.files)


def _before_each_write(then):
    def audit(name, arguments):
        is_change = name in ("os.rename", "os.remove", "os.mkdir", "os.utime")
        if is_change or (name == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            then()

    sys.addaudithook(audit)
    event.listen(Engine, "commit", lambda _: then())


def _run_until(stage, moment):
    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    def watch():
        while time.process_time() < started + moment.seconds:
            time.sleep(0.002)
        die()

    writes, started = count(), _imported()
    _before_each_write(lambda: next(writes) == moment.write and die())
    if moment.seconds is not None:
        threading.Thread(target=watch, daemon=True).start()
    _run(stage)
    return "finished"


def _comparable(answer, workspace):
    """Without the clock, the project's place and the last digits of a sum."""
    rounded = json.loads(json.dumps(answer), parse_float=lambda text: round(float(text), 8) + 0.0)
    return _CLOCK.sub("", json.dumps(rounded, indent=1)).replace(str(workspace.folder), "")


def _leftovers(folder):
    """Files of months that were replaced are kept for five minutes, for readers."""
    lasting = r"chatgauge\.toml|\.gitignore|key|store\.sqlite.*|\w+\.lock|.*\.json|\w+_facts-.*"
    lasting += r"|alerts-\w+-[0-9a-f]{64}"
    files = (path.name for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in files if not re.fullmatch(lasting, name))
