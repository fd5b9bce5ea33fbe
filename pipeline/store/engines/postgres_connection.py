"""Connects to PostgreSQL so that it holds and sorts text as SQLite and DuckDB do."""

from threading import Lock
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.types.string import StrDumperUnknown
from pydantic_core import from_json, to_json
from sqlalchemy import URL, Column, Engine, Text, create_engine, event
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler
from sqlalchemy.exc import DBAPIError

from pipeline.model.database_url import POSTGRES_DRIVER, safe_cause, shown_name

MOST_ENGINES = 4

# Either end gives up on a silent peer after about a minute, which frees a dead machine's locks.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_CONNECTING = {"connect_timeout": 20, "application_name": "chatgauge", **_KEEPALIVES}
_SESSION = {
    "TimeZone": "UTC",
    "statement_timeout": 0,
    "idle_in_transaction_session_timeout": 0,
    "idle_session_timeout": 0,
    "jit": "off",  # compiling takes longer than these queries do
    **{f"tcp_{name}": value for name, value in _KEEPALIVES.items()},
}
# How the codes begin for faults of the server, as opposed to bugs in a statement.
_FAULTS = {
    "connection": ("08", "57"),
    "login and rights": ("28", "42501", "25006"),
    "database, schema and encoding": ("3D", "3F", "22P05"),
    "a view in the way": ("2BP01",),
    "disk, memory and locks": ("53", "54", "55", "58", "40P01", "XX"),
}


_engines: dict[URL, Engine] = {}
_engines_lock = Lock()


def engine_for(url: URL) -> Engine:
    """Shared, since the dashboard opens its project at every click."""
    with _engines_lock:
        _engines[url] = _engines.pop(url) if url in _engines else _new_engine(url)
        if len(_engines) > MOST_ENGINES:
            _engines.pop(next(iter(_engines))).dispose()
        return _engines[url]


def _new_engine(url: URL) -> Engine:
    defaults = {name: value for name, value in _CONNECTING.items() if name not in url.query}
    engine = create_engine(
        url.set(drivername=POSTGRES_DRIVER),
        connect_args={**defaults, "client_encoding": "utf8"},
        isolation_level="READ COMMITTED",
        max_overflow=-1,
        pool_pre_ping=True,
        json_serializer=lambda value: to_json(value, inf_nan_mode="null").decode(),
        json_deserializer=from_json,
        hide_parameters=True,
    )
    engine.dialect.ddl_compiler = _SortedByCodePoint
    event.listen(engine, "connect", _configure)
    return engine


def explain(error: Exception, url: URL) -> str | None:
    cause = error.orig if isinstance(error, DBAPIError) else error
    if code := getattr(cause, "sqlstate", None):
        is_a_fault = any(code.startswith(codes) for codes in _FAULTS.values())
    else:  # the server did not answer, or the URL has an unknown option
        is_unreachable = isinstance(cause, psycopg.OperationalError | psycopg.InterfaceError)
        is_a_fault = is_unreachable or "connection option" in str(cause)
    if not is_a_fault:
        return None
    return (
        f"Cannot use {shown_name(url)}: {safe_cause(error, url)}. "
        "Check the database and its URL, then try again: what was saved is kept."
    )


class _SortedByCodePoint(PGDDLCompiler):
    def get_column_specification(self, column: Column[Any], **kwargs: Any) -> str:
        words: str = super().get_column_specification(column, **kwargs)  # type: ignore[no-untyped-call]
        return f'{words} COLLATE "C"' if isinstance(column.type, Text) else words


class _EscapingDumper(Dumper):
    """PostgreSQL's text cannot hold NUL. The escape is reversible, and keeps the order."""

    oid = StrDumperUnknown.oid

    def dump(self, obj: str) -> bytes:
        return obj.encode().replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


class _UnescapingLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return text.replace("\1\1", "\0").replace("\1\2", "\1") if "\1" in text else text


def _configure(connection: psycopg.Connection[Any], _: object) -> None:
    connection.adapters.register_dumper(str, _EscapingDumper)
    connection.adapters.register_loader("text", _UnescapingLoader)
    connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in _SESSION.items()))
    connection.commit()
