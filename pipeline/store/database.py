"""Opens the store, and the few ways in which it is written to."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic_core import from_json, to_json
from sqlalchemy import URL, Connection, Table, column, create_engine, event, inspect, select, table
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DatabaseError, OperationalError

from pipeline.model.errors import ChatgaugeError
from pipeline.store import tables

T = TypeVar("T")

SCHEMA_VERSION = "0001"
BUSY_TIMEOUT_SECONDS = 60
IDS_PER_QUERY = 2_000


class Store:
    def __init__(self, path: Path, zone: ZoneInfo) -> None:
        self.zone = zone
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_TIMEOUT_SECONDS, "isolation_level": None},
            json_serializer=lambda value: to_json(value).decode(),
            json_deserializer=from_json,
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure_sqlite)
        with self.read() as connection:
            outdated = _schema_version(connection) != SCHEMA_VERSION
        if outdated:
            with self.write() as connection:
                _migrate(connection)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which no writer blocks."""
        with self._explained(), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            # Taken later, the write lock could not be waited for.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def mark_dirty(
        self, connection: Connection, placed_at: Iterable[datetime], days_before: int = 0
    ) -> None:
        """Call it in the transaction that writes, so that no change can miss the warehouse."""
        own = {self.day_of(moment) for moment in placed_at}
        if days := {day - timedelta(back) for day in own for back in range(days_before + 1)}:
            connection.execute(tables.dirty_day.insert(), [{"day": day} for day in days])

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def span_of(self, day: date) -> tuple[datetime, datetime]:
        """The day's first moment and the next day's."""
        start, end = (datetime.combine(d, time(), self.zone) for d in (day, day + timedelta(1)))
        return start.astimezone(UTC), end.astimezone(UTC)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A full disk or a damaged file is for the user to mend; other errors are bugs."""
        try:
            yield
        except DatabaseError as error:
            if type(error) not in (DatabaseError, OperationalError):
                raise
            raise ChatgaugeError(
                f"Cannot use {self._engine.url.database}: {error.orig}."
            ) from error


def upsert(connection: Connection, target: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if not rows:
        return
    statement = insert(target)
    changes = {c.name: statement.excluded[c.name] for c in target.c if not c.primary_key}
    connection.execute(
        statement.on_conflict_do_update(index_elements=target.primary_key, set_=changes), rows
    )


def batched(items: Iterable[T], size: int = IDS_PER_QUERY) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in (
        "journal_mode=WAL",
        "synchronous=NORMAL",
        "foreign_keys=ON",
        "cache_size=-65536",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _schema_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(select(column("version_num")).select_from(table("alembic_version")))


def _migrate(connection: Connection) -> None:
    # Imported here: it is slow to load, and most commands find the schema up to date.
    from alembic import command
    from alembic.config import Config

    if (_schema_version(connection) or "") > SCHEMA_VERSION:
        raise ChatgaugeError("A newer chatgauge wrote this project. Upgrade chatgauge to open it.")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "pipeline.store:migrations")
    command.upgrade(config, "head")
