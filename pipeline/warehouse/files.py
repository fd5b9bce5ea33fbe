"""The warehouse on disk: immutable Parquet files by month, listed in a manifest."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from uuid import uuid4

import polars as pl
from pydantic import BaseModel, ValidationError

from pipeline.warehouse.tables import metadata

MANIFEST = "manifest.json"
# A reader that opened the previous manifest may still be using its files.
KEEP_RETIRED_SECONDS = 300


class Manifest(BaseModel, frozen=True):
    recipe: str  # a hash of what the facts were derived with
    months: dict[str, dict[str, str]] = {}  # month → table → file name
    sizes: dict[str, int] = {}  # file name → bytes

    def files_of(self, table: str) -> list[str]:
        return [files[table] for _, files in sorted(self.months.items())]


def read_manifest(folder: Path, recipe: str) -> Manifest | None:
    """None if the warehouse is missing, damaged or made with another recipe: rebuild it."""
    with suppress(FileNotFoundError, ValidationError):
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        is_whole = all((folder / name).stat().st_size == n for name, n in manifest.sizes.items())
        if is_whole and manifest.recipe == recipe:
            return manifest
    return None


def write_month(
    folder: Path,
    old_files: Mapping[str, str],
    days: Sequence[date],
    facts: Iterable[Mapping[str, pl.DataFrame]],
) -> dict[str, str]:
    """Write new files for one month, with these days replaced by `facts`."""
    parts: dict[str, list[Path]] = {table: [] for table in metadata.tables}
    for some_days in facts:
        for table, frame in some_days.items():
            parts[table].append(folder / f"part-{uuid4().hex}.parquet")
            frame.write_parquet(parts[table][-1])
    names = {table: f"{table}-{days[0]:%Y-%m}-{uuid4().hex}.parquet" for table in parts}
    for table, paths in parts.items():
        frames = [pl.scan_parquet(path, glob=False) for path in paths]
        if table in old_files:
            old = pl.scan_parquet(folder / old_files[table], glob=False)
            frames.insert(0, old.filter(~pl.col("day").is_in(days)))
        pl.concat(frames).sink_parquet(folder / names[table], sync_on_close="data")
        for path in paths:
            path.unlink()
    return names


def switch_to(
    folder: Path, recipe: str, months: dict[str, dict[str, str]], old: Manifest | None
) -> Manifest:
    """Make the new files the warehouse in one step, and remove those long out of use."""
    sizes = {n: (folder / n).stat().st_size for files in months.values() for n in files.values()}
    manifest = Manifest(recipe=recipe, months=months, sizes=sizes)
    draft = folder / f"{MANIFEST}.new"
    draft.write_text(manifest.model_dump_json(), encoding="utf-8")
    draft.replace(folder / MANIFEST)
    for path in folder.glob("*.parquet"):
        if path.name in sizes:
            continue
        if old and path.name in old.sizes:
            os.utime(path)
        elif path.stat().st_mtime < time.time() - KEEP_RETIRED_SECONDS:
            path.unlink()
    return manifest
