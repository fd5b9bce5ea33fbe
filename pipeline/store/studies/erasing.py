"""Empties a study's cases. They keep their numbers, which workbooks refer to."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection, select

from pipeline.model.conversation import Message
from pipeline.model.erasure import ERASED
from pipeline.model.study import LABELS, Case, Evaluation
from pipeline.store.studies import records as studies
from pipeline.store.studies.tables import study_evaluation, study_source, study_verdict

_NO_PROMPT: list[Message] = [{"role": "user", "content": ERASED}]
_NO_REPLY: list[Message] = [{"role": "assistant", "content": ERASED}]


def erase_cases(connection: Connection, ids: Collection[str]) -> None:
    """A closed study keeps its votes and scores, and so its result. An open one loses the case."""
    numbers: dict[str, set[int]] = {}
    for row in connection.execute(
        select(study_source).where(study_source.c.conversation_id.in_(ids))
    ):
        numbers.setdefault(row.study, set()).add(row.number)
    for name, its in numbers.items():
        _erase(connection, name, its)


def _erase(connection: Connection, name: str, numbers: set[int]) -> None:
    study, keys = studies.read_study(connection, name), studies.read_keys(connection, name)
    for number in numbers:
        key = replace(keys[number], reference="", intent="", conversation_ids=())
        responses = dict.fromkeys(LABELS, _NO_REPLY)
        case = Case(
            number=number, context=_NO_PROMPT, facts="", responses=responses, is_erased=True
        )
        studies.update_case(connection, name, number, shown=case, sealed=key, placeholders={})
    for table in (study_source, *[study_evaluation, study_verdict] * (study.closed_at is None)):
        connection.execute(table.delete().where(table.c.study == name, table.c.number.in_(numbers)))
    if study.closed_at is None:
        return
    for person in study.evaluators:
        its = {n: _wordless(one) for n, one in person.evaluations.items() if n in numbers}
        studies.save_evaluations(connection, name, person.name, its)
    judged = (one for one in studies.read_verdicts(connection, name) if one.number in numbers)
    studies.save_verdicts(
        connection, name, [replace(one, evaluation=_wordless(one.evaluation)) for one in judged]
    )


def _wordless(evaluation: Evaluation) -> Evaluation:
    errors = {label: replace(error, quote=ERASED) for label, error in evaluation.errors.items()}
    return replace(evaluation, reason=ERASED, errors=errors)
