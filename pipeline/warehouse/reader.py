"""Runs SQLAlchemy statements on the published files, in DuckDB."""

from pathlib import Path
from typing import Any

import duckdb
import polars as pl
from sqlalchemy import ClauseElement
from sqlalchemy.dialects.postgresql.base import PGDialect, PGTypeCompiler

from pipeline.warehouse.files import Manifest
from pipeline.warehouse.tables import metadata, schema_of


class _DoubleTypes(PGTypeCompiler):
    def visit_FLOAT(self, type_: Any, **kw: Any) -> str:
        return "DOUBLE"

    def visit_NUMERIC(self, type_: Any, **kw: Any) -> str:
        return "DOUBLE"


class _DuckDialect(PGDialect):
    """PostgreSQL's own dialect is silently wrong here: it rounds divisors and has 32-bit floats."""

    div_is_floordiv = False
    type_compiler_cls = _DoubleTypes


_DIALECT = _DuckDialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]


class Warehouse:
    """The facts as of one manifest. Threads may share it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._database = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": str(folder / "spill")}
        )
        self._database.execute("SET GLOBAL TimeZone = 'UTC'; SET parquet_metadata_cache = true")
        for name, table in metadata.tables.items():
            if paths := self.paths_of(name):
                files = [str(path).replace("[", "[[]") for path in paths]  # DuckDB reads globs
                self._database.read_parquet(files, hive_partitioning=False).create_view(name)
            else:
                self._database.from_arrow(pl.DataFrame(schema=schema_of(table)).to_arrow()).create(
                    name
                )

    def paths_of(self, table: str) -> list[Path]:
        return [self.folder / name for name in self.manifest.files_of(table)]

    def fetch(self, statement: ClauseElement) -> pl.DataFrame:
        compiled: Any = statement.compile(
            dialect=_DIALECT, compile_kwargs={"render_postcompile": True}
        )
        values = compiled.params
        with self._database.cursor() as cursor:
            frame: pl.DataFrame = cursor.sql(
                str(compiled), params=[values[n] for n in compiled.positiontup]
            ).pl()
        return frame.cast({pl.selectors.decimal(): pl.Int64})  # sums of integers arrive so
