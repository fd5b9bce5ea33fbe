"""Reads and writes studies."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Table, func, select

from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import (
    Case,
    CaseKey,
    Decision,
    Design,
    Evaluation,
    Evaluator,
    JudgeVerdict,
    Response,
    Sealed,
    Study,
)
from pipeline.store.database import upsert
from pipeline.store.studies.tables import (
    study,
    study_case,
    study_evaluation,
    study_evaluator,
    study_reply,
    study_source,
    study_verdict,
)

_DESIGN, _SEALED = TypeAdapter(Design), TypeAdapter(Sealed)
_CASE, _KEY = TypeAdapter(Case), TypeAdapter(CaseKey)
_EVALUATION, _VERDICT = TypeAdapter(Evaluation), TypeAdapter(JudgeVerdict)
_DECISIONS, _RESPONSE = TypeAdapter(list[Decision]), TypeAdapter(Response)


@dataclass(frozen=True)
class Listed:
    name: str
    status: str
    prompts: int
    frozen_at: datetime
    evaluators: int
    is_decided: bool
    is_simulated: bool


def list_studies(connection: Connection) -> list[Listed]:
    """Newest first."""
    prompts, people = (
        select(func.count()).where(table.c.study == study.c.name).scalar_subquery()
        for table in (study_case, study_evaluator)
    )
    listed = []
    for row in connection.execute(select(study, prompts.label("n"), people.label("people"))):
        design, status = _DESIGN.validate_python(row.design), "closed" if row.closed_at else "open"
        facts = row.n, design.frozen_at, row.people, bool(row.decisions), design.is_simulated
        listed.append(Listed(row.name, status, *facts))
    return sorted(listed, key=lambda one: one.frozen_at, reverse=True)


def held_conversations(connection: Connection) -> frozenset[str]:
    query = select(study_source.c.conversation_id).join(study).where(study.c.closed_at.is_(None))
    return frozenset(connection.scalars(query))


def read_study(connection: Connection, name: str) -> Study:
    row = _study_row(connection, name)
    done: dict[str, dict[int, Evaluation]] = {}
    for one in _rows(connection, study_evaluation, name):
        done.setdefault(one.evaluator, {})[one.number] = _EVALUATION.validate_python(one.evaluation)
    evaluators = [
        Evaluator(
            name=one.name,
            joined_at=one.joined_at,
            attested_at=one.attested_at,
            set_aside=one.set_aside,
            evaluations=done.get(one.name, {}),
        )
        for one in _rows(connection, study_evaluator, name)
    ]
    return Study(
        design=_DESIGN.validate_python(row.design),
        cases=[_CASE.validate_python(one.shown) for one in _rows(connection, study_case, name)],
        evaluators=sorted(evaluators, key=lambda one: one.joined_at),
        closed_at=row.closed_at,
    )


def read_sealed(connection: Connection, name: str) -> Sealed:
    return _SEALED.validate_python(_study_row(connection, name).sealed)


def read_keys(connection: Connection, name: str) -> dict[int, CaseKey]:
    return {r.number: _KEY.validate_python(r.sealed) for r in _rows(connection, study_case, name)}


def read_placeholders(connection: Connection, name: str) -> dict[int, dict[str, str]]:
    query = select(*study_case.c["number", "placeholders"]).where(study_case.c.study == name)
    return {row.number: row.placeholders for row in connection.execute(query)}


def read_verdicts(connection: Connection, name: str) -> list[JudgeVerdict]:
    return [_VERDICT.validate_python(r._asdict()) for r in _rows(connection, study_verdict, name)]


def read_decisions(connection: Connection, name: str) -> list[Decision]:
    return _DECISIONS.validate_python(_study_row(connection, name).decisions)


def add_study(
    connection: Connection,
    design: Design,
    sealed: Sealed,
    cases: Sequence[tuple[Case, CaseKey, dict[str, str]]],
) -> None:
    name = design.name
    connection.execute(
        study.insert(), {"name": name, "design": design, "sealed": sealed, "decisions": []}
    )
    rows = [
        {"study": name, "number": case.number, "shown": case, "sealed": key, "placeholders": known}
        for case, key, known in cases
    ]
    connection.execute(study_case.insert(), rows)
    if sources := [
        {"study": name, "number": case.number, "conversation_id": id_}
        for case, key, _ in cases
        for id_ in key.conversation_ids
    ]:
        connection.execute(study_source.insert(), sources)


def update_study(connection: Connection, name: str, **values: object) -> None:
    connection.execute(study.update().where(study.c.name == name).values(values))


def update_case(connection: Connection, name: str, number: int, **values: object) -> None:
    own = study_case.c.study == name, study_case.c.number == number
    connection.execute(study_case.update().where(*own).values(values))


def delete_study(connection: Connection, name: str) -> None:
    connection.execute(study.delete().where(study.c.name == name))


def save_evaluator(connection: Connection, name: str, evaluator: Evaluator) -> None:
    row = {c.name: getattr(evaluator, c.name) for c in study_evaluator.c if c.name != "study"}
    upsert(connection, study_evaluator, [{"study": name, **row}])


def save_evaluations(
    connection: Connection, name: str, evaluator: str, evaluations: Mapping[int, Evaluation]
) -> None:
    rows = [
        {"study": name, "number": number, "evaluator": evaluator, "evaluation": evaluation}
        for number, evaluation in evaluations.items()
    ]
    upsert(connection, study_evaluation, rows)


def save_verdicts(connection: Connection, name: str, verdicts: Iterable[JudgeVerdict]) -> None:
    upsert(connection, study_verdict, [{"study": name, **vars(verdict)} for verdict in verdicts])


def read_replies(connection: Connection) -> dict[bytes, tuple[str | None, Response]]:
    """Each with the id of the conversation that it answers."""
    return {
        digest: (id_, _RESPONSE.validate_python(response))
        for digest, id_, response in connection.execute(select(study_reply))
    }


def save_reply(connection: Connection, digest: bytes, id_: str | None, response: Response) -> None:
    row = {"digest": digest, "conversation_id": id_, "response": response}
    upsert(connection, study_reply, [row])


def delete_replies(connection: Connection, digests: Collection[bytes]) -> None:
    connection.execute(study_reply.delete().where(study_reply.c.digest.in_(digests)))


def _study_row(connection: Connection, name: str) -> Any:
    row = connection.execute(select(study).where(study.c.name == name)).first()
    if row is None:
        raise ChatgaugeError("There is no study of this name. chatgauge study list shows them.")
    return row


def _rows(connection: Connection, table: Table, name: str) -> Sequence[Any]:
    query = select(table).where(table.c.study == name).order_by(*table.primary_key)
    return connection.execute(query).all()
