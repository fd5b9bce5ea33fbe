"""What each table loses when a conversation is forgotten, and when its text expires."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, bindparam, case, func, select

from pipeline.model.erasure import EXPIRED
from pipeline.model.series import RETURN_DAYS
from pipeline.store.batches import batch_request
from pipeline.store.database import Store, batched
from pipeline.store.exemplars import exemplar, exemplar_removed
from pipeline.store.harness.runs import read_runs, save_run
from pipeline.store.harness.tables import (
    goldset,
    goldset_label,
    goldset_text,
    harness_reply,
    harness_result,
    harness_run,
)
from pipeline.store.model_sources import model_source
from pipeline.store.ratings import mark_conversations_dirty
from pipeline.store.reviews import review
from pipeline.store.search import unindex
from pipeline.store.studies.erasing import erase_cases
from pipeline.store.studies.tables import study_reply, study_source
from pipeline.store.tables import (
    HAS_TEXT,
    NO_MORE_MODELS,
    conversation,
    intent_label,
    judge_exemplar,
    link,
    rating,
    seen_record,
    transcript,
    waiting_facts,
)

# A conversation's rows in these go with its text, whether that expires or is forgotten.
WITH_THE_TEXT = (
    transcript,
    exemplar,
    goldset_text,
    goldset_label,
    harness_result,
    harness_reply,
    study_source,
    study_reply,
)
# Its rows in these go only when it is forgotten.
WITH_THE_CONVERSATION = (
    seen_record,
    waiting_facts,
    rating,
    review,
    intent_label,
    judge_exemplar,
    exemplar_removed,
    model_source,
)

_c, _r = conversation.c, rating.c
_NO_NOTES = {"reason": case((_r.status == "failed", EXPIRED)), "flaw": None}


def delete_conversations(store: Store, connection: Connection, marks: Mapping[str, str]) -> None:
    """`marks` has each id with its tombstone's mark."""
    ids = list(marks)
    mark_conversations_dirty(store, connection, ids)
    returns = select(_c.placed_at).where(_c.id.in_(ids), _c.user_id.is_not(None))
    store.mark_dirty(connection, connection.scalars(returns), days_before=RETURN_DAYS + 1)
    _delete_text(connection, ids)
    _delete_from(connection, WITH_THE_CONVERSATION, ids)
    connection.execute(conversation.delete().where(_c.id.in_(ids)))
    # The request stays, so that its cost is still counted when its result comes.
    its_requests = batch_request.update().where(batch_request.c.conversation_id.in_(ids))
    connection.execute(its_requests.values(conversation_id=""))
    # A later span of its traces is led to the tombstone.
    connection.execute(
        link.update().where(link.c.conversation_id == bindparam("old")),
        [{"old": id_, "conversation_id": mark} for id_, mark in marks.items()],
    )


def expire_text(store: Store, connection: Connection, ids: Sequence[str]) -> None:
    """Their intents and local scores become final, since no later model can read them."""
    _delete_text(connection, ids)
    final = {"intent_model_id": NO_MORE_MODELS, "local_model_id": NO_MORE_MODELS}
    its_rows = conversation.update().where(_c.id.in_(ids))
    connection.execute(its_rows.values(opening=None, evidence={}, **final))
    connection.execute(rating.update().where(_r.conversation_id.in_(ids)).values(_NO_NOTES))
    mark_conversations_dirty(store, connection, ids)


def expire_stray_notes(connection: Connection, before: datetime) -> None:
    """Those whose conversation never came. It reads every rating."""
    has_notes = _r.reason.is_not(None) | _r.flaw.is_not(None)
    old = rating.update().where(has_notes, _r.rated_at < before, _is_stray(rating))
    connection.execute(old.values(_NO_NOTES))


def with_text_before(connection: Connection, moment: datetime, limit: int) -> Sequence[str]:
    query = select(_c.id).where(HAS_TEXT, _c.placed_at < moment)
    return connection.scalars(query.order_by(_c.placed_at).limit(limit)).all()


def count_with_text_before(connection: Connection, moment: datetime) -> int:
    return connection.scalar(select(func.count()).where(HAS_TEXT, _c.placed_at < moment)) or 0


def count_conversations(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(conversation)) or 0


def any_expired(connection: Connection) -> bool:
    return bool(connection.scalar(select(_c.id).filter_by(intent_model_id=NO_MORE_MODELS).limit(1)))


def read_owners(connection: Connection) -> Iterable[Sequence[Any]]:
    """The id, user and start of every conversation, and of the details that wait for theirs."""
    query = select(*_c["id", "user_id", "started_at"]).execution_options(yield_per=10_000)
    yield from connection.execute(query)
    for id_, facts in connection.execute(select(*waiting_facts.c["conversation_id", "facts"])):
        start = facts["started_at"]
        yield id_, facts["user_id"], start and datetime.fromisoformat(start)


def conversations_of(connection: Connection, user_ids: Collection[str]) -> Sequence[str]:
    return connection.scalars(select(_c.id).where(_c.user_id.in_(user_ids))).all()


def stray_ids(connection: Connection) -> set[str]:
    """Those that name no stored conversation: it has yet to come, or was merged into another."""
    return {
        id_
        for table in (*WITH_THE_TEXT, *WITH_THE_CONVERSATION, batch_request)
        if table is not transcript
        for id_ in connection.scalars(select(table.c.conversation_id).where(_is_stray(table)))
        if id_
    }


def holds_any(connection: Connection, ids: Collection[str]) -> bool:
    """Whether one of these has been stored, or has had something imported for it."""
    columns = _c.id, *(table.c.conversation_id for table in (waiting_facts, rating, intent_label))
    queries = (select(id_).where(id_.in_(some)) for some in batched(ids) for id_ in columns)
    return any(connection.scalar(query.limit(1)) for query in queries)


def _delete_text(connection: Connection, ids: Sequence[str]) -> None:
    unindex(connection, ids)
    erase_cases(connection, ids)
    _delete_from(connection, WITH_THE_TEXT, ids)
    for name, run in read_runs(connection).items():
        if gone := set(run.held_out).intersection(ids):
            kept = tuple(id_ for id_ in run.held_out if id_ not in gone)
            save_run(connection, name, replace(run, held_out=kept))
    for key in (harness_run.c.goldset, goldset.c.name):  # of a goldset that is left empty
        connection.execute(key.table.delete().where(key.not_in(select(goldset_text.c.goldset))))


def _delete_from(connection: Connection, tables: Iterable[Table], ids: Sequence[str]) -> None:
    for table in tables:
        connection.execute(table.delete().where(table.c.conversation_id.in_(ids)))


def _is_stray(table: Table) -> ColumnElement[bool]:
    return ~select(_c.id).where(_c.id == table.c.conversation_id).exists()
