"""A discovered topic is named in users' words. It keeps those that someone else has used too."""

from collections.abc import Collection, Sequence
from itertools import chain, count

from sqlalchemy import Connection

from pipeline.learn.phrases import BETWEEN_PHRASES, phrases_of
from pipeline.store import intents as stored
from pipeline.store.database import Store
from pipeline.store.snapshot import mark_all_dirty

OPENINGS_READ = 3_000


def reword_topics(store: Store, connection: Connection, ids: Collection[str]) -> bool:
    """Call it before these are deleted. Return whether any name changed."""
    model = stored.latest_intent_model(connection)
    if not (model and model.is_discovered):
        return False
    theirs = _phrases([row.opening for row in stored.read_texts(connection, ids)])
    names, changed = stored.intents_in_use(connection) if theirs else set(), False
    for name in sorted(names):
        phrases = name.split(BETWEEN_PHRASES)
        if theirs.isdisjoint(phrases):
            continue
        others = _phrases(stored.openings_of(connection, name, ids, OPENINGS_READ))
        kept = BETWEEN_PHRASES.join(one for one in phrases if one in others or one not in theirs)
        if kept != name:
            numbered = (f"{kept or 'topic'} {number}" for number in count(2 if kept else 1))
            names.add(new := next(n for n in chain([kept], numbered) if n and n not in names))
            stored.replace_intent(connection, name, new)
            mark_all_dirty(store, connection)
            changed = True
    return changed


def _phrases(openings: Sequence[str]) -> set[str]:
    return set(phrases_of(openings)["phrase"]) if openings else set()
