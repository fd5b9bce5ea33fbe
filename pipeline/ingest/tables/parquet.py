"""Reads Parquet a batch at a time, every cell as text."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.ingest.tables.cells import Row, as_cell
from pipeline.model.errors import ChatgaugeError

BATCH_ROWS = 1_000
BUFFER_BYTES = 1_000_000  # without a buffer, a whole row group is read at once


def parquet_rows(path: Path, file: str, on_progress: Callable[[float], None]) -> Iterator[Row]:
    """The column names come first, as row 0."""
    with path.open("rb") as stream:
        try:
            table = pq.ParquetFile(stream, buffer_size=BUFFER_BYTES, pre_buffer=False)
            # pandas stores its row numbers under such a name.
            yield 0, ["" if n.startswith("__index_level_") else n for n in table.schema_arrow.names]
            done = 0
            for batch in table.iter_batches(BATCH_ROWS, use_threads=False):
                rows = zip(*map(_as_cells, batch.columns), strict=True)
                yield from enumerate(map(list, rows), done + 1)
                done += batch.num_rows
                on_progress(done / table.metadata.num_rows)
        except (pa.ArrowException, OSError):
            raise ChatgaugeError(
                f"{file} is a damaged or unfinished Parquet file. Export it again."
            ) from None


def _as_cells(column: pa.Array) -> list[str]:
    kind = column.type
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    if is_text or pa.types.is_integer(kind) or pa.types.is_timestamp(kind):
        cells: list[str] = column.cast(pa.large_string()).fill_null("").to_pylist()
        return cells
    return list(map(as_cell, column.to_pylist(maps_as_pydicts="lossy")))
