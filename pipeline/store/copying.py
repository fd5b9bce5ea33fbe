"""Copies a whole store, between any two engines."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    Table,
    Text,
    cast,
    column,
    exists,
    func,
    select,
    table,
)

from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.store.database import Store
from pipeline.store.publications import project_identity
from pipeline.store.schema import every_table
from pipeline.store.tables import key_check

ROWS_AT_ONCE = 2_000


def copy_store(source: Connection, target: Connection, progress: Progress) -> None:
    """Replace what the target holds. Until its transaction ends, nobody sees any of it."""
    tables = every_table().values()
    counts = {one: _count(source, one) for one in tables}
    done, total = 0, sum(counts.values())
    _empty(target, tables)
    for one in tables:
        # JSON goes as text: parsing is slow, and would take its null for SQL's.
        query = select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in one.c))
        streamed = source.execute(query.execution_options(yield_per=ROWS_AT_ONCE))
        for rows in streamed.partitions():
            progress("Copying", done, total)
            _insert(target, one, rows)
            done += len(rows)
        if _count(target, one) != counts[one]:
            raise ChatgaugeError(f"The copy of {one.name} lacks rows, and was given up.")
    if target.dialect.name == "postgresql":
        _settle(target, tables)


def snapshot(store: Store, path: Path, progress: Progress) -> None:
    """Write the store as of one moment to a new SQLite file. No writer waits for it."""
    with store.read() as source:
        if source.dialect.name == "sqlite":
            source.exec_driver_sql("COMMIT")  # this is a transaction of its own
            # Unlike a copy of the pages, it leaves deleted text behind.
            source.exec_driver_sql("VACUUM INTO ?", (str(path),))
            return
        with (copy := Store(path, store.zone)).write() as target:
            copy_store(source, target, progress)
        copy.disconnect()  # the log goes into the file


def is_in_use(store: Store) -> bool:
    """False until it holds something that a user would miss."""
    tables = [one for one in every_table().values() if one not in (key_check, project_identity)]
    with store.read() as connection:
        return any(connection.scalar(select(exists().select_from(one))) for one in tables)


def _count(connection: Connection, one: Table) -> int:
    return connection.scalar(select(func.count()).select_from(one)) or 0


def _empty(target: Connection, tables: Iterable[Table]) -> None:
    for one in reversed(list(tables)):
        target.execute(one.delete())


def _insert(target: Connection, one: Table, rows: Sequence[Sequence[Any]]) -> None:
    if target.dialect.name == "postgresql":
        from pipeline.store.engines.postgres import copy_rows

        copy_rows(target, one, rows)
        return
    plain = table(
        one.name, *(column(c.name, Text if isinstance(c.type, JSON) else c.type) for c in one.c)
    )
    target.execute(plain.insert(), [dict(zip(one.c.keys(), row, strict=True)) for row in rows])


def _settle(target: Connection, tables: Iterable[Table]) -> None:
    """New rows are numbered after the copied ones, and the planner learns the tables' sizes."""
    for one in tables:
        if (id_ := one.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(one.name, id_.name)
            # Never back: a sequence is not rolled back with the transaction.
            target.execute(
                select(func.setval(sequence, func.greatest(func.max(id_), func.nextval(sequence))))
            )
    target.exec_driver_sql(f"ANALYZE {', '.join(one.name for one in tables)}")
