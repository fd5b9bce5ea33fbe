"""Erases users and conversations for good."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from pipeline.jobs.erasing import erase_replaced_text
from pipeline.jobs.forgetting.marks import Tombstones, id_mark, user_mark
from pipeline.jobs.forgetting.sweep import merged_into, sweep
from pipeline.jobs.intents.assigning import assign_intents
from pipeline.jobs.local_judge import update_local_judge
from pipeline.jobs.publish import publish
from pipeline.model.key import Key
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store.conversations import find_stored
from pipeline.store.erasing import conversations_of
from pipeline.store.intents import latest_intent_model
from pipeline.store.local_judge import read_local_model
from pipeline.store.tombstones import leave_step, read_steps, save_marks


@dataclass(frozen=True)
class Match:
    """What one of the given ids stands for."""

    given: str
    conversation_ids: Collection[str]
    was_forgotten: bool
    user_hashes: Collection[str] = ()


def find(project: Project, users: Collection[str], conversations: Collection[str]) -> list[Match]:
    key = project.key
    with project.store.read() as connection:
        tombstones = Tombstones(connection, key)
        matches = [_of_user(connection, key, tombstones, user) for user in users]
        wholes = merged_into(connection, key, conversations)
        stored = find_stored(connection, {*conversations, *wholes.values()})
    for given in conversations:
        id_ = given if given in stored else wholes.get(given, given)
        matches.append(Match(given, [id_] * (id_ in stored), tombstones.has_id(id_)))
    return matches


def forget(
    project: Project,
    users: Collection[str] = (),
    conversations: Collection[str] = (),
    *,
    allow_new: bool = False,
    progress: Progress = no_progress,
) -> list[Match]:
    """Once the tombstones are saved, this command or the next run will finish the work."""
    with project.only_run():
        matches, key = find(project, users, conversations), project.key
        ids = {*conversations, *(id_ for match in matches for id_ in match.conversation_ids)}
        marks = (user_mark(key, hashed) for match in matches for hashed in match.user_hashes)
        with project.store.write() as connection:
            save_marks(connection, (id_mark(key, id_) for id_ in ids))
            save_marks(connection, marks, until=datetime.now(UTC) if allow_new else None)
            leave_step(connection, "rows")
        finish_forgetting(project, progress)
    return matches


def finish_forgetting(project: Project, progress: Progress) -> None:
    sweep(project, progress)
    with project.store.read() as connection:
        if "disks" not in read_steps(connection):
            return
        intents, local = latest_intent_model(connection), read_local_model(connection)
    if intents and not intents.classifier:
        assign_intents(project, progress)
    publish(project, progress)
    if local is None:
        update_local_judge(project, progress)
    progress("Rewriting the files", 0, 1)
    erase_replaced_text(project)


def _of_user(connection: Connection, key: Key, tombstones: Tombstones, given: str) -> Match:
    """The id is the export's, or else its hash as chatgauge shows it."""
    hashes = [key.user(given)]
    if conversations_of(connection, [given]) or tombstones.has_user(given, None):
        hashes.append(given)
    was_forgotten = any(tombstones.has_user(hashed, None) for hashed in hashes)
    return Match(given, conversations_of(connection, hashes), was_forgotten, hashes)
