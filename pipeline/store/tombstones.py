"""What must never be stored again, as keyed hashes, and the erasing that is still to be done."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Column, Connection, Table, Text, select

from pipeline.store.database import upsert
from pipeline.store.tables import UtcTime, link, metadata

# `rows`: some match a tombstone. `disks`: the files hold what was forgotten. `expired`: they hold
# text that has expired.
Step = Literal["rows", "disks", "expired"]

tombstone = Table(
    "tombstone",
    metadata,
    Column("mark", Text, primary_key=True),
    Column("until", UtcTime),  # a user's conversations that start later are read; null: never
    comment="One row per forgotten user, conversation id or text: its keyed hash.",
)

unfinished_erasure = Table(
    "unfinished_erasure",
    metadata,
    Column("step", Text, primary_key=True),
    Column("since", UtcTime, nullable=False),
    comment="One row per step of erasing that is still to be taken.",
)


def read_marks(connection: Connection) -> dict[str, datetime | None]:
    return dict(connection.execute(select(*tombstone.c)).all())


def save_marks(connection: Connection, marks: Iterable[str], until: datetime | None = None) -> None:
    upsert(connection, tombstone, [{"mark": mark, "until": until} for mark in set(marks)])


def save_dead_ends(connection: Connection, links: Mapping[bytes, tuple[str, bool]]) -> None:
    """Each link with a mark in place of its conversation's id, and whether that was named."""
    rows = [{"digest": d, "conversation_id": to, "is_named": n} for d, (to, n) in links.items()]
    upsert(connection, link, rows)


def copy_tombstones(source: Connection, target: Connection) -> None:
    dead_ends = select(link).join(tombstone, tombstone.c.mark == link.c.conversation_id)
    for table, query in ((tombstone, select(tombstone)), (link, dead_ends)):
        upsert(target, table, [row._asdict() for row in source.execute(query)])
    leave_step(target, "rows")


def read_steps(connection: Connection) -> dict[str, datetime]:
    return dict(connection.execute(select(*unfinished_erasure.c)).all())


def leave_step(connection: Connection, step: Step) -> None:
    """Call it in the transaction that makes the step necessary, so that no crash can lose it."""
    if step not in read_steps(connection):
        connection.execute(unfinished_erasure.insert(), {"step": step, "since": datetime.now(UTC)})


def end_steps(connection: Connection, *steps: Step) -> None:
    connection.execute(unfinished_erasure.delete().where(unfinished_erasure.c.step.in_(steps)))
