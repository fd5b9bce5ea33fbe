"""Saves and takes back what one person said. Each change is published in the background."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from pipeline.jobs.review.publishing import publish_soon
from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import NOT_APPLICABLE, Metric, title_of
from pipeline.model.rating import BLIND, Rating, Selection
from pipeline.model.review import LONGEST_NOTE, SELECTIONS, Card, Queue
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store.conversations import find_stored
from pipeline.store.ratings import delete_ratings, read_ratings, save_ratings
from pipeline.store.reviews import delete_review, log_review


class NotSavedError(ChatgaugeError):
    """Trying again would not help."""


@dataclass(frozen=True)
class Answer:
    rater: str
    metric: Metric
    value: str  # one of the metric's, or NOT_APPLICABLE
    note: str = ""


@dataclass(frozen=True)
class Saved:
    """What one step wrote, so that it can be taken back."""

    label: Rating | None = None
    review_id: int | None = None


def save_answer(project: Project, queue: Queue, card: Card, answer: Answer) -> Saved:
    label = _label(project, card.id, card.revision, SELECTIONS[queue], answer)
    with _writing(project) as connection:
        for other in read_ratings(connection, [card.id], "human"):
            is_in_its_place = other.rater == label.rater or label.selection == "settled"
            if is_in_its_place and _slot(other) == _slot(label):
                raise NotSavedError(
                    f"{other.rater} answered this in another window, and that answer stands."
                )
        save_ratings(project.store, connection, [label])
        if label.selection not in BLIND:
            return Saved(label)
        return Saved(label, log_review(connection, card.id, queue, label.rater, label.metric))


def save_skip(project: Project, queue: Queue, card: Card, rater: str) -> Saved:
    if queue == "disagreements":
        return Saved()  # it stays open
    with project.store.write() as connection:
        if not find_stored(connection, [card.id]):  # forgotten since it was dealt
            return Saved()
        return Saved(review_id=log_review(connection, card.id, queue, rater, None))


def save_correction(project: Project, id_: str, revision: int, answer: Answer) -> None:
    """It replaces only the same person's earlier correction."""
    label = _label(project, id_, revision, "corrected", answer)
    with _writing(project) as connection:
        save_ratings(project.store, connection, [label])


def mark_drawn(project: Project, labels: Sequence[Rating]) -> None:
    """The draw fell on a conversation that the reviewer had already labelled blind."""
    with _writing(project) as connection:
        save_ratings(project.store, connection, [replace(x, selection="random") for x in labels])
        for label in labels:
            log_review(connection, label.conversation_id, "random", label.rater, label.metric)


def take_back(project: Project, saved: Saved) -> None:
    with _writing(project) as connection:
        if saved.label:
            delete_ratings(project.store, connection, [saved.label])
        if saved.review_id:
            delete_review(connection, saved.review_id)


def _label(
    project: Project, id_: str, revision: int, selection: Selection, answer: Answer
) -> Rating:
    metric, note = answer.metric, answer.note.strip()
    if answer.value not in (*metric.values, NOT_APPLICABLE):
        raise NotSavedError(f"{title_of(metric.name)} takes one of: {', '.join(metric.values)}.")
    if len(note) > LONGEST_NOTE:
        raise NotSavedError(f"A note has at most {LONGEST_NOTE:,} characters. Shorten it.")
    with project.store.read() as connection:
        stored = find_stored(connection, [id_]).get(id_)
    if stored is None:
        raise NotSavedError("That conversation has been erased, so its label was not saved.")
    privacy, applies = project.settings.privacy, answer.value != NOT_APPLICABLE
    return Rating(
        conversation_id=id_,
        metric=metric.name,
        source="human",
        rater=answer.rater,
        judge_version="" if selection in BLIND else selection,
        revision=revision,
        status="scored" if applies else "not_applicable",
        value=answer.value if applies else None,
        reason=mask_text(note, project.key, stored.placeholders, privacy) if note else None,
        selection=selection,
        rated_at=datetime.now(UTC),
    )


def _slot(label: Rating) -> tuple[str, str]:
    return label.metric, label.judge_version


@contextmanager
def _writing(project: Project) -> Iterator[Connection]:
    with project.store.write() as connection:
        yield connection
    publish_soon(project)
