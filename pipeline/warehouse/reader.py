"""What queries and publishing need of a warehouse, wherever it is kept."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

import polars as pl
from pydantic import BaseModel
from sqlalchemy import ClauseElement

# Some days of one month, and their facts by table, a few days at a time.
Month = tuple[Sequence[date], Iterable[Mapping[str, pl.DataFrame]]]


class Manifest(BaseModel, frozen=True):
    recipe: str  # a hash of what the facts were derived with
    stamps: dict[date, str]  # the state of each day, as the store names it
    months: dict[str, dict[str, str]] = {}  # month → table → file name
    files: dict[str, tuple[int, int, int]] = {}  # file name → bytes, time of change, checksum


@dataclass(frozen=True, eq=False)
class Warehouse:
    """The facts as of one manifest, or on a server a later one. Threads may share it."""

    manifest: Manifest
    fetch: Callable[[ClauseElement], pl.DataFrame]


class Storage(Protocol):
    def read_manifest(self) -> Manifest | None:
        """None if the warehouse is missing or damaged: rebuild it."""

    def open(self, manifest: Manifest) -> Warehouse: ...

    def replace(self, old: Manifest | None, new: Manifest, months: Iterable[Month]) -> Manifest:
        """Replace these days; without `old`, everything."""

    def erase_replaced(self) -> bool:
        """Remove replaced facts from the disk. False if a reader keeps them."""
