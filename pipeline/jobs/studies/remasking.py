"""The one way in which a frozen study changes: privacy outranks its being frozen."""

from dataclasses import replace

from sqlalchemy import Connection

from pipeline.model.study import Case, Evaluation
from pipeline.project import Project
from pipeline.store.studies import records as stored
from pipeline.studies.blinding import Blinder, names_of
from pipeline.studies.evidence import with_texts
from pipeline.studies.names import NameRemover


def remask_studies(project: Project) -> None:
    key, privacy = project.key, project.settings.privacy
    with project.store.write() as connection:
        for listed in stored.list_studies(connection):
            blinder = Blinder(names_of(stored.read_sealed(connection, listed.name)), key, privacy)
            _remask_cases(connection, listed.name, blinder)
            _remask_design(connection, listed.name, blinder)
        blinder = Blinder(NameRemover(), key, privacy)
        for digest, (id_, response) in stored.read_replies(connection).items():
            alone = Case(number=0, context=[], facts="", responses={"A": response.messages})
            messages = blinder.clean(alone, {})[0].responses["A"]
            stored.save_reply(connection, digest, id_, replace(response, messages=messages))


def _remask_design(connection: Connection, name: str, blinder: Blinder) -> None:
    study = stored.read_study(connection, name)
    design = replace(
        study.design,
        facts=tuple(map(blinder.text, study.design.facts)),
        policy=tuple(map(blinder.text, study.design.policy)),
        critical=blinder.text(study.design.critical),
    )
    earlier = stored.read_decisions(connection, name)
    decisions = [replace(one, reason=blinder.mask(one.reason)) for one in earlier]
    stored.update_study(connection, name, design=design, decisions=decisions)
    for one in study.evaluators:
        if one.set_aside:
            stored.save_evaluator(
                connection, name, replace(one, set_aside=blinder.mask(one.set_aside))
            )


def _remask_cases(connection: Connection, name: str, blinder: Blinder) -> None:
    study, verdicts = stored.read_study(connection, name), stored.read_verdicts(connection, name)
    keys, known = stored.read_keys(connection, name), stored.read_placeholders(connection, name)
    for case in study.cases:
        n = case.number
        people = {one.name: one.evaluations[n] for one in study.evaluators if n in one.evaluations}
        judged = [verdict for verdict in verdicts if verdict.number == n]
        notes = _notes([*people.values(), *(verdict.evaluation for verdict in judged)])
        case, placeholders, masked = blinder.clean(case, known[n], notes)
        change = dict(zip(notes, masked, strict=True)).__getitem__
        key = replace(keys[n], intent=blinder.text(keys[n].intent))
        stored.update_case(connection, name, n, shown=case, sealed=key, placeholders=placeholders)
        for person, evaluation in people.items():
            stored.save_evaluations(
                connection, name, person, {n: with_texts(evaluation, case, change)}
            )
        stored.save_verdicts(
            connection,
            name,
            [replace(v, evaluation=with_texts(v.evaluation, case, change)) for v in judged],
        )


def _notes(evaluations: list[Evaluation]) -> list[str]:
    return [
        text
        for evaluation in evaluations
        for text in (evaluation.reason, *(error.quote for error in evaluation.errors.values()))
    ]
