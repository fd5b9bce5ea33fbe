"""Saves evaluators' work, from the page or from a workbook."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import Evaluation, Evaluator, Study
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store.studies import records as stored
from pipeline.studies.checklist import unfinished
from pipeline.studies.evidence import gaps, with_texts
from pipeline.studies.workbook_return import read_workbook

LONGEST_NAME = 60


@contextmanager
def changing(project: Project, name: str) -> Iterator[tuple[Connection, Study]]:
    with project.store.write() as connection:
        study = stored.read_study(connection, name)
        if study.closed_at:
            raise ChatgaugeError("This study is closed: its evaluations can no longer change.")
        yield connection, study


def save_work(
    project: Project, name: str, person: str, evaluations: Mapping[int, Evaluation]
) -> None:
    """With no evaluations, the person only joins."""
    key, privacy = project.key, project.settings.privacy
    with changing(project, name) as (connection, study):
        evaluator = _evaluator(study, person)
        known, masked = stored.read_placeholders(connection, name), {}
        for number, evaluation in evaluations.items():
            if study.cases[number - 1].is_erased:  # since its workbook was written
                continue
            mask = partial(mask_text, key=key, known=known[number], privacy=privacy)
            masked[number] = with_texts(evaluation, study.cases[number - 1], mask)
        if any(evaluator.evaluations.get(number) != new for number, new in masked.items()):
            evaluator = replace(evaluator, attested_at=None)  # it was given for other answers
        stored.save_evaluator(connection, name, evaluator)
        stored.save_evaluations(connection, name, evaluator.name, masked)


def hand_in(project: Project, name: str, person: str) -> None:
    """The person attests."""
    with changing(project, name) as (connection, study):
        evaluator = _evaluator(study, person)
        if left := unfinished(study, evaluator):
            raise ChatgaugeError(f"Case {left[0].number} is not finished, and none can be skipped.")
        stored.save_evaluator(connection, name, replace(evaluator, attested_at=datetime.now(UTC)))


def import_workbook(
    project: Project, name: str, path: Path, person: str = ""
) -> tuple[str, int, list[str]]:
    """Keep all that can be read. Return whose it is, how many cases it has, and what it lacks."""
    with project.store.read() as connection:
        returned = read_workbook(path, stored.read_study(connection, name))
    if not (person := " ".join((person or returned.person).split())):
        raise ChatgaugeError("The workbook has no name on its Sign sheet. Fill it in.")
    if not returned.evaluations:
        raise ChatgaugeError("The workbook has no answers. Was it saved after it was filled in?")
    save_work(project, name, person, returned.evaluations)
    with project.store.read() as connection:
        study = stored.read_study(connection, name)
    evaluator = _evaluator(study, person)
    problems = list(returned.problems)
    for case in unfinished(study, evaluator):
        if (evaluation := evaluator.evaluations.get(case.number)) is None:
            problems.append(f"Case {case.number}: It has no answers.")
        else:
            lines = (
                line for some in gaps(study.design, case, evaluation).values() for line in some
            )
            problems.append(f"Case {case.number}: {' '.join(lines)}")
    if not returned.attests:
        problems.append("The statement on the Sign sheet is not answered with yes.")
    if not problems:
        hand_in(project, name, person)
    return evaluator.name, len(returned.evaluations), problems


def _evaluator(study: Study, person: str) -> Evaluator:
    if not 0 < len(person) <= LONGEST_NAME:
        raise ChatgaugeError(f"An evaluator needs a name of up to {LONGEST_NAME} characters.")
    evaluator = study.evaluator(person) or Evaluator(name=person, joined_at=datetime.now(UTC))
    if evaluator.set_aside is not None:
        raise ChatgaugeError("The owner has set this person's work on this study aside.")
    return evaluator
