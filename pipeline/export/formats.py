"""Writes frames as JSON Lines, CSV, Parquet or XLSX. Users' text stays text in each."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from xlsxwriter import Workbook

from pipeline.model.errors import ChatgaugeError
from pipeline.saving import writing_to

XLSX_ROWS, XLSX_CELL_CHARS = 1_048_575, 32_767

_ISO_TIME = "%Y-%m-%dT%H:%M:%S%.fZ"
_FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^-?\d+(\.\d+)?$"


def write_frames(frames: Iterable[pl.DataFrame], path: Path) -> int:
    """Return the number of rows. There must be at least one frame, to give the columns."""
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise ChatgaugeError(f"Cannot write {path.name}. End its name in {', '.join(_WRITERS)}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Built beside the target and moved there whole, so that a failure leaves an old file intact.
    with writing_to(path), TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
        parts, rows = [], 0
        for number, frame in enumerate(frames):
            parts.append(Path(scratch, f"{number}.parquet"))
            frame.write_parquet(parts[-1])
            rows += frame.height
        write(
            pl.scan_parquet(parts, glob=False, hive_partitioning=False),
            draft := Path(scratch, "draft"),
        )
        draft.replace(path)
    return rows


def _times_as_text(table: pl.LazyFrame) -> pl.LazyFrame:
    return table.with_columns(
        pl.selectors.datetime().dt.convert_time_zone("UTC").dt.to_string(_ISO_TIME)
    )


def _write_json_lines(table: pl.LazyFrame, path: Path) -> None:
    if table.collect_schema().names() == ["json"]:  # rows that are JSON already
        table.sink_csv(path, include_header=False, quote_style="never")
    else:
        _times_as_text(table).sink_ndjson(path)


def _write_csv(table: pl.LazyFrame, path: Path) -> None:
    text = pl.col(pl.String)
    # A spreadsheet would run such a cell; after an apostrophe it shows it.
    is_formula = text.str.contains(_FORMULA_START) & ~text.str.contains(_NUMBER)
    guarded = table.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())
    # An outcome's or a metric's name can head a column.
    guarded = guarded.rename(lambda name: "'" * bool(re.match(_FORMULA_START, name)) + name)
    _times_as_text(guarded).sink_csv(path)


def _write_xlsx(table: pl.LazyFrame, path: Path) -> None:
    longest = pl.max_horizontal(0, pl.col(pl.String).str.len_chars().max())
    rows, chars = table.select(rows=pl.len(), chars=longest).collect().row(0)
    if rows > XLSX_ROWS or (chars or 0) > XLSX_CELL_CHARS:
        raise ChatgaugeError(
            f"A worksheet holds {XLSX_ROWS:,} rows and {XLSX_CELL_CHARS:,} characters in a cell, "
            "which would cut this export short. Use .csv, .jsonl or .parquet."
        )
    frame = _times_as_text(table).collect()
    with Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        # Left to itself, the library turns some strings into formulas and links.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, frame.columns)
        for number, row in enumerate(frame.iter_rows(), 1):
            sheet.write_row(number, 0, row)


_WRITERS: dict[str, Callable[[pl.LazyFrame, Path], None]] = {
    ".jsonl": _write_json_lines,
    ".csv": _write_csv,
    ".parquet": lambda table, path: table.sink_parquet(path),
    ".xlsx": _write_xlsx,
}
