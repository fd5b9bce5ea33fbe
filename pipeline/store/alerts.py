"""The little about alerts that is state: what was sent or acknowledged, and people's notes."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Date,
    ForeignKey,
    Integer,
    LargeBinary,
    Row,
    Table,
    Text,
    select,
)

from pipeline.model.alert import Finding
from pipeline.store.database import upsert
from pipeline.store.tables import UtcTime, metadata

known_alert = Table(
    "known_alert",
    metadata,
    Column("id", Integer, primary_key=True),
    # How it last looked, to know it again. No segment: an intent's name can be users' words.
    Column("since", Date, nullable=False),
    Column("fired", Date, nullable=False),
    Column("series", JSON, nullable=False),
    Column("is_due", Boolean, nullable=False),  # some destination has yet to get it
    Column("acknowledged_at", UtcTime),
    Column("acknowledged_by", Text),
    comment="One row per alert that a run has seen, or that someone acknowledged.",
)

alert_delivery = Table(
    "alert_delivery",
    metadata,
    Column("alert_id", ForeignKey("known_alert.id"), primary_key=True),
    Column("destination", LargeBinary, primary_key=True),  # a keyed hash: its URL is a secret
    comment="One row per alert and destination that it was sent to.",
)

watched_series = Table(
    "watched_series",
    metadata,
    Column("name", Text, primary_key=True),
    Column("days", Integer, nullable=False),
    comment="One row per series: its days with data at the last run, which tell a backfill.",
)

timeline_note = Table(
    "timeline_note",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("day", Date, nullable=False),
    Column("text", Text, nullable=False),
    comment="One row per note on the timeline, masked.",
)

_k, _n = known_alert.c, timeline_note.c


def read_known(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(select(known_alert).order_by(_k.id)).all()


def save_known(connection: Connection, id_: int | None, found: Finding, *, is_due: bool) -> int:
    """`is_due` counts only for one that is new."""
    series = sorted({move.watched.name for move in found.moves})
    looks = {"since": found.since, "fired": found.day, "series": series}
    if id_ is None:
        insert = known_alert.insert().values(**looks, is_due=is_due).returning(_k.id)
        return int(connection.execute(insert).scalar_one())
    connection.execute(known_alert.update().where(_k.id == id_).values(looks))
    return id_


def save_acknowledgement(connection: Connection, id_: int, by: str | None) -> None:
    """By None, it is taken back."""
    at = None if by is None else datetime.now(UTC)
    change = known_alert.update().values(acknowledged_at=at, acknowledged_by=by, is_due=False)
    connection.execute(change.where(_k.id == id_))


def clear_due(connection: Connection, id_: int) -> None:
    connection.execute(known_alert.update().where(_k.id == id_).values(is_due=False))


def claim_delivery(connection: Connection, id_: int, destination: bytes) -> bool:
    """False if it went there already."""
    row = {"alert_id": id_, "destination": destination}
    if connection.execute(select(alert_delivery).filter_by(**row)).first():
        return False
    connection.execute(alert_delivery.insert(), row)
    return True


def release_delivery(connection: Connection, id_: int, destination: bytes) -> None:
    connection.execute(alert_delivery.delete().filter_by(alert_id=id_, destination=destination))


def swap_watched_days(connection: Connection, days: Mapping[str, int]) -> dict[str, int]:
    """Save them, and return those of the last run."""
    before: dict[str, int] = dict(connection.execute(select(*watched_series.c)).all())
    upsert(connection, watched_series, [{"name": name, "days": n} for name, n in days.items()])
    return before


def read_notes(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(select(timeline_note).order_by(_n.day, _n.id)).all()


def save_note(connection: Connection, day: date, text: str) -> int:
    """The same note twice is one note, so that a deploy script can be run again."""
    known = connection.scalar(select(_n.id).filter_by(day=day, text=text))
    insert = timeline_note.insert().values(day=day, text=text).returning(_n.id)
    return int(known or connection.execute(insert).scalar_one())


def replace_note(connection: Connection, id_: int, text: str) -> None:
    connection.execute(timeline_note.update().where(_n.id == id_).values(text=text))


def delete_note(connection: Connection, id_: int) -> None:
    connection.execute(timeline_note.delete().where(_n.id == id_))
