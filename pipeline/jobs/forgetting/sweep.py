"""Deletes whatever the store holds that has a tombstone."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from pipeline.ingest.stream import link_digest
from pipeline.jobs.forgetting.marks import Tombstones, id_mark, text_marks
from pipeline.jobs.forgetting.topics import reword_topics
from pipeline.jobs.intents.assigning import lesson_of
from pipeline.model.key import Key
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store import erasing
from pipeline.store.conversations import find_links, find_masked
from pipeline.store.database import IDS_PER_QUERY, batched
from pipeline.store.intents import carry_lesson, empty_intent_model
from pipeline.store.model_sources import models_taught_on
from pipeline.store.remasking import drop_local_model
from pipeline.store.tombstones import end_steps, leave_step, read_steps, save_marks


def sweep(project: Project, progress: Progress) -> None:
    """A model that read any of it is emptied with it, and is learned again when next needed."""
    store = project.store
    with store.read() as connection:
        if "rows" not in read_steps(connection):
            return
    key = project.key
    progress("Finding what to erase", 0, 1)
    with store.read() as connection:
        ids = sorted(_marked_ids(connection, key))
    for number, some in enumerate(batched(ids)):
        progress("Erasing", number * IDS_PER_QUERY, len(ids))
        with store.write() as connection:
            _erase(project, connection, some)
    with store.write() as connection:
        end_steps(connection, "rows")
    project.reread_exemplars()


def merged_into(connection: Connection, key: Key, ids: Collection[str]) -> dict[str, str]:
    """The conversation that each of these traces is a part of, if any."""
    by_digest = {link_digest(key, id_): id_ for id_ in ids}
    return {by_digest[d]: whole for d, (whole, _) in find_links(connection, by_digest).items()}


def _marked_ids(connection: Connection, key: Key) -> set[str]:
    tombstones = Tombstones(connection, key)
    ids = {
        id_
        for id_, user_hash, started_at in erasing.read_owners(connection)
        if tombstones.has_id(id_) or tombstones.has_user(user_hash, started_at)
    }
    strays = erasing.stray_ids(connection)
    ids.update(filter(tombstones.has_id, strays))
    # A part may have been labelled, or frozen, under its trace's id before it was merged.
    parts = merged_into(connection, key, strays)
    return ids | {id_ for id_, whole in parts.items() if whole in ids or tombstones.has_id(whole)}


def _erase(project: Project, connection: Connection, ids: Sequence[str]) -> None:
    store, key = project.store, project.key
    marks = {id_: id_mark(key, id_) for id_ in ids}
    texts = [mark for one in find_masked(connection, ids).values() for mark in text_marks(key, one)]
    save_marks(connection, [*marks.values(), *texts])
    models, lesson = models_taught_on(connection, ids), lesson_of(project, connection)
    is_reworded = reword_topics(store, connection, ids)
    erasing.delete_conversations(store, connection, marks)
    # Losing a label is no reason to read the whole history again.
    carry_lesson(connection, lesson, lesson_of(project, connection))
    if is_reworded or "intents" in models:
        empty_intent_model(connection)
    if "local" in models:
        drop_local_model(store, connection)
    leave_step(connection, "disks")
