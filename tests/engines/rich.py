"""A small project that has some of everything, and all that can be asked of it."""

import json
import zlib
from datetime import date

from pipeline.sample.files import write_files
from pipeline.sample.generate import Scenario
from tests.support.workspace import chat

SCENARIO = Scenario(days=10, per_day=8, last_day=date(2026, 12, 4))
DAY = date(2026, 12, 1)
# What quoting, escaping, or a database's own order and idea of case would get wrong.
AWKWARD = ["ÄRGER 100%", "a'b\\c", 'say "x",\ny', "nul\0 \1\1", "Zebra", "_%s:1", "😀", "\\N"]

_SETTINGS = """
timezone = "Europe/Berlin"
[judge]
model = "{model}"
base_url = "{url}"
metrics = ["utility", "accurate", "predicted_nps", "order"]
daily_sample = 2
concurrency = 1
exemplar_tokens = 1500
[metrics.order]
definition = "Named like a word of SQL."
choices = ["first", "Second"]
"""


def build(workspace, judge_server, engines=""):
    def configure(model):
        workspace.configure(_SETTINGS.format(model=model, url=judge_server.url) + engines)

    judge_server.respond = _verdicts
    files = write_files(SCENARIO, workspace.inputs)
    configure("first-judge")
    workspace.do("import", "intents", files.intents)
    workspace.do("import", "verdicts", files.verdicts)
    _thin_out(files.labels, every=5)
    workspace.do("import", "labels", files.labels, "--random")
    _thin_out(files.surveys, every=2)
    workspace.do("import", "surveys", files.surveys)
    labels = [
        (id_, metric, value, rater, id_)
        for id_ in AWKWARD
        for rater, answers in {"ann": ("2", "first"), "Bob": ("-1", "Second")}.items()
        for metric, value in zip(("utility", "order"), answers, strict=True)
    ]
    workspace.import_rows("labels", labels)
    workspace.do("run", files.conversations, workspace.write([*_awkward(), "not JSON"]))
    workspace.do("note", "Changed the prompt.", "--day", DAY)
    workspace.do("harness", "freeze", "gold")
    configure("second-judge")
    workspace.do("run", workspace.write([chat("late", day="2026-11-30")], "late.jsonl"))


def _awkward():
    return [
        chat(
            text,
            f"{text} is my question",
            "No idea.",
            day=str(DAY),
            agent=text,
            model=(SCENARIO.old_model, SCENARIO.new_model)[n % 2],
            task_id=f"task-{n // 2}",
            tags={"Plan": text, "arm": "ab"[n % 2]},
            outcomes={"cost": n / 7},
        )
        for n, text in enumerate(AWKWARD)
    ]


def _thin_out(path, every):
    header, *lines = path.read_text().splitlines(keepends=True)
    kept = (line for line in lines if zlib.crc32(line.split(",")[0].encode()) % every == 0)
    path.write_text("".join([header, *kept]))


def _verdicts(request):
    luck = zlib.crc32(json.dumps([request.conversation, request.body["model"]]).encode())
    answers = request.answers()
    for name, schema in request.schema["properties"].items():
        allowed = schema["properties"]["verdict"]["enum"]
        answers[name] |= {"verdict": allowed[luck % len(allowed)], "confidence": luck % 10 / 10}
    return request.reply(json.dumps(answers))
