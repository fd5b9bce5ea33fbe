"""The store in a file."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic_core import from_json, to_json
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, DBAPIError, OperationalError

from pipeline.model.errors import ChatgaugeError
from pipeline.saving import no_room
from pipeline.store.engines.backend import BUSY_TIMEOUT_SECONDS

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_PRAGMAS = (
    *("synchronous=NORMAL", "foreign_keys=ON", "cache_size=-65536"),
    # Larger pages and a longer log take a third off the time that storing takes.
    *("page_size=8192", "wal_autocheckpoint=10000"),
)


def moved_marker(path: Path) -> Path:
    """While it exists, the file is a leftover, and what is written to it would be lost."""
    return path.with_suffix(".moved")


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path
        self._moved = moved_marker(path)
        self._refuse_if_moved()
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_TIMEOUT_SECONDS, "isolation_level": None},
            json_serializer=lambda value: to_json(value).decode(),
            json_deserializer=from_json,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)
        # Closing folds the log into the file. At exit, the collector may not get to it.
        weakref.finalize(self, self.engine.dispose)

    def settle_in(self) -> None:
        with self.engine.connect() as connection:
            if connection.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal":
                with self.lock("journal", wait=True):  # SQLite does not wait for this change
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def begin_read(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def begin_write(self, connection: Connection) -> None:
        # Taken later, the write lock could not be waited for.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        self._refuse_if_moved()

    @contextmanager
    def lock(self, name: str, *, wait: bool) -> Iterator[bool]:
        lock = FileLock(self._path.with_name(f"{name}.lock"))
        with suppress(Timeout):
            lock.acquire(blocking=wait)
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def erase_replaced(self) -> bool:
        """Old text stays in free pages and in the log until both are rewritten."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def explain(self, error: DBAPIError) -> str | None:
        if getattr(error.orig, "sqlite_errorcode", None) in _NO_ROOM:
            return no_room(self.name)
        is_a_fault = type(error) in (DatabaseError, OperationalError)
        return f"Cannot use {self.name}: {error.orig}." if is_a_fault else None

    def _refuse_if_moved(self) -> None:
        if self._moved.exists():
            raise ChatgaugeError(
                "This project has moved to PostgreSQL. Name that database under [store], and try "
                f"again. To go back to the project as it was before the move, delete {self._moved}."
            )


def overwrite(path: Path, source: Path) -> None:
    """In one step, even if others have it open. A damaged file is replaced whole."""
    try:
        _copy_pages(source, path)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise ChatgaugeError(f"Cannot use {path}: {error}.") from None
        delete(path)
        _copy_pages(source, path)


def delete(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def _copy_pages(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
