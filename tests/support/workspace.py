"""A project folder, driven through the command line as a user would."""

import csv
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from pipeline.cli.app import main
from pipeline.project import Project
from pipeline.store.schema import every_table

COMMAND = [sys.executable, "-c", "from pipeline.cli.app import main; main()"]


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str


def chatgauge(*arguments):
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        patch.object(sys, "argv", ["chatgauge", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return Result(code, out.getvalue(), err.getvalue())


def chat(id_, *texts, day="2026-03-02", **fields):
    """A conversation in which the user and the assistant take turns."""
    texts = texts or (f"Where is the parcel called {id_}?", "It arrives on Friday.")
    messages = [
        {"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(texts)
    ]
    return {"id": id_, "started_at": f"{day}T12:00:00Z", "messages": messages, **fields}


class Workspace:
    def __init__(self, folder: Path):
        self.folder = folder
        # Beside the project, so that a search of the project for raw text does not find the input.
        self.inputs = folder.with_name(f"{folder.name}-inputs")
        folder.mkdir(parents=True)
        self.inputs.mkdir()

    def attempt(self, *arguments):
        return chatgauge(*arguments, "--project", self.folder)

    def do(self, *arguments):
        result = self.attempt(*arguments)
        assert result.code == 0, result.err
        return result

    def json(self, *arguments):
        return json.loads(self.do(*arguments, "--json").out)

    def configure(self, text):
        (self.folder / "chatgauge.toml").write_text(text, encoding="utf-8")

    def add_settings(self, text):
        with (self.folder / "chatgauge.toml").open("a", encoding="utf-8") as file:
            file.write(f"\n{text}\n")

    def use_judge(self, server, extra="", model="test-model"):
        self.configure(f'[judge]\nmodel = "{model}"\nbase_url = "{server.url}"\n{extra}')

    def write(self, records, name="chats.jsonl"):
        lines = [r if isinstance(r, str) else json.dumps(r) for r in records]
        (path := self.inputs / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    def load(self, records):
        return self.do("run", self.write(records))

    def import_rows(self, what, rows, *options):
        headers = {"surveys": ["score"], "intents": ["intent"]}
        header = ["conversation_id", *headers.get(what, ["metric", "value", "rater", "note"])]
        with (path := self.inputs / f"{what}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return self.do("import", what, path, *options)

    def exported(self, what):
        self.do("export", what, path := self.inputs / f"exported-{what}.jsonl")
        return [json.loads(line) for line in path.read_bytes().splitlines()]

    def facts(self):
        return {row["id"]: row for row in self.exported("facts")}

    def stored_rows(self):
        """By table, on any engine."""
        with Project(self.folder).store.read() as connection:
            return {
                name: connection.execute(table.select().order_by(*table.primary_key)).all()
                for name, table in every_table().items()
            }

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())
