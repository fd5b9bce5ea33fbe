"""A table from a page as a file to download."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from pipeline.export.formats import write_frames

_NUMBER = r"^[+\-−]?(0|[1-9]\d{0,2}(,\d{3})*)(\.\d+)?$"
_NOTHING = ["", "–"]


def frame_of_cells(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> pl.DataFrame:
    """A column in which every cell reads as a number becomes one, so that it can be summed."""
    names = [
        f"{heading or 'Name'} {position + 1}"
        if headings.index(heading) < position
        else heading or "Name"
        for position, heading in enumerate(headings)
    ]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    return pl.DataFrame([_as_numbers(column) for column in frame])


def as_file(frame: pl.DataFrame, kind: str) -> bytes:
    with TemporaryDirectory() as folder:
        write_frames([frame], path := Path(folder, f"table.{kind}"))
        return path.read_bytes()


def _as_numbers(column: pl.Series) -> pl.Series:
    cells = column.replace(_NOTHING, None)
    if cells.is_null().all() or not cells.str.contains(_NUMBER).all():
        return column
    is_whole = not cells.str.contains(".", literal=True).any()
    plain = cells.str.replace_many([",", "+", "−"], ["", "", "-"])
    return plain.cast(pl.Int64 if is_whole else pl.Float64, strict=False)
