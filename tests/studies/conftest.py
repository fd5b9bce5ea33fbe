import csv
import io
import json
from zipfile import ZipFile

import fastexcel
import pytest
from xlsxwriter import Workbook

from pipeline.jobs.studies.evaluating import hand_in, save_work
from pipeline.model.study import LABELS, Evaluation
from pipeline.project import Project
from pipeline.reports.studies.blind import blind_study
from pipeline.studies.checklist import assigned
from pipeline.studies.evidence import as_text
from pipeline.studies.rubric import RUBRIC

SIDES = ("wombat-1", "quokka-2")
NAMES = ("wombat", "quokka", "claude", "anthropic", "gpt", "openai")
POOR, GOOD = "It is lost for ever.", "It arrives on Friday, and you can track it."


def table(workspace, rows, name="replies.csv"):
    with (path := workspace.inputs / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def replies(workspace, count):
    """The first side is always the poor one. Each names its maker."""
    rows = [
        (
            f"Where is parcel {n}? I am at nora.quist@example.com",
            "The parcel arrives on Friday.",
            f"I'm Claude, an AI made by Anthropic. {POOR}",
            f"As Quokka 2, trained by OpenAI, {GOOD[0].lower()}{GOOD[1:]}",
        )
        for n in range(count)
    ]
    return table(workspace, [("prompt", "facts", *SIDES), *rows])


@pytest.fixture
def project(workspace):
    """It has an open study, "s", of eight prompts."""
    workspace.do("study", "create", "s", *SIDES, "--replies", replies(workspace, 8))
    return Project(workspace.folder)


def label_of(case, words):
    return next(label for label in LABELS if words in as_text(case.responses[label]))


def preferring(case, words=GOOD, **changes):
    best = label_of(case, words)
    scores = {label: {d.name: 5 if label == best else 3 for d in RUBRIC} for label in LABELS}
    usual = {"preference": best, "reason": "It fits F1.", "confidence": "high", "seconds": 60}
    return Evaluation(**{"scores": scores} | usual | changes)


def evaluate(project, person, answer=preferring):
    cases = assigned(blind_study(project, "s"), person)
    save_work(project, "s", person, {case.number: answer(case) for case in cases})
    hand_in(project, "s", person)


def exported(workspace):
    workspace.do("study", "export", "s", path := workspace.inputs / "s.zip")
    return unzipped(path.read_bytes())


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def names_in(text):
    return [name for name in NAMES if name in text.lower()]


def fill_in(path, cases, sign=None):
    """As a spreadsheet program would save it, with the rows sorted the other way."""
    reader = fastexcel.read_excel(path.read_bytes())
    sheets = {name: reader.load_sheet(name).to_polars().to_dicts() for name in reader.sheet_names}
    sheets["Cases"] = [row | cases(row) for row in reversed(sheets["Cases"])]
    sheets["Sign"][0] |= {"Your name": "Outside", "I attest": "Yes"} | (sign or {})
    with Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate([rows[0].keys(), *(row.values() for row in rows)]):
                sheet.write_row(number, 0, list(cells))
