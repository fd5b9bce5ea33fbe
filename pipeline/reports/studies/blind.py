"""All that can be read of a study while it is open. None of it tells which side is which."""

from dataclasses import dataclass

from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import Study
from pipeline.project import Project
from pipeline.store.studies import records as stored
from pipeline.store.studies.records import Listed as Listed
from pipeline.studies.blinding import names_of
from pipeline.studies.checklist import Check, assigned, checklist, unfinished
from pipeline.studies.workbook import write_workbook


@dataclass(frozen=True)
class Standing:
    evaluator: str
    role: str
    finished: int
    assigned: int
    has_attested: bool


@dataclass(frozen=True)
class Status:
    name: str
    status: str
    prompts: int
    evaluators: list[Standing]
    judge_answers: int
    checklist: list[Check]


def list_studies(project: Project) -> list[Listed]:
    with project.store.read() as connection:
        return stored.list_studies(connection)


def blind_study(project: Project, name: str) -> Study:
    with project.store.read() as connection:
        return stored.read_study(connection, name)


def study_status(project: Project, name: str) -> Status:
    with project.store.read() as connection:
        study = stored.read_study(connection, name)
        names = names_of(stored.read_sealed(connection, name))
        answers = len(stored.read_verdicts(connection, name))
    status = "closed" if study.closed_at else "open"
    return Status(
        name, status, len(study.cases), standings(study), answers, checklist(study, names)
    )


def standings(study: Study) -> list[Standing]:
    found = []
    for one in study.evaluators:
        role = "set aside" if one.set_aside else "first" if one is study.counted[0] else "second"
        own, left = len(assigned(study, one.name)), len(unfinished(study, one))
        found.append(Standing(one.name, role, own - left, own, one.attested_at is not None))
    return found


def blinded_workbook(project: Project, name: str, person: str = "") -> bytes:
    """With `person`, it has their answers so far. Until the first evaluator has handed in, nobody
    knows which cases need a second opinion, so it has them all."""
    study = blind_study(project, name)
    if study.closed_at:
        raise ChatgaugeError("This study is closed, and takes no more evaluations.")
    is_settled = study.counted and study.counted[0].attested_at
    cases = (assigned(study, person) if is_settled else None) or study.readable
    evaluator = study.evaluator(person)
    return write_workbook(study.design, cases, evaluator.evaluations if evaluator else {})
