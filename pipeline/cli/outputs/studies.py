from collections.abc import Sequence
from dataclasses import asdict

from pipeline.cli.output import print_json, print_table, show
from pipeline.reports.studies import wording
from pipeline.reports.studies.blind import Listed, Status, study_status
from pipeline.reports.studies.production import in_production
from pipeline.reports.studies.record import unsealed
from pipeline.reports.studies.result import study_result
from pipeline.reports.view import View


def print_list(studies: Sequence[Listed], as_json: bool) -> None:
    if as_json:
        print_json(studies)
    elif studies:
        print_table(
            ["Study", "Status", ">Prompts", ">Evaluators", "Frozen", ""],
            [
                (
                    s.name,
                    s.status,
                    s.prompts,
                    s.evaluators,
                    s.frozen_at.date(),
                    "simulated" * s.is_simulated,
                )
                for s in studies
            ],
        )
    else:
        show("There are no studies. chatgauge study create starts one.")


def print_study(view: View, name: str, as_json: bool) -> None:
    status = study_status(view.project, name)
    if status.status == "open":
        return print_json(status) if as_json else _print_status(status)
    record = unsealed(view.project, name)
    result, followed = study_result(record), in_production(view, record)
    if as_json:
        unsealed_parts = {
            "result": result,
            "decisions": record.decisions,
            "in_production": followed,
        }
        return print_json(asdict(status) | unsealed_parts)
    decided = map(wording.decision_in_words, record.decisions[-1:])
    show("\n".join([wording.headline(result), *wording.cautions(record, result), *decided]))
    for section in wording.all_sections(record, result, followed):
        show(f"\n{section.title}. {section.note}")
        if section.rows:
            print_table(section.headings, section.rows)
    return None


def _print_status(status: Status) -> None:
    show(f"{status.name} is open, with {status.prompts:,} prompts.")
    for one in status.evaluators:
        show(f"{one.evaluator} ({one.role}) has finished {one.finished:,} of {one.assigned:,}.")
    for check in status.checklist:
        show(f"[{'x' if check.holds else ' '}] {check.title}. {check.lacking}".rstrip())
