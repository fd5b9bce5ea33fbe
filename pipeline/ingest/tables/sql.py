"""Reads conversations from a query: at first all, then those with new or changed rows."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    NullPool,
    Subquery,
    column,
    create_engine,
    literal,
    or_,
    select,
    text,
    union_all,
)
from sqlalchemy.exc import NoSuchModuleError, SQLAlchemyError

from pipeline.ingest.items import Item
from pipeline.ingest.tables.cells import Row, as_cell, column_name
from pipeline.ingest.tables.conversations import read_rows
from pipeline.ingest.tables.layout import Layout, find_layout
from pipeline.ingest.tables.names import ROW_IDS, spellings
from pipeline.ingest.tables.rows import HEAD_ROWS, Table
from pipeline.ingest.tables.sql_cursor import dump_position, load_position, position_now, read_from
from pipeline.ingest.tables.sql_url import identity, shown_cause, source_url
from pipeline.model.database_url import shown_name
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.settings import Settings

FETCH_ROWS = 500
CONNECT_SECONDS = 20

_CHANGED_AT = spellings("updated_at modified_at last_updated last_modified")


class SqlSource:
    """`after` is an earlier read's `cursor`, which moves only when `items` has run to its end."""

    def __init__(self, settings: Settings, folder: Path, after: str | None) -> None:
        self._settings = settings
        self._url = source_url(settings.source, folder)
        self._query = (settings.source.query or "").rstrip("; \t\r\n")
        self.name = shown_name(self._url)
        self.cursor = after

    def items(self) -> Iterator[Item]:
        with self._connected() as connection:
            first = connection.execute(
                select(text("*")).select_from(self._rows([])).limit(HEAD_ROWS)
            )
            header, head = list(first.keys()), list(_as_rows(first))
            if twice := [name for name in header if header.count(name) > 1]:
                raise ChatgaugeError(f"The query has two columns named {twice[0]}. Rename one.")
            rows = self._rows(header)
            table = _QueryTable(
                self.name, header, lambda _: head, connection=connection, query=rows
            )
            layout = find_layout(table, self._settings.source)
            wanted, cursor = select(rows), None
            if name := self._cursor_column(table, layout):
                fingerprint = self._fingerprint(name)
                cursor = dump_position(position_now(connection, rows.c[name]), fingerprint)
                before = load_position(self.cursor, fingerprint)
                if before and (start := read_from(connection, rows.c[name], before)) is not None:
                    wanted = select(self._changed(header, layout, name, start))
            # Rows with no time or sequence have only their order, which the query may give.
            is_timed = "at" in layout.places or "sequence" in layout.places
            has_own_order = not is_timed and "order by" in self._query.lower()
            if (order := _row_number(table, layout)) and not has_own_order:
                wanted = wanted.order_by(wanted.selected_columns[order])
            yield from read_rows(table, _streamed(connection, wanted), self._settings)
        self.cursor = cursor

    def _rows(self, header: list[str]) -> Subquery:
        # The query has no parameters, so each colon is itself. It may end in a comment.
        query = text(self._query.replace(":", r"\:") + "\n")
        return query.columns(*map(column, header)).subquery()

    def _cursor_column(self, table: Table, layout: Layout) -> str | None:
        by_key = {column_name(name): name for name in table.header}
        if listed := self._settings.source.cursor:
            if column_name(listed) not in by_key:
                raise ChatgaugeError(
                    f"{SETTINGS_FILE}, source.cursor: the query has no column {listed}. "
                    f"Its columns are: {', '.join(table.header)}."
                )
            return by_key[column_name(listed)]
        changed_at = next((by_key[key] for key in _CHANGED_AT if key in by_key), None)
        if changed_at or layout.kind == "transcripts":  # which may grow, and keep their time
            return changed_at
        at = layout.places.get("at")
        return _row_number(table, layout) if at is None else table.header[at]

    def _changed(self, header: list[str], layout: Layout, cursor: str, start: Any) -> Subquery:
        """A conversation that goes on is read whole, so its new rows cannot pass for old ones."""

        def is_new(rows: Subquery) -> ColumnElement[bool]:
            return or_(rows.c[cursor] >= literal(start), rows.c[cursor].is_(None))

        rows, inner = self._rows(header), self._rows(header)
        if layout.kind == "transcripts" or "id" not in layout.places:
            return select(rows).where(is_new(rows)).subquery()
        id_ = header[layout.places["id"]]
        return union_all(
            select(rows).where(rows.c[id_].in_(select(inner.c[id_]).where(is_new(inner)))),
            select(rows).where(rows.c[id_].is_(None), is_new(rows)),
        ).subquery()

    def _fingerprint(self, cursor: str) -> str:
        """With another mapping, rows that were rejected may be readable, so all are read again."""
        reading = self._settings.source.model_dump(exclude={"url", "url_env"})
        return sha256(to_json([identity(self._url), reading, cursor])).hexdigest()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        url = self._url
        is_psycopg = url.drivername.endswith("+psycopg")
        if is_psycopg and "connect_timeout" not in url.query:
            url = url.update_query_dict({"connect_timeout": str(CONNECT_SECONDS)})
        try:
            engine = create_engine(url, poolclass=NullPool, hide_parameters=True)
            with engine.connect() as connection:  # never committed
                yield connection
        except (ImportError, NoSuchModuleError):
            needed = "'chatgauge[postgres]'" if is_psycopg else "its driver"
            raise ChatgaugeError(f"To read {self.name}, install {needed}.") from None
        except SQLAlchemyError as error:
            raise ChatgaugeError(f"Cannot read {self.name}: {shown_cause(error, url)}.") from None


@dataclass(frozen=True, kw_only=True)
class _QueryTable(Table):
    """Its `rows` are only the first ones, which are the same on every run."""

    connection: Connection
    query: Subquery

    def column(self, place: int) -> Iterable[str]:
        values = select(self.query.c[self.header[place]])
        # A JSON column cannot be DISTINCT, and transcripts would all differ anyway.
        is_short = all(
            len(row[place]) < 50 and row[place][:1] not in "[{" for row in self.head if row[place]
        )
        rows = _streamed(self.connection, values.distinct() if is_short else values)
        return (row[1][0] for row in rows if isinstance(row, tuple))


def _row_number(table: Table, layout: Layout) -> str | None:
    """The column that counts the rows up. It orders messages that have the same time."""
    for place, name in enumerate(table.header):
        is_counter = all(row[place].isdecimal() for row in table.head)
        if column_name(name) in ROW_IDS and place != layout.places.get("id") and is_counter:
            return name
    return None


def _streamed(connection: Connection, query: Executable) -> Iterator[Row]:
    with connection.execute(query, execution_options={"yield_per": FETCH_ROWS}) as result:
        yield from _as_rows(result)


def _as_rows(result: Iterable[Iterable[object]]) -> Iterator[Row]:
    return enumerate(([as_cell(value).strip() for value in row] for row in result), 1)
