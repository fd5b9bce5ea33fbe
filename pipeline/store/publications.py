"""What was last published. Any copy of the warehouse, on any machine, can tell what it lacks."""

from collections.abc import Mapping
from datetime import date
from uuid import uuid4

from sqlalchemy import Column, Connection, Date, Table, Text, select

from pipeline.store.database import Store, upsert
from pipeline.store.tables import metadata

published_day = Table(
    "published_day",
    metadata,
    Column("day", Date, primary_key=True),
    Column("stamp", Text, nullable=False),  # random, and new whenever the day's facts change
    comment="One row per day that has been published.",
)

project_identity = Table(
    "project_identity",
    metadata,
    Column("id", Text, primary_key=True),
    comment="One row: a random name, by which a warehouse on a server knows its project.",
)


def read_stamps(connection: Connection) -> dict[date, str]:
    return dict(connection.execute(select(*published_day.c)).all())


def save_stamps(store: Store, stamps: Mapping[date, str]) -> None:
    if stamps:
        with store.write() as connection:
            upsert(connection, published_day, [{"day": d, "stamp": s} for d, s in stamps.items()])


def project_id(store: Store) -> str:
    with store.write() as connection:
        if not (id_ := connection.scalar(select(project_identity.c.id))):
            connection.execute(project_identity.insert(), {"id": (id_ := uuid4().hex)})
    return str(id_)
