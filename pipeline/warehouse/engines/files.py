"""The warehouse on disk: immutable Parquet files by month, listed in a manifest."""

import logging
import os
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from uuid import uuid4

import duckdb
import polars as pl
from pydantic import ValidationError
from sqlalchemy import ClauseElement

from pipeline.model.errors import ChatgaugeError
from pipeline.saving import writing_to
from pipeline.warehouse.engines.duck import Duck
from pipeline.warehouse.engines.parquet import FactWriter, row_groups
from pipeline.warehouse.reader import Manifest, Month, Warehouse
from pipeline.warehouse.tables import metadata, schema_of

MANIFEST = "manifest.json"
# A reader that opened the previous manifest may still be using its files.
KEEP_RETIRED_SECONDS = 300


class DamagedWarehouse(ChatgaugeError):
    """The manifest has been withdrawn, so the next command rebuilds the warehouse."""


class Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read_manifest(self) -> Manifest | None:
        if not (manifest := self._listed()):
            return None
        for name, (size, changed, checksum) in manifest.files.items():
            with suppress(FileNotFoundError):
                now = (path := self._folder / name).stat()
                is_untouched = (now.st_size, now.st_mtime_ns) == (size, changed)
                if is_untouched or _checksum_as_of(path, now.st_mtime_ns) == checksum:
                    continue
            _say_once(f"{path} is damaged or missing. The warehouse is rebuilt from the store.")
            return None
        return manifest

    def open(self, manifest: Manifest) -> Warehouse:
        tables: dict[str, Sequence[Path] | pl.Schema] = {
            name: [self._folder / files[name] for _, files in sorted(manifest.months.items())]
            or schema_of(table)
            for name, table in metadata.tables.items()
        }
        with self._explained(manifest):
            duck = Duck(tables, self._folder / "spill")

        def fetch(statement: ClauseElement) -> pl.DataFrame:
            with self._explained(manifest):
                return duck.fetch(statement)

        return Warehouse(manifest, fetch)

    def replace(self, old: Manifest | None, new: Manifest, months: Iterable[Month]) -> Manifest:
        self._sweep(old or self._listed())  # first, since the disk may be full
        before = set(self._unused(None))
        try:
            with writing_to(self._folder):
                manifest = self._switch(old, new, months)
        except Exception:
            for path in set(self._unused(self._listed())) - before:
                path.unlink()
            raise
        for name in (old.files.keys() if old else set()) - manifest.files.keys():
            with suppress(FileNotFoundError):
                os.utime(self._folder / name)
        self._sweep(manifest)
        return manifest

    def _switch(self, old: Manifest | None, new: Manifest, months: Iterable[Month]) -> Manifest:
        self._folder.mkdir(exist_ok=True)
        names, known = (dict(old.months), old.files) if old else ({}, {})
        for days, facts in months:
            carried = names.get(month := f"{days[0]:%Y-%m}", {})
            if old:
                self._verify(old, carried.values())
            names[month] = self._write_month(carried, days, facts)
        files = {
            name: known.get(name) or _described(self._folder / name)
            for its_files in names.values()
            for name in its_files.values()
        }
        manifest = new.model_copy(update={"months": names, "files": files})
        draft = self._folder / f"{MANIFEST}.new"
        draft.write_text(manifest.model_dump_json(), encoding="utf-8")
        draft.replace(self._folder / MANIFEST)
        return manifest

    def _sweep(self, manifest: Manifest | None) -> None:
        """A part is what a killed publisher left, and no reader knows it."""
        for path in self._unused(manifest):
            is_old = path.stat().st_mtime < time.time() - KEEP_RETIRED_SECONDS
            if is_old or path.name.startswith("part-"):
                path.unlink()

    def erase_replaced(self) -> bool:
        for path in self._unused(self._listed()):
            path.unlink()
        return True

    def discard(self) -> None:
        (self._folder / MANIFEST).unlink(missing_ok=True)
        self.erase_replaced()

    def _listed(self) -> Manifest | None:
        with suppress(FileNotFoundError, ValidationError):
            return Manifest.model_validate_json((self._folder / MANIFEST).read_bytes())
        return None

    def _unused(self, manifest: Manifest | None) -> list[Path]:
        in_use = manifest.files if manifest else {}
        return [path for path in self._folder.glob("*.parquet") if path.name not in in_use]

    def _write_month(
        self,
        old_files: Mapping[str, str],
        days: Sequence[date],
        facts: Iterable[Mapping[str, pl.DataFrame]],
    ) -> dict[str, str]:
        """Write new files for one month, with these days replaced by `facts`."""
        names = {name: f"{name}-{days[0]:%Y-%m}-{uuid4().hex}.parquet" for name in metadata.tables}
        parts = {table: self._folder / f"part-{name}" for table, name in names.items()}
        with ExitStack() as stack:
            writers = {
                table: stack.enter_context(
                    closing(FactWriter(stack.enter_context(path.open("wb"))))
                )
                for table, path in parts.items()
            }
            for table, name in old_files.items():
                for old in row_groups(self._folder / name):
                    writers[table].add(old.filter(~pl.col("day").is_in(days)))
            for some_days in facts:
                for table, frame in some_days.items():
                    writers[table].add(frame)
            for writer in writers.values():
                writer.finish()
        for table, path in parts.items():
            path.rename(self._folder / names[table])
        return names

    @contextmanager
    def _explained(self, manifest: Manifest) -> Iterator[None]:
        try:
            yield
        except duckdb.Error:
            self._verify(manifest, manifest.files)
            raise

    def _verify(self, manifest: Manifest, names: Iterable[str]) -> None:
        """Read every byte: a failing disk changes neither a file's size nor its time."""
        for name in names:
            if (path := self._folder / name).exists() and _checksum(path) == manifest.files[name][
                2
            ]:
                continue
            if not (listed := self._listed()) or name not in listed.files:
                raise ChatgaugeError("The warehouse has been rebuilt meanwhile. Try again.")
            (self._folder / MANIFEST).unlink(missing_ok=True)
            raise DamagedWarehouse(
                f"{path} is damaged. Nothing is lost: try again, and it is rebuilt from the store."
            )


def _described(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, _checksum(path)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, 1 << 20), b""):
            checksum = zlib.crc32(block, checksum)
    return checksum


@lru_cache(4096)
def _checksum_as_of(path: Path, _changed: int) -> int:
    """A copied project has new times, and its dashboard asks at every click."""
    return _checksum(path)


@lru_cache(16)
def _say_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)
