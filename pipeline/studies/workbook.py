"""The blinded workbook for an evaluator who has no dashboard. It is made from the open part of a
study alone, so no cell or property can hold what is sealed."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from typing import Any, get_args

from xlsxwriter import Workbook

from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import (
    LABELS,
    SCORES,
    Case,
    Confidence,
    Design,
    Evaluation,
    Mark,
    Preference,
)
from pipeline.studies.evidence import as_text, citable
from pipeline.studies.rubric import ATTESTATION, EXAMPLE, EXAMPLE_ANSWER, EXAMPLE_RULES

CASE, CODE, PERSON, ATTESTS = "Case", "Study code", "Your name", "I attest"
PREFERENCE, REASON, CONFIDENCE, MARK = "Better", "Reason", "Confidence", "The case is"
MINUTES = "Minutes"
QUOTE, BREAKS = "{}: critical error, quoted", "{}: fact or rule broken"
SCORE = "{}: {}"

_CELL_CHARS = 32_767
_WIDE, _NARROW = 55, 13
_LINE_POINTS, _TALLEST_POINTS = 15, 409


def study_code(design: Design) -> str:
    """Tells a workbook from one of an earlier study of the same name."""
    return "S" + sha256(f"{design.name} {design.frozen_at.timestamp()}".encode()).hexdigest()[:8]


def answer_columns(design: Design) -> dict[str, Sequence[object]]:
    """Each with the values that it allows, if it is a choice."""
    return {
        **{SCORE.format(label, d.title): SCORES for label in LABELS for d in design.rubric},
        PREFERENCE: get_args(Preference),
        REASON: (),
        CONFIDENCE: get_args(Confidence),
        **{column.format(label): () for label in LABELS for column in (QUOTE, BREAKS)},
        MARK: get_args(Mark),
        MINUTES: (),
    }


def write_workbook(design: Design, cases: Sequence[Case], done: Mapping[int, Evaluation]) -> bytes:
    """`done` is the evaluator's own work so far."""
    answers = answer_columns(design)
    brief = [
        ("Study", design.name + " (simulated)" * design.is_simulated),
        ("To do", "Read this sheet and the Example. Fill in Cases, then Sign, and send it back."),
        *((f"Step {number}", line) for number, line in enumerate(design.brief, 1)),
        ("Critical error", f"{design.critical} Name the fact or rule by its number, such as F1."),
        *((d.title, f"5: {d.best}\n1: {d.worst}") for d in design.rubric),
    ]
    example = _row(design, EXAMPLE, citable(EXAMPLE, (), EXAMPLE_RULES), EXAMPLE_ANSWER)
    rows = [
        _row(design, case, citable(case, design.facts, design.policy), done.get(case.number))
        for case in cases
    ]
    sign = {CODE: study_code(design), "Statement": ATTESTATION, PERSON: "", ATTESTS: ""}
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        _sheet(book, "Read first", [{"Topic": a, "What to know": b} for a, b in brief], {})
        _sheet(book, "Example", [{k: v for k, v in example.items() if k != CASE}], answers)
        _sheet(book, "Cases", rows, answers)
        _sheet(book, "Sign", [sign], {PERSON: (), ATTESTS: ("yes", "no")})
    return file.getvalue()


def _row(
    design: Design, case: Case, evidence: Mapping[str, str], evaluation: Evaluation | None
) -> dict[str, Any]:
    row: dict[str, Any] = {
        CASE: case.number,
        "Conversation so far": as_text(case.context) or "Each response is a whole conversation.",
        "Facts and rules": "\n".join(f"{number}. {text}" for number, text in evidence.items()),
        **{f"Response {label}": as_text(case.responses[label]) for label in LABELS},
        **dict.fromkeys(answer_columns(design), ""),
    }
    if any(len(str(cell)) > _CELL_CHARS for cell in row.values()):
        raise ChatgaugeError(f"Case {case.number} is too long for a cell. Use the dashboard.")
    if evaluation is None:
        return row
    for label, scores in evaluation.scores.items():
        row |= {SCORE.format(label, d.title): scores.get(d.name, "") for d in design.rubric}
    for label, error in evaluation.errors.items():
        row |= {QUOTE.format(label): error.quote, BREAKS.format(label): error.breaks}
    return row | {
        PREFERENCE: evaluation.preference or "",
        REASON: evaluation.reason,
        CONFIDENCE: evaluation.confidence or "",
        MARK: evaluation.mark,
        MINUTES: round(evaluation.seconds / 60, 1) or "",
    }


def _sheet(
    book: Workbook, name: str, rows: list[dict[str, Any]], answers: Mapping[str, Sequence[object]]
) -> None:
    sheet, wrapped = book.add_worksheet(name), {"text_wrap": True, "valign": "top"}
    # Left to itself, the library turns some strings into formulas and links.
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    heading, given = book.add_format(wrapped | {"bold": True}), book.add_format(wrapped)
    to_fill = book.add_format(
        wrapped | {"bg_color": "#fff8dc", "border": 1, "border_color": "#cccccc"}
    )
    sheet.freeze_panes(1, 1)
    for place, title in enumerate(rows[0]):
        is_narrow = place == 0 or answers.get(title) or title == MINUTES
        sheet.set_column(place, place, _NARROW if is_narrow else _WIDE)
        sheet.write(0, place, title, heading)
        sheet.write_column(
            1, place, [r[title] for r in rows], to_fill if title in answers else given
        )
        if allowed := answers.get(title):
            sheet.data_validation(
                1, place, len(rows), place, {"validate": "list", "source": list(allowed)}
            )
    for number, row in enumerate(rows, 1):
        lines = max(
            sum(len(line) // _WIDE + 1 for line in str(cell).split("\n")) for cell in row.values()
        )
        sheet.set_row(number, min((lines + 1) * _LINE_POINTS, _TALLEST_POINTS))
