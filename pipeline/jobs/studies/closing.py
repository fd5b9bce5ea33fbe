"""The owner's steps: setting work aside, closing, deciding and discarding."""

from dataclasses import replace
from datetime import UTC, datetime

from pipeline.jobs.studies.evaluating import changing
from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import Decision
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store.studies import records as stored
from pipeline.studies.blinding import names_of
from pipeline.studies.checklist import SECOND_OPINION, checklist


def set_aside(project: Project, name: str, person: str, reason: str) -> None:
    """For someone who left, or learned which side is which. Their work stays in the record."""
    reason = _reason(project, reason)
    with changing(project, name) as (connection, study):
        if (evaluator := study.evaluator(person)) is None:
            raise ChatgaugeError("Nobody of this name has worked on this study.")
        stored.save_evaluator(connection, name, replace(evaluator, set_aside=reason))


def close_study(project: Project, name: str, *, without_second: bool = False) -> None:
    with changing(project, name) as (connection, study):
        checks = checklist(study, names_of(stored.read_sealed(connection, name)))
        if failing := [
            f"\n- {check.title}. {check.lacking}"
            for check in checks
            if not check.holds and not (without_second and check.item == SECOND_OPINION)
        ]:
            raise ChatgaugeError(f"The study cannot close until these hold:{''.join(failing)}")
        stored.update_study(connection, name, closed_at=datetime.now(UTC))


def decide(
    project: Project, name: str, side: str | None, reason: str, by: str, at: datetime | None = None
) -> None:
    """A later decision stands in place of an earlier one, which stays in the record."""
    decision = Decision(side, _reason(project, reason), by, at or datetime.now(UTC))
    with project.store.write() as connection:
        if stored.read_study(connection, name).closed_at is None:
            raise ChatgaugeError("Close the study first: a decision follows its result.")
        if side is not None and side not in (sides := stored.read_sealed(connection, name).sides):
            raise ChatgaugeError(f"Decide for {sides[0]}, {sides[1]} or neither.")
        if not by.strip():
            raise ChatgaugeError("A decision is signed. Give your name.")
        earlier = stored.read_decisions(connection, name)
        stored.update_study(connection, name, decisions=[*earlier, decision])


def discard(project: Project, name: str) -> None:
    """Only an open study: a closed one is a record."""
    with changing(project, name) as (connection, _):
        stored.delete_study(connection, name)


def _reason(project: Project, text: str) -> str:
    if not text.strip():
        raise ChatgaugeError("Give a reason, for the record.")
    return mask_text(text.strip(), project.key, {}, project.settings.privacy)
