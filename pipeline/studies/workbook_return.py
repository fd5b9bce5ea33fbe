"""Reads a workbook that an evaluator filled in. Its rows may be sorted, and its columns moved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pipeline.ingest.tables.cells import column_name
from pipeline.ingest.tables.names import YES
from pipeline.ingest.tables.rows import open_tables, unwatched
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import LABELS, CriticalError, Design, Evaluation, Study
from pipeline.studies import workbook as columns

_CITED = re.compile(r"\b[FR]\d+\b")
_NUMBER = re.compile(r"\d{1,6}(?:[.,]\d+)?")


@dataclass
class Returned:
    person: str
    attests: bool
    evaluations: dict[int, Evaluation] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # they never quote a cell


def read_workbook(path: Path, study: Study) -> Returned:
    answers = columns.answer_columns(study.design)
    rows = _rows(path, [columns.CASE, columns.CODE, columns.PERSON, columns.ATTESTS, *answers])
    sign = next((row for row in rows if columns.CODE in row), None)
    if sign is None:
        raise ChatgaugeError("This file has no Sign sheet. Send back the whole workbook, as .xlsx.")
    if sign[columns.CODE] != columns.study_code(study.design):
        raise ChatgaugeError("This workbook was made for another study.")
    returned = Returned(
        sign.get(columns.PERSON, ""), column_name(sign.get(columns.ATTESTS, "")) in YES
    )
    numbers = {str(case.number): case.number for case in study.cases}
    for row in rows:
        if columns.CASE not in row or not any(row.get(title) for title in answers):
            continue
        number = numbers.get(row[columns.CASE].removesuffix(".0"))
        if number is None or number in returned.evaluations:
            raise ChatgaugeError(
                "A row with answers has no case's number, or the same as another. Mend the column "
                f"{columns.CASE}, and import it again."
            )
        chosen = {title: _choice(row.get(title, ""), allowed) for title, allowed in answers.items()}
        returned.evaluations[number] = _evaluation(study.design, row, chosen)
        returned.problems += [
            f"Case {number}: “{title}” is not one of {', '.join(map(str, allowed))}."
            for title, allowed in answers.items()
            if allowed and row.get(title) and chosen[title] is None
        ]
    return returned


def _rows(path: Path, titles: Sequence[str]) -> list[dict[str, str]]:
    """Of all sheets, each with only the columns that have one of these titles."""
    known = {column_name(title): title for title in titles}
    return [
        {
            known[name]: cell
            for name, cell in zip(map(column_name, table.header), row[1], strict=True)
            if name in known
        }
        for table in open_tables(path, path.name, known)
        for row in table.rows(unwatched)
        if not isinstance(row, Rejected)
    ]


def _choice(cell: str, allowed: Sequence[object]) -> Any:
    typed = cell.casefold().removesuffix(".0").removeprefix("response ")
    return next((value for value in allowed if str(value).casefold() == typed), None)


def _evaluation(design: Design, row: dict[str, str], chosen: dict[str, Any]) -> Evaluation:
    errors = {}
    for label in LABELS:
        quote, breaks = (row.get(c.format(label), "") for c in (columns.QUOTE, columns.BREAKS))
        if any(column_name(cell) not in ("", "no", "none", "na") for cell in (quote, breaks)):
            cited = _CITED.search(breaks.upper())
            errors[label] = CriticalError(quote, cited[0] if cited else "")
    minutes = _NUMBER.match(row.get(columns.MINUTES, ""))
    return Evaluation(
        scores={
            label: {
                d.name: score
                for d in design.rubric
                if (score := chosen[columns.SCORE.format(label, d.title)])
            }
            for label in LABELS
        },
        preference=chosen[columns.PREFERENCE],
        reason=row.get(columns.REASON, ""),
        confidence=chosen[columns.CONFIDENCE],
        errors=errors,
        mark=chosen[columns.MARK] or "clear",
        seconds=60 * float(minutes[0].replace(",", ".")) if minutes else 0.0,
    )
