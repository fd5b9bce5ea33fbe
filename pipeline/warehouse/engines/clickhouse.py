"""The fact tables in ClickHouse. A month is built aside, then swapped in as one partition."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import clickhouse_connect
import polars as pl
from clickhouse_connect.driver.client import Client
from clickhouse_connect.driver.exceptions import ClickHouseError
from sqlalchemy import URL, ClauseElement

from pipeline.model.database_url import safe_cause, shown_name
from pipeline.model.errors import ChatgaugeError
from pipeline.model.extras import needing_extra
from pipeline.warehouse.engines.dialects import CLICKHOUSE, CLICKHOUSE_SETTINGS, compiled_for
from pipeline.warehouse.engines.server import MANIFEST_TABLE, Server
from pipeline.warehouse.reader import Manifest, Month

_TYPES: dict[Any, str] = {
    pl.String: "String",
    pl.Int64: "Int64",
    pl.Float64: "Float64",
    pl.Boolean: "Bool",
    pl.Date: "Date32",
    pl.Datetime: "DateTime64(6, 'UTC')",
}
_SORTED_BY = {
    "conversation_facts": ["day", "id"],
    "rating_facts": ["source", "metric", "day", "conversation_id"],
    "tag_facts": ["name", "day", "conversation_id"],
}


class ClickHouseTables(Server):
    def erase_replaced(self) -> bool:
        """Replaced parts linger for minutes, but go at once with their table."""
        with self._client() as client:
            for table in self._schemas:
                client.command(f"INSERT INTO {self._draft_of(client, table)} SELECT * FROM {table}")
                _swap_in(client, table)
        return True

    def _tables(self) -> set[str]:
        with self._client() as client:
            return {name for (name,) in client.query("SHOW TABLES").result_rows}

    def _manifest_row(self) -> tuple[str, str] | None:
        with self._client() as client:
            rows = client.query(f"SELECT project, manifest FROM {MANIFEST_TABLE} FINAL").result_rows
        return (rows[0][0], rows[0][1]) if rows else None

    def _fetch(self, statement: ClauseElement, schema: pl.Schema) -> pl.DataFrame:
        compiled = compiled_for(CLICKHOUSE, statement)
        # Without values, the client would leave a doubled % as it is.
        values = {"unused": None, **(compiled.params or {})}
        with self._client() as client:
            table = client.query_arrow(str(compiled), parameters=values)
        if not table.num_rows:
            return pl.DataFrame(schema=schema)
        return pl.DataFrame(table.rename_columns(schema.names())).cast(schema)

    def _replace(
        self, project: str, new: Manifest, months: Iterable[Month], *, is_whole: bool
    ) -> None:
        with self._client() as client:
            if is_whole:
                client.command(
                    f"CREATE TABLE IF NOT EXISTS {MANIFEST_TABLE} "
                    "(project String, manifest String) ENGINE = ReplacingMergeTree ORDER BY project"
                )
                client.insert(MANIFEST_TABLE, [[project, ""]])  # until all three are swapped in
                self._replace_tables(client, months)
            else:
                for month in months:
                    self._replace_month(client, month)
            client.insert(MANIFEST_TABLE, [[project, new.model_dump_json()]])

    def _replace_tables(self, client: Client, months: Iterable[Month]) -> None:
        drafts = {table: self._draft_of(client, table) for table in self._schemas}
        for month in months:
            _insert(client, drafts, month)
        for table in drafts:
            _swap_in(client, table)

    def _replace_month(self, client: Client, month: Month) -> None:
        days, partition = month[0], f"{month[0][0]:%Y%m}"
        drafts = {table: self._draft_of(client, table) for table in self._schemas}
        _insert(client, drafts, month)
        for table, draft in drafts.items():
            other_days = f"toYYYYMM(day) = {partition} AND day NOT IN %(days)s"
            client.command(
                f"INSERT INTO {draft} SELECT * FROM {table} WHERE {other_days}",
                {"days": list(days)},
            )
        for table, draft in drafts.items():
            if client.command(f"SELECT count() FROM {draft}"):
                client.command(f"ALTER TABLE {table} REPLACE PARTITION {partition} FROM {draft}")
            else:
                client.command(f"ALTER TABLE {table} DROP PARTITION {partition}")
        for draft in drafts.values():
            client.command(f"DROP TABLE {draft} SYNC")

    def _draft_of(self, client: Client, table: str) -> str:
        """Create it empty, and return its name."""
        keys, columns = _SORTED_BY[table], []
        for name, kind in self._schemas[table].items():
            plain = _TYPES[kind.base_type()]
            columns.append(f'"{name}" {plain if name in keys else f"Nullable({plain})"}')
        client.command(f"DROP TABLE IF EXISTS {table}_draft SYNC")
        client.command(
            f"CREATE TABLE {table}_draft ({', '.join(columns)}) "
            f"ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY ({', '.join(keys)})"
        )
        return f"{table}_draft"

    @contextmanager
    def _client(self) -> Iterator[Client]:
        try:
            yield _client_for(self._url)
        except ClickHouseError as error:
            raise ChatgaugeError(
                f"Cannot use {shown_name(self._url)}: {safe_cause(error, self._url)}. "
                "Check the database and its URL, then try again: nothing is lost."
            ) from None


def _insert(client: Client, drafts: dict[str, str], month: Month) -> None:
    for some_days in month[1]:
        for table, frame in some_days.items():
            if frame.height:
                client.insert_arrow(drafts[table], frame.to_arrow())


def _swap_in(client: Client, table: str) -> None:
    client.command(f"CREATE TABLE IF NOT EXISTS {table} AS {table}_draft")
    client.command(f"EXCHANGE TABLES {table} AND {table}_draft")
    client.command(f"DROP TABLE {table}_draft SYNC")


@lru_cache(4)  # the dashboard opens its project at every click
def _client_for(url: URL) -> Client:
    logging.getLogger("clickhouse_connect").setLevel(logging.CRITICAL)  # it logs what it raises
    if url.drivername == "chdb":
        with needing_extra("chdb"):
            return clickhouse_connect.get_client(dsn=str(url), settings=dict(CLICKHOUSE_SETTINGS))
    options: dict[str, Any] = dict(url.query)
    return clickhouse_connect.get_client(
        host=url.host,
        port=url.port,
        username=url.username,
        password=url.password or "",
        database=url.database,
        secure=options.pop("secure", False),
        generic_args=options,
        settings=dict(CLICKHOUSE_SETTINGS),
        autogenerate_session_id=False,  # a session takes one query at a time
    )
