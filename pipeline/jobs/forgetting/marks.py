"""Tombstones: how they are made, and what each keeps out."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from sqlalchemy import Connection

from pipeline.ingest.identity import could_be_derived
from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import Key
from pipeline.model.prepared import Masked
from pipeline.prepare.batch import message_digest, said_in
from pipeline.store.tombstones import read_marks


def id_mark(key: Key, id_: str) -> str:
    return key.digest("forgotten id", id_).hex()


def user_mark(key: Key, user_hash: str) -> str:
    """Hashed again, since exports show the hash that the store has."""
    return key.digest("forgotten user", user_hash).hex()


def text_marks(key: Key, stored: Masked) -> Iterator[str]:
    """To know it where it comes without its id, and perhaps without its user."""
    whole, said = stored.conversation, said_in(stored)
    for user_hash in {whole.user_id, None}:
        digests = (one.digest for one in said if _is_spoken(one.message))
        yield from _marks_as_it_grew(key, whole.started_at, user_hash, digests)[-1:]


class Tombstones:
    def __init__(self, connection: Connection, key: Key) -> None:
        self._key = key
        self._until = read_marks(connection)

    def __bool__(self) -> bool:
        return bool(self._until)

    def has_id(self, id_: str) -> bool:
        """A record that followed a forgotten conversation's link has the mark itself for an id."""
        return bool(self) and (id_ in self._until or id_mark(self._key, id_) in self._until)

    def mark_of(self, id_: str) -> str:
        return id_ if id_ in self._until else id_mark(self._key, id_)

    def has_user(self, user_hash: str | None, started_at: datetime | None) -> bool:
        if not user_hash or (mark := user_mark(self._key, user_hash)) not in self._until:
            return False
        until = self._until[mark]
        return until is None or started_at is None or started_at <= until

    def has_text(self, raw: Conversation) -> bool:
        """Without an id, the same conversation gets another one from each format."""
        if not could_be_derived(raw.id):
            return False
        key, start = self._key, raw.started_at
        digests = (message_digest(key, one) for one in raw.messages if _is_spoken(one))
        marks = _marks_as_it_grew(key, start, raw.user_id and key.user(raw.user_id), digests)
        # It may have grown since. But with only a date, many others begin with the same words.
        is_telling = start and (raw.user_id or start.minute or start.second)
        return not self._until.keys().isdisjoint(marks if is_telling else marks[-1:])


def _is_spoken(message: Message) -> bool:
    """What every format has."""
    is_a_party = message["role"] in ("user", "assistant")
    return is_a_party and bool(message["content"]) and "tool_calls" not in message


def _marks_as_it_grew(
    key: Key, start: datetime | None, user_hash: str | None, digests: Iterable[bytes]
) -> list[str]:
    marks = [f"{start and int(start.timestamp())} {user_hash}"]
    for digest in digests:
        marks.append(key.digest("forgotten text", marks[-1] + digest.hex()).hex())
    return marks[1:]
