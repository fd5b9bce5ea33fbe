"""A study's whole record as one zip file, and the prompts that a file of replies starts from."""

from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from pydantic_core import to_json

from pipeline.export.formats import write_frames
from pipeline.export.html import render
from pipeline.jobs.studies.gathering import draw
from pipeline.jobs.studies.request import Request
from pipeline.model.study import LABELS, Evaluation, Study
from pipeline.project import Project
from pipeline.reports.studies import wording
from pipeline.reports.studies.blind import blind_study, standings, study_status
from pipeline.reports.studies.production import in_production
from pipeline.reports.studies.record import Record, unsealed
from pipeline.reports.studies.result import AGGREGATION, study_result
from pipeline.reports.view import View
from pipeline.studies.blinding import ANONYMISATION, RANDOMISATION
from pipeline.studies.evidence import as_text, citable
from pipeline.studies.rubric import ATTESTATION

_WHOLE = "Whole conversations paired by task_id: their context differs."
_SAME = "Both sides answered the same conversation so far."


def study_archive(view: View, name: str) -> bytes:
    """While a study is open, it has only what every evaluator may see: no sides, no seed, and
    nobody's answers."""
    study, status = blind_study(view.project, name), study_status(view.project, name)
    design = asdict(study.design)
    files: dict[str, bytes] = {
        "rubric.json": _json(design.pop("rubric")),
        "brief.txt": "\n\n".join([*design.pop("brief"), ATTESTATION, ""]).encode(),
        "design.json": _json(design | {"context": _WHOLE if study.design.is_whole else _SAME}),
        "anonymisation.json": _json({"method": ANONYMISATION}),
        "aggregation.json": _json({"method": AGGREGATION}),
        "checklist.json": _json(status),
        "prompts.jsonl": _lines(
            asdict(case) | {"citable": citable(case, study.design.facts, study.design.policy)}
            for case in study.cases
        ),
    }
    page: dict[str, Any] = {"record": None}
    if study.closed_at:
        page = _add_unsealed(files, view, unsealed(view.project, name))
    files["report.html"] = render(
        "study.html",
        title=f"Blind study: {name}",
        study=study,
        status=status,
        context=_WHOLE if study.design.is_whole else _SAME,
        methods={
            "Anonymisation": ANONYMISATION,
            "Randomisation": [RANDOMISATION],
            "Aggregation": AGGREGATION,
        },
        as_text=as_text,
        citable=citable,
        **page,
    ).encode()
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
        for file, content in sorted(files.items()):
            zipped.writestr(file, content)
    return archive.getvalue()


def write_prompts(project: Project, request: Request, path: Path) -> int:
    """Drawn from stored conversations, with empty columns for the two sides' replies."""
    is_json = path.suffix.lower() == ".jsonl"
    rows = [
        {
            "conversation_id": pair.conversation_ids[0],
            "intent": pair.intent,
            "messages" if is_json else "conversation_text": (
                to_json(pair.context).decode() if is_json else as_text(pair.context)
            ),
            **{f"reply {side}": "" for side in request.sides},
        }
        for pair in draw(project, request, request.seed_in(project))
    ]
    return write_frames([pl.DataFrame(rows)], path)


def prompts_workbook(project: Project, request: Request) -> bytes:
    with TemporaryDirectory() as folder:
        write_prompts(project, request, path := Path(folder, "prompts.xlsx"))
        return path.read_bytes()


def _add_unsealed(files: dict[str, bytes], view: View, record: Record) -> dict[str, Any]:
    """Return what the report needs of it."""
    study, sealed, result = record.study, record.sealed, study_result(record)
    followed = in_production(view, record)
    evaluations = [
        {"evaluator": one.name, "counted": one.set_aside is None, **_evaluation(record, n, e)}
        for one in study.evaluators
        for n, e in one.evaluations.items()
    ]
    order = [
        {"case": n, **{str(label): record.side_at(n, label) for label in LABELS}}
        | {"id": key.reference, "intent": key.intent, "conversation_ids": key.conversation_ids}
        for n, key in record.keys.items()
    ]
    files |= {
        "generation.json": _json({k: v for k, v in asdict(sealed).items() if k != "seed"}),
        "randomisation.json": _json({"seed": sealed.seed, "method": RANDOMISATION, "order": order}),
        "evaluators.json": _json(_evaluators(study)),
        "evaluations.jsonl": _lines(evaluations),
        # A reason speaks of A and B as the judge saw them.
        "judge.jsonl": _lines(
            {"judge": v.judge, "saw_b_first": v.is_swapped, "usd": v.usd}
            | _evaluation(record, v.number, v.evaluation)
            for v in record.verdicts
        ),
        "disagreements.jsonl": _lines(
            row for row in evaluations if row["counted"] and row["case"] in result.disagreements
        ),
        "result.json": _json(result),
        "decision.json": _json({"decisions": record.decisions, "in_production": followed}),
    }
    return {
        "record": record,
        "headline": wording.headline(result),
        "cautions": wording.cautions(record, result),
        "decisions": list(map(wording.decision_in_words, record.decisions)),
        "sections": wording.all_sections(record, result, followed),
    }


def _evaluation(record: Record, number: int, evaluation: Evaluation) -> dict[str, Any]:
    chose = evaluation.preference and record.choice(record.vote(number, evaluation))
    return {"case": number, "chose": chose, **asdict(evaluation)}


def _evaluators(study: Study) -> list[dict[str, Any]]:
    return [
        asdict(standing)
        | {"joined_at": one.joined_at, "attested_at": one.attested_at, "set_aside": one.set_aside}
        for standing, one in zip(standings(study), study.evaluators, strict=True)
    ]


def _json(value: object) -> bytes:
    return to_json(value, indent=2, inf_nan_mode="null") + b"\n"


def _lines(rows: Any) -> bytes:
    return b"".join(to_json(row) + b"\n" for row in rows)
