"""Runs SQLAlchemy statements in DuckDB."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
from sqlalchemy import ClauseElement

from pipeline.warehouse.engines.dialects import DUCKDB, compiled_for

# The files never change, and a page's reports ask many of the same questions.
REMEMBERED_ANSWERS, LARGEST_REMEMBERED_BYTES = 500, 200_000


class Duck:
    """Each table is some Parquet files, or else empty with these columns. Threads may share it."""

    def __init__(
        self, tables: Mapping[str, Sequence[Path] | pl.Schema], spill: Path | None
    ) -> None:
        self._answers: dict[tuple[str, str], pl.DataFrame] = {}
        self._database = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": str(spill or "")}
        )
        self._database.execute(
            "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true"
        )
        for name, source in tables.items():
            if isinstance(source, pl.Schema):
                self._database.from_arrow(pl.DataFrame(schema=source).to_arrow()).create(name)
            else:
                files = [str(path).replace("[", "[[]") for path in source]  # DuckDB reads globs
                self._database.read_parquet(files, hive_partitioning=False).create_view(name)

    def fetch(self, statement: ClauseElement) -> pl.DataFrame:
        compiled: Any = compiled_for(DUCKDB, statement)
        values = compiled.params
        sql, arguments = str(compiled), [values[n] for n in compiled.positiontup]
        if (known := self._answers.get(key := (sql, repr(arguments)))) is not None:
            return known
        with self._database.cursor() as cursor:
            frame: pl.DataFrame = cursor.sql(sql, params=arguments).pl()
        frame = frame.cast({pl.selectors.decimal(): pl.Int64})  # sums of integers arrive so
        if frame.estimated_size() + len(key[1]) <= LARGEST_REMEMBERED_BYTES:
            if len(self._answers) >= REMEMBERED_ANSWERS:
                self._answers.clear()
            self._answers[key] = frame
        return frame
