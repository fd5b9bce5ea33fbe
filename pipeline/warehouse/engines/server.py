"""What warehouses on a database server have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import polars as pl
from pydantic import ValidationError
from sqlalchemy import URL, ClauseElement

from pipeline.model.database_url import shown_name
from pipeline.model.errors import ChatgaugeError
from pipeline.warehouse.engines.duck import Duck
from pipeline.warehouse.reader import Manifest, Month, Warehouse

# One row: the `project` that owns the fact tables, and their `manifest`.
MANIFEST_TABLE = "chatgauge_manifest"


class Server(ABC):
    def __init__(
        self, url: URL, schemas: Mapping[str, pl.Schema], project: Callable[[], str]
    ) -> None:
        self._url = url
        self._schemas = schemas
        self._project = project

    def read_manifest(self) -> Manifest | None:
        if self._tables() >= {MANIFEST_TABLE, *self._schemas} and (row := self._manifest_row()):
            with suppress(ValidationError):
                return Manifest.model_validate_json(row[1])
        return None

    def open(self, manifest: Manifest) -> Warehouse:
        empty = Duck(self._schemas, spill=None)

        def fetch(statement: ClauseElement) -> pl.DataFrame:
            # Engines differ in the names and types of their answers. DuckDB's are the standard.
            return self._fetch(statement, empty.fetch(statement).schema)

        return Warehouse(manifest, fetch)

    def replace(self, old: Manifest | None, new: Manifest, months: Iterable[Month]) -> Manifest:
        tables, project = self._tables(), self._project()
        row = self._manifest_row() if MANIFEST_TABLE in tables else None
        if (row[0] != project) if row else tables & set(self._schemas):
            raise ChatgaugeError(
                f"The fact tables in {shown_name(self._url)} are not this project's. Give "
                "[warehouse] a database of its own, or drop these tables there: "
                f"{', '.join([*self._schemas, MANIFEST_TABLE])}."
            )
        self._replace(project, new, months, is_whole=old is None)
        return new

    @abstractmethod
    def erase_replaced(self) -> bool: ...

    @abstractmethod
    def _tables(self) -> set[str]: ...

    @abstractmethod
    def _manifest_row(self) -> tuple[str, str] | None: ...

    @abstractmethod
    def _fetch(self, statement: ClauseElement, schema: pl.Schema) -> pl.DataFrame: ...

    @abstractmethod
    def _replace(
        self, project: str, new: Manifest, months: Iterable[Month], *, is_whole: bool
    ) -> None: ...
