import json
import shutil
from datetime import UTC, datetime, timedelta
from io import BytesIO

import numpy as np
import polars as pl
import pytest

from pipeline.jobs.studies.closing import close_study
from pipeline.jobs.studies.evaluating import hand_in, save_work
from pipeline.model.study import LABELS, Evaluation
from pipeline.project import Project
from pipeline.reports.studies.blind import blind_study
from pipeline.store.reviews import log_review
from pipeline.studies.rubric import RUBRIC
from tests.support.judge_server import JudgeServer
from tests.support.workspace import Workspace, chat

USER, WORD = "zelda-9931", "zorblat"
HERS = [f"hers-{n}" for n in range(4)]
OLD, RECENT = (f"{datetime.now(UTC) - timedelta(days):%Y-%m-%d}" for days in (60, 2))
TOPICS = ("my parcel is late again", "please refund the double charge", "the app keeps crashing")


def others():
    return [
        chat(
            f"c{n}",
            f"{TOPICS[n % 3]}, for {n + 2} days",
            ("I cannot help with that.", "Done, it is fixed now.")[n % 2],
            *["Let me talk to a human agent."] * (n % 6 == 0),
            day=OLD if n < 12 else RECENT,
            user_id=f"user-{n}",
            outcomes={"resolved": bool(n % 2)},
        )
        for n in range(72)
    ]


def hers():
    """Enough of them for a topic that is named in her words."""
    texts = f"my {WORD} garden gnome is cracked", f"The {WORD} gnome cannot be returned."
    return [
        chat(id_, f"{texts[0]} {n}", texts[1], day=OLD, user_id=USER, tags={"shop": "north"})
        for n, id_ in enumerate(HERS)
    ]


def all_bytes(workspace):
    """Every file, and also what is compressed in the warehouse and in learned models."""
    parts = [workspace.stored_bytes(), repr(rows := workspace.stored_rows()).encode()]
    for path in workspace.folder.rglob("*.parquet"):
        parts.append(pl.read_parquet(path).write_json().encode())
    for row in (*rows["intent_model"], *rows["local_model"]):
        for arrays in (np.load(BytesIO(c)) for c in row if isinstance(c, bytes) and c):
            parts += [repr(arrays[name].tolist()).encode() for name in arrays if "stems" in name]
    return b"".join(parts).lower()


def evaluate(project, name):
    scores = {label: {d.name: 3 for d in RUBRIC} for label in LABELS}
    work = {
        case.number: Evaluation(
            scores=scores,
            preference="A",
            reason=f"It answers: {case.context[0]['content']}",
            confidence="high",
        )
        for case in blind_study(project, name).cases
    }
    save_work(project, name, "ana", work)
    hand_in(project, name, "ana")


def _judged(request):
    said = " ".join(str(message) for message in request.conversation)
    answers = request.answers(**({"utility": "1"} if "cannot" in said else {}))
    for answer in answers.values():
        answer["reasoning"] = f"It is about the {WORD}." if WORD in said else "It is plain."
    return request.reply(json.dumps(answers))


@pytest.fixture(scope="session")
def _lived_in(tmp_path_factory):
    """A project in which her conversations have reached every table."""
    workspace = Workspace(tmp_path_factory.mktemp("lived-in") / "project")
    workspace.load([*others(), *hers()])
    labels = [(id_, "utility", 2, "ana", f"The {WORD} was not helped.") for id_ in HERS]
    labels += [(f"c{n}", "utility", (1, 3)[n % 2], "ana", "Plain.") for n in range(72)]
    workspace.import_rows("labels", labels)
    workspace.do("exemplars", "refresh")
    workspace.do("harness", "freeze", "gold", "--to", OLD)
    rows = [
        f"{id_},The {what} is lost.,We found the {what}."
        for id_, what in ((HERS[0], WORD), ("c70", "parcel"))
    ]
    (replies := workspace.inputs / "replies.csv").write_text(
        "\n".join(["conversation_id,reply_a,reply_b", *rows])
    )
    for name in ("closed", "open"):
        workspace.do("study", "create", name, "wombat-1", "quokka-2", "--replies", replies)
        evaluate(project := Project(workspace.folder), name)
    close_study(project, "closed")
    with project.store.write() as connection:
        log_review(connection, HERS[0], "random", "ana", None)
    with JudgeServer() as server:
        server.respond = lambda r: _judged(r) if "utility" in r.prompt else r.reply("{}")
        workspace.use_judge(server)
        workspace.do("harness", "run", "gold")
        workspace.do("batch", "write", workspace.inputs / "requests.jsonl")
    workspace.configure("")
    workspace.import_rows("verdicts", [(*row[:3], "another-judge", row[4]) for row in labels])
    project.store.disconnect()
    return workspace


@pytest.fixture
def lived_in(_lived_in, workspace):
    shutil.copytree(_lived_in.folder, workspace.folder, dirs_exist_ok=True)
    shutil.copytree(_lived_in.inputs, workspace.inputs, dirs_exist_ok=True)
    return workspace
