"""Freezes a study: all of it in one transaction, or nothing."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from pipeline.jobs.studies.gathering import gather, with_lookalikes
from pipeline.jobs.studies.generation import generate
from pipeline.jobs.studies.request import Request
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress, no_progress
from pipeline.model.study import Design, Pair, Sealed
from pipeline.project import Project
from pipeline.store.studies import records as stored
from pipeline.studies.blinding import Blinder, names_of
from pipeline.studies.evidence import statements
from pipeline.studies.rubric import BRIEF, RUBRIC, USUAL_CRITICAL, USUAL_POLICY


def create_study(project: Project, request: Request, progress: Progress = no_progress) -> int:
    """Return the number of prompts."""
    request.check()
    design, sealed = prepare_design(project, request)
    blinder = blinder_for(project, sealed)
    pairs = gather(project, request, sealed.seed)
    paid: set[bytes] = set()
    if request.generation:
        pairs, paid = generate(project, design, request.generation, pairs, blinder, progress)
    freeze(project, design, sealed, with_lookalikes(project, pairs, blinder), paid)
    return len(pairs)


def usual_policy(project: Project) -> str:
    return project.rubric.policy or USUAL_POLICY


def blinder_for(project: Project, sealed: Sealed) -> Blinder:
    return Blinder(names_of(sealed), project.key, project.settings.privacy)


def prepare_design(project: Project, request: Request) -> tuple[Design, Sealed]:
    if request.is_whole:
        prompts_from, replies_from = "stored tasks that both sides did", "stored conversations"
    else:
        prompts_from = "a file" if request.files else "stored conversations, drawn across intents"
        replies_from = "two endpoints" if request.generation else "a file"
    sealed = Sealed(
        by=request.by,
        sides=request.sides,
        seed=request.seed_in(project),
        prompts_from=prompts_from,
        replies_from=replies_from,
        generation=request.generation,
    )
    blinder = blinder_for(project, sealed)
    if blinder.names.finds(request.name):
        raise ChatgaugeError(
            "Evaluators see a study's name, so it must not name a model or a side. "
            "Call it after its question, such as refund-replies."
        )
    with project.store.read() as connection:
        _require_new(connection, request.name)
    design = Design(
        name=request.name,
        frozen_at=datetime.now(UTC),
        facts=statements(blinder.text(request.facts)),
        policy=statements(blinder.text(request.policy.strip() or usual_policy(project))),
        critical=blinder.text(request.critical.strip() or USUAL_CRITICAL),
        rubric=RUBRIC,
        brief=BRIEF,
        second=request.second,
        is_whole=request.is_whole,
    )
    return design, sealed


def freeze(
    project: Project,
    design: Design,
    sealed: Sealed,
    pairs: Sequence[Pair],
    paid: Collection[bytes] = (),
) -> None:
    blinder = blinder_for(project, sealed)
    intents = {intent: blinder.text(intent) for intent in {pair.intent for pair in pairs}}
    cases = blinder.cases([replace(p, intent=intents[p.intent]) for p in pairs], sealed.seed)
    with project.store.write() as connection:
        _require_new(connection, design.name)
        stored.add_study(connection, design, sealed, cases)
        stored.delete_replies(connection, paid)


def _require_new(connection: Connection, name: str) -> None:
    if name in (one.name for one in stored.list_studies(connection)):
        raise ChatgaugeError(
            f"The study {name} exists, and its design is frozen. Pick another name."
        )
