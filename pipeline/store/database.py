"""Opens the store, and the few ways in which it is written to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import URL, Connection, Table
from sqlalchemy.exc import DBAPIError

from pipeline.model.errors import ChatgaugeError
from pipeline.model.extras import needing_extra
from pipeline.store import tables
from pipeline.store.engines.backend import Backend
from pipeline.store.engines.sqlite import Sqlite
from pipeline.store.schema import SCHEMA_VERSION, bring_up_to_date, checked_version, stored_version

T = TypeVar("T")

IDS_PER_QUERY = 2_000


class Store:
    def __init__(self, place: Path | URL, zone: ZoneInfo) -> None:
        self.zone = zone
        self._backend = _backend_at(place)
        self.name = self._backend.name
        with self.read() as connection:
            outdated = stored_version(connection) != SCHEMA_VERSION
        with self._explained():
            self._backend.settle_in()
        if outdated:
            with self._writing() as connection:
                bring_up_to_date(connection)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which no writer blocks."""
        with self._explained(), self._backend.engine.connect() as connection:
            self._backend.begin_read(connection)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """The only writer, on any machine: what it reads stays true until it ends."""
        with self._writing() as connection:
            checked_version(connection)  # a newer release may have migrated it since it was opened
            yield connection

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[bool]:
        """Yield whether it was got. It holds against all who share the store."""
        with self._explained(), self._backend.lock(name, wait=wait) as is_held:
            yield is_held

    @contextmanager
    def only_run(self) -> Iterator[None]:
        """Two runs at once would pay twice. The lock ends with its process."""
        with self.lock("run", wait=False) as is_held:
            if not is_held:
                raise ChatgaugeError("Another run is at work on this project. Wait for it.")
            yield

    def erase_replaced(self) -> bool:
        """Remove deleted and replaced values from the files. False if a reader keeps them."""
        with self._explained():
            return self._backend.erase_replaced()

    def disconnect(self) -> None:
        self._backend.engine.dispose()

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
    def _writing(self) -> Iterator[Connection]:
        with self._explained(), self._backend.engine.begin() as connection:
            self._backend.begin_write(connection)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A full disk or a lost connection is for the user to mend; other errors are bugs."""
        try:
            yield
        except DBAPIError as error:
            if message := self._backend.explain(error):
                raise ChatgaugeError(message) from None
            raise


def upsert(connection: Connection, target: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if not rows:
        return
    statement = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(target)
    changes = {c.name: statement.excluded[c.name] for c in target.c if not c.primary_key}
    connection.execute(
        statement.on_conflict_do_update(index_elements=target.primary_key, set_=changes), rows
    )


def batched(items: Iterable[T], size: int = IDS_PER_QUERY) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def _backend_at(place: Path | URL) -> Backend:
    if isinstance(place, Path):
        return Sqlite(place)
    if place.get_backend_name() != "postgresql":
        raise ChatgaugeError(
            "The store's URL must begin with postgresql://. Without one, the store is in SQLite."
        )
    with needing_extra("postgres"):
        from pipeline.store.engines.postgres import Postgres
    return Postgres(place)
