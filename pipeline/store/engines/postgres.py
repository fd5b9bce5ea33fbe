"""The store on a PostgreSQL server. Advisory locks give it SQLite's one writer at a time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import get_ident
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, Table, text
from sqlalchemy.exc import DBAPIError

from pipeline.model.database_url import shown_name
from pipeline.model.errors import ChatgaugeError
from pipeline.store.engines.backend import BUSY_TIMEOUT_SECONDS
from pipeline.store.engines.postgres_connection import engine_for, explain
from pipeline.store.schema import every_table

WAIT_FOR_READERS_SECONDS = 10

# Old rows are kept for a reader in this database, and for a writer in any.
_OLDER_READERS = text("""
    SELECT count(*) FROM pg_stat_activity, CAST(:now AS xid) AS now
    WHERE pid <> pg_backend_pid() AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
      AND (age(backend_xid) >= age(now)
           OR datname = current_database() AND age(backend_xmin) >= age(now))
""")


class Postgres:
    def __init__(self, url: URL) -> None:
        self.name = shown_name(url)
        self.engine = engine_for(url)
        self._url = url
        self._lock_holders: dict[Connection, int] = {}  # each with its thread

    def settle_in(self) -> None:
        pass

    def begin_read(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    def begin_write(self, connection: Connection) -> None:
        connection.exec_driver_sql(
            f"SET LOCAL lock_timeout = '{BUSY_TIMEOUT_SECONDS}s'; "
            f"SELECT pg_advisory_xact_lock({_lock_key('write')})"
        )
        # A lock ends with its connection. A run that went on without it could pay twice.
        for holder, thread in list(self._lock_holders.items()):
            if thread != get_ident():
                continue
            if holder.invalidated:
                raise ChatgaugeError(
                    f"Cannot use {self.name}: the connection was lost. "
                    "Try again: what was saved is kept."
                )
            holder.exec_driver_sql("SELECT 1")

    @contextmanager
    def lock(self, name: str, *, wait: bool) -> Iterator[bool]:
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as holder:
            try:
                answer = holder.exec_driver_sql(f"SELECT {function}({_lock_key(name)})").scalar()
                self._lock_holders[holder] = get_ident()
                yield answer is not False
            finally:
                self._lock_holders.pop(holder, None)
                _release(holder)

    def erase_replaced(self) -> bool:
        return rewrite_tables(self.engine, list(every_table()))

    def explain(self, error: DBAPIError) -> str | None:
        return explain(error, self._url)


def rewrite_tables(engine: Engine, names: Sequence[str]) -> bool:
    """Drop the dead rows, and the planner's samples of them. False if a reader keeps them."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        owns = text(
            "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = to_regclass(:t)"
        )
        if not all(connection.scalar(owns, {"t": name}) for name in names):
            # VACUUM would skip them with a mere warning.
            raise ChatgaugeError("Only the tables' owner can erase old text. Connect as that user.")
        now = connection.scalar(text("SELECT CAST(CAST(pg_current_xact_id() AS xid) AS text)"))
        deadline = time.monotonic() + WAIT_FOR_READERS_SECONDS
        while connection.scalar(_OLDER_READERS, {"now": now}):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(names)}")
    return True


def copy_rows(connection: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    """Many times faster than INSERT."""
    columns = ", ".join(f'"{name}"' for name in table.c.keys())  # noqa: SIM118
    statement = f"COPY {table.name} ({columns}) FROM STDIN"
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.Error as error:
        if driver.broken:
            connection.invalidate()
        raise DBAPIError(statement, None, error) from None


def _lock_key(name: str) -> str:
    """Projects in different schemas of one database do not wait for each other."""
    return f"hashtextextended(concat('chatgauge {name} ', current_schema()), 0)"


def _release(holder: Connection) -> None:
    if holder.invalidated:
        return
    try:
        holder.exec_driver_sql("SELECT pg_advisory_unlock_all()")
    except DBAPIError:
        holder.invalidate()
