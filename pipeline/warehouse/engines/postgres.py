"""The fact tables in PostgreSQL. Publishing is one transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl
import psycopg
from psycopg.types.numeric import FloatLoader
from sqlalchemy import ClauseElement
from sqlalchemy.exc import DBAPIError

from pipeline.model.errors import ChatgaugeError
from pipeline.store.engines.postgres import rewrite_tables
from pipeline.store.engines.postgres_connection import engine_for, explain
from pipeline.warehouse.engines.dialects import POSTGRES, UNICODE, compiled_for
from pipeline.warehouse.engines.server import MANIFEST_TABLE, Server
from pipeline.warehouse.reader import Manifest, Month

_TYPES: dict[Any, str] = {
    pl.String: "text",
    pl.Int64: "bigint",
    pl.Float64: "double precision",
    pl.Boolean: "boolean",
    pl.Date: "date",
    pl.Datetime: "timestamp with time zone",
}
_INDEXES = {
    "conversation_facts": ["day", "id"],
    "rating_facts": ["day", "conversation_id", "source, metric"],
    "tag_facts": ["day", "conversation_id"],
}
_COLUMNS = """
    SELECT attname, format_type(atttypid, NULL) FROM pg_attribute
    WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped
"""
_WORK_MEMORY = "128MB"  # for each sort or hash: sums by user spill to disk at the default


class PostgresTables(Server):
    def erase_replaced(self) -> bool:
        with self._explained():
            return rewrite_tables(engine_for(self._url), list(self._schemas))

    def _tables(self) -> set[str]:
        with self._cursor() as cursor:
            cursor.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
            return {name for (name,) in cursor}

    def _manifest_row(self) -> tuple[str, str] | None:
        with self._cursor() as cursor:
            return cursor.execute(f"SELECT project, manifest FROM {MANIFEST_TABLE}").fetchone()

    def _fetch(self, statement: ClauseElement, schema: pl.Schema) -> pl.DataFrame:
        compiled = compiled_for(POSTGRES, statement)
        with self._cursor() as cursor:
            cursor.adapters.register_loader("numeric", FloatLoader)  # sums of integers
            cursor.execute(f"SET LOCAL work_mem = '{_WORK_MEMORY}'")
            if UNICODE in (query := str(compiled)) and not _has_collation(cursor, UNICODE):
                query = query.replace(UNICODE, '"default"')
            rows = cursor.execute(query, compiled.params).fetchall()
            given = [column.name for column in cursor.description or ()]
        # The order of a table's columns is that in which metrics came.
        names = given if set(given) == set(schema) else schema.names()
        frame = pl.DataFrame(rows, schema=names, orient="row", infer_schema_length=None)
        return frame.select(pl.col(name).cast(kind) for name, kind in schema.items())

    def _replace(
        self, project: str, new: Manifest, months: Iterable[Month], *, is_whole: bool
    ) -> None:
        with self._cursor() as cursor:
            if is_whole:
                self._start_afresh(cursor)
            copied = 0
            for days, facts in months:
                for table in () if is_whole else self._schemas:
                    cursor.execute(f"DELETE FROM {table} WHERE day = ANY(%s)", [list(days)])
                copied += sum(_copy(cursor, *table) for some in facts for table in some.items())
            cursor.execute(f"DELETE FROM {MANIFEST_TABLE}")
            row = project, new.model_dump_json()
            cursor.execute(f"INSERT INTO {MANIFEST_TABLE} VALUES (%s, %s)", row)
            # The next query comes at once, and a plan made for an empty table can take hours.
            known = "SELECT reltuples FROM pg_class WHERE oid = to_regclass('rating_facts')"
            if is_whole or copied > cursor.execute(known).fetchall()[0][0] / 4:
                cursor.execute(f"ANALYZE {', '.join(self._schemas)}")

    def _start_afresh(self, cursor: psycopg.ClientCursor[Any]) -> None:
        """The tables stay, and with them people's views and grants."""
        cursor.execute(f"CREATE TABLE IF NOT EXISTS {MANIFEST_TABLE} (project text, manifest text)")
        for table, schema in self._schemas.items():
            cursor.execute(f"CREATE TABLE IF NOT EXISTS {table} (); TRUNCATE {table}")
            wanted = {name: _TYPES[kind.base_type()] for name, kind in schema.items()}
            present = dict(cursor.execute(_COLUMNS, [table]).fetchall())
            changes = [f'DROP "{n}"' for n, kind in present.items() if wanted.get(n) != kind] + [
                f'ADD "{name}" {kind}' + ' COLLATE "C"' * (kind == "text")
                for name, kind in wanted.items()
                if present.get(name) != kind
            ]
            if changes:
                cursor.execute(f"ALTER TABLE {table} {', '.join(changes)}")
            for columns in _INDEXES[table]:
                index = f"{table}_by_{columns.replace(', ', '_')}"
                cursor.execute(f"CREATE INDEX IF NOT EXISTS {index} ON {table} ({columns})")

    @contextmanager
    def _cursor(self) -> Iterator[psycopg.ClientCursor[Any]]:
        """It writes values into the text, so that GROUP BY sees the expression that SELECT has."""
        with self._explained(), engine_for(self._url).begin() as connection:
            driver: Any = connection.connection.driver_connection
            try:
                yield psycopg.ClientCursor(driver)
            finally:
                if driver.broken:
                    connection.invalidate()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, psycopg.Error) as error:
            if message := explain(error, self._url):
                raise ChatgaugeError(message) from None
            raise


def _has_collation(cursor: psycopg.ClientCursor[Any], name: str) -> bool:
    return cursor.execute("SELECT to_regcollation(%s)", [name]).fetchall()[0][0] is not None


def _copy(cursor: psycopg.ClientCursor[Any], table: str, frame: pl.DataFrame) -> int:
    columns = ", ".join(f'"{name}"' for name in frame.columns)
    # As the connection escapes NUL in single values.
    escaped = frame.with_columns(pl.col(pl.String).str.replace_many(["\0", "\1"], ["\1\1", "\1\2"]))
    with cursor.copy(f"COPY {table} ({columns}) FROM STDIN (FORMAT csv)") as copy:
        for rows in escaped.iter_slices(20_000):
            copy.write(rows.write_csv(include_header=False, quote_style="non_numeric"))
    return frame.height
