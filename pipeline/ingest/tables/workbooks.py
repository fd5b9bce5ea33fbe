"""Reads the visible sheets of a workbook, every cell as text."""

import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import fastexcel
import polars as pl

from pipeline.ingest.tables.cells import Row
from pipeline.model.errors import ChatgaugeError

# A sheet is held whole in memory, empty cells included.
MAX_UNZIPPED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
BATCH_ROWS = 1_000

_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_BEYOND_A_FLOAT = r"^\d{16,}$"


def read_sheets(path: Path, file: str) -> Iterator[tuple[str, pl.DataFrame]]:
    try:
        if zipfile.is_zipfile(path):
            _check_size(path, file)
        # Given a path, the library would choose its parser by the file's name.
        workbook = fastexcel.read_excel(path.read_bytes())
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible" and sheet.width:
                frame = sheet.to_polars()
                del sheet
                yield name, _as_shown(frame, workbook, name)
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise ChatgaugeError(
            f"{file} is not a readable workbook. If it is a zip archive, unzip it; if it is "
            "damaged or has a password, save it again."
        ) from None


def sheet_rows(sheet: pl.DataFrame, on_progress: Callable[[float], None]) -> Iterator[Row]:
    for start in range(0, sheet.height, BATCH_ROWS):
        on_progress(start / sheet.height)
        yield from enumerate(map(list, sheet.slice(start, BATCH_ROWS).rows()), start + 1)


def _check_size(path: Path, file: str) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNZIPPED_BYTES:
            raise ChatgaugeError(
                f"{file} is over {MAX_UNZIPPED_BYTES // 1_000_000} MB unzipped. Save it as CSV."
            )
        for part in (part for part in parts if part.filename.startswith("xl/worksheets/")):
            with archive.open(part) as xml:
                corner = _DIMENSION.search(xml.read(4_096))
            if corner and _column_number(corner[1]) * int(corner[2]) > MAX_CELLS:
                raise ChatgaugeError(
                    f"{file} has a sheet that spans over {MAX_CELLS:,} cells. Delete its unused "
                    "rows and columns, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_shown(frame: pl.DataFrame, workbook: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    """A number keeps 15 digits. With an exponent, as Excel shows it, it cannot pass for an id."""
    for place, column in enumerate(frame.get_columns()):
        is_long = column.str.contains(_BEYOND_A_FLOAT)
        if is_long.any():
            cell = workbook.load_sheet(name, header_row=None, skip_rows=is_long.arg_max(), n_rows=1)
            if cell.selected_columns[place].dtype in ("float", "int"):
                shown = {text: f"{float(text):.14E}" for text in column.filter(is_long)}
                frame = frame.with_columns(column.replace(shown))
    return frame.select(pl.all().fill_null("").str.replace_all("(_x000D_|\r)+\n?", "\n"))
