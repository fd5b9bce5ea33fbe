"""Writes a fact table's file so that a query for one series reads that series alone."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyarrow.parquet as pq

MOST_WAITING_ROWS = 400_000
ROWS_OF_A_FEW_DAYS = 20_000

_SERIES = ("source", "metric")
_RARELY_REPEATED = ("id", "conversation_id", "user_id", "user_key", "started_at", "opening")


class FactWriter:
    """A row group holds one series, or else a few days. DuckDB skips the rest unread."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._writer: pq.ParquetWriter | None = None
        self._waiting: dict[object, list[pl.DataFrame]] = defaultdict(list)

    def add(self, facts: pl.DataFrame) -> None:
        self._writer = self._writer or pq.ParquetWriter(
            self._file,
            facts.clear().to_arrow().schema,
            compression="snappy",  # zstd would cost a query a quarter more time
            use_dictionary=[name for name in facts.columns if name not in _RARELY_REPEATED],
            write_statistics=["day", *_SERIES, "is_primary"],
        )
        parts = facts.partition_by(_SERIES, as_dict=True) if "source" in facts else {(): facts}
        for series, part in parts.items():
            self._waiting[series].append(part)
        while sum(map(self._height, self._waiting)) > MOST_WAITING_ROWS:
            self._write(max(self._waiting, key=self._height))

    def finish(self) -> None:
        for series in list(self._waiting):
            self._write(series)
        self.close()
        self._file.flush()
        os.fsync(self._file.fileno())

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _height(self, series: object) -> int:
        return sum(part.height for part in self._waiting[series])

    def _write(self, series: object) -> None:
        assert self._writer
        rows = pl.concat(self._waiting.pop(series))
        self._writer.write_table(rows.to_arrow(), None if series else ROWS_OF_A_FEW_DAYS)


def row_groups(path: Path) -> Iterator[pl.DataFrame]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield pl.DataFrame(file.read_row_group(group))
