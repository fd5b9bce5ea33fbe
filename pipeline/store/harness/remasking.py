"""Replaces the text that the harness keeps: goldsets, notes, reasons and cached replies."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, select

from pipeline.model.prepared import Masked
from pipeline.store.harness.goldsets import CONVERSATION
from pipeline.store.harness.tables import goldset_label, goldset_text, harness_reply, harness_result

Remask = Callable[[Masked, Sequence[str]], tuple[Masked, list[str]]]

_NOTES = (goldset_label.c.note, harness_result.c.reason)


def frozen_conversations(connection: Connection) -> list[tuple[str, str]]:
    """Each goldset's name with each of its conversations' ids."""
    rows = connection.execute(select(*goldset_text.c["goldset", "conversation_id"]))
    return [(name, id_) for name, id_ in rows]


def remask_frozen(connection: Connection, name: str, id_: str, remask: Remask) -> bool:
    """Return whether anything changed."""

    def own(table: Table) -> ColumnElement[bool]:
        return (table.c.goldset == name) & (table.c.conversation_id == id_)

    row = connection.execute(select(goldset_text).where(own(goldset_text))).one()
    before = Masked(CONVERSATION.validate_python(row.conversation), b"", row.placeholders)
    its_replies = harness_reply.c.conversation_id == id_
    replies = connection.execute(select(harness_reply).where(its_replies)).all()
    notes = sorted(
        {note for c in _NOTES for note in connection.scalars(select(c).where(own(c.table)))}
        | {answer["reasoning"] for reply in replies for answer in reply.answers.values()}
    )
    after, masked = remask(before, notes)
    changes = {old: new for old, new in zip(notes, masked, strict=True) if old != new}

    if after.conversation != before.conversation:
        values = {"conversation": after.conversation, "placeholders": after.placeholders}
        connection.execute(goldset_text.update().where(own(goldset_text)).values(values))
    for old, new in changes.items():
        for c in _NOTES:
            connection.execute(c.table.update().where(own(c.table), c == old).values({c: new}))
    if after.conversation.messages != before.conversation.messages:
        # They answer a prompt that will never be sent again, and are filed under a hash of it.
        connection.execute(harness_reply.delete().where(its_replies))
    else:
        for reply in replies:
            if (answers := _reworded(reply.answers, changes)) != reply.answers:
                is_this = harness_reply.c.digest == reply.digest
                connection.execute(harness_reply.update().where(is_this).values(answers=answers))
    return bool(changes) or after.conversation != before.conversation


def _reworded(answers: dict[str, Any], changes: dict[str, str]) -> dict[str, Any]:
    return {
        metric: answer | {"reasoning": changes.get(answer["reasoning"], answer["reasoning"])}
        for metric, answer in answers.items()
    }
