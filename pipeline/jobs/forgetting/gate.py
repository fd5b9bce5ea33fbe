"""Keeps out of a run the records of what was forgotten, and the text that has expired."""

from collections import Counter
from dataclasses import replace

from sqlalchemy import Connection

from pipeline.jobs.forgetting.marks import Tombstones
from pipeline.model.prepared import Raw
from pipeline.project import Project
from pipeline.store.conversations import find_expired
from pipeline.store.erasing import any_expired, holds_any
from pipeline.store.tombstones import leave_step, save_dead_ends, save_marks

FORGOTTEN = "records of forgotten users and conversations"
TOO_OLD = "records of conversations whose text has expired"


class Gate:
    def __init__(self, project: Project) -> None:
        self._store, self._key = project.store, project.key
        with self._store.read() as connection:
            self._tombstones = Tombstones(connection, self._key)
            self._any_expired = any_expired(connection)
        self._new_ids: set[str] = set()
        self._links: dict[bytes, tuple[str, bool]] = {}
        self.set_aside = Counter[str]()

    def admit(self, connection: Connection, batch: list[Raw]) -> list[Raw]:
        if self._tombstones:
            batch = self._counting(FORGOTTEN, batch, [r for r in batch if not self._stops(r)])
        if self._any_expired:
            ids = {id_ for raw in batch for id_ in (raw.conversation.id, *raw.origin.absorbs)}
            expired = find_expired(connection, ids)
            kept = [_apart_from(expired, r) for r in batch if r.conversation.id not in expired]
            batch = self._counting(TOO_OLD, batch, kept)
        return batch

    def remember(self) -> None:
        """A conversation's other parts and its labels need not name its user. Call it last: such
        a part may have been stored a moment ago."""
        if self._new_ids or self._links:
            with self._store.write() as connection:
                save_marks(connection, map(self._tombstones.mark_of, self._new_ids))
                save_dead_ends(connection, self._links)
                if holds_any(connection, self._new_ids):
                    leave_step(connection, "rows")

    def _stops(self, raw: Raw) -> bool:
        tombstones, whole, origin = self._tombstones, raw.conversation, raw.origin
        ids = whole.id, *origin.absorbs
        new_ids = [id_ for id_ in ids if not tombstones.has_id(id_)]
        user_hash = whole.user_id and self._key.user(whole.user_id)
        if len(new_ids) == len(ids) and not tombstones.has_user(user_hash, whole.started_at):
            return tombstones.has_text(whole)
        self._new_ids.update(new_ids)
        self._links |= dict.fromkeys(origin.links, (tombstones.mark_of(whole.id), origin.is_named))
        return True

    def _counting(self, what: str, batch: list[Raw], kept: list[Raw]) -> list[Raw]:
        self.set_aside.update([what] * (len(batch) - len(kept)))
        return kept


def _apart_from(expired: set[str], raw: Raw) -> Raw:
    """A part with no text cannot be merged, so it stays a conversation of its own."""
    if expired.isdisjoint(raw.origin.absorbs):
        return raw
    absorbs = tuple(id_ for id_ in raw.origin.absorbs if id_ not in expired)
    return replace(raw, origin=replace(raw.origin, absorbs=absorbs))
