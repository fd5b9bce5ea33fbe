"""Every format's cells are read as text, so that one set of rules serves them all."""

import re
from ast import literal_eval
from datetime import date, time
from decimal import Decimal
from unicodedata import normalize

from pydantic_core import from_json, to_json

from pipeline.ingest.canonical import MAX_NAME_CHARS, BadRecord
from pipeline.ingest.documents.parsing import parse
from pipeline.model.conversation import Rejected

Cells = tuple[int, list[str]]  # a row's line number, and its cells
Row = Cells | Rejected

MAX_CELL_CHARS = 20_000_000
MAX_COLUMNS = 2_000
LONGEST_PYTHON_LITERAL = 1_000_000  # parsing one takes a hundred times its size in memory

_NOT_A_LETTER = re.compile(r"[\W_]+")
_WHOLE_FLOAT = re.compile(r"\d+\.0")
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
_MISSING = {"", "na", "n/a", "nan", "nat", "null", "none", "-", "–", "\\n", "#n/a", "<na>"}


def column_name(cell: str) -> str:
    """`Conversation ID`, `conversationId` and `conversation_id` are the same name."""
    return _NOT_A_LETTER.sub("", normalize("NFKC", cell)).casefold()


def as_cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool | dict | list | tuple):
        return to_json(value, inf_nan_mode="null", fallback=str, bytes_mode="hex").decode()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return bytes(value).decode(errors="backslashreplace")
    return str(value)


def is_missing(cell: str) -> bool:
    """For times and numbers only: in an id, a tag or a message, `NA` is text."""
    return len(cell) < 5 and cell.lower() in _MISSING


def read_id(cell: str, what: str) -> str:
    if len(cell) > MAX_NAME_CHARS:
        raise BadRecord(f"{what} is longer than {MAX_NAME_CHARS} characters")
    if "+" in cell and _EXPONENT.fullmatch(cell):
        raise BadRecord(f"{what} was rounded by a spreadsheet; export that column as text")
    # A data frame writes 12 as 12.0 when the column has a gap.
    return cell[:-2] if cell.endswith(".0") and _WHOLE_FLOAT.fullmatch(cell) else cell


def read_nested(cell: str) -> object:
    """The list or object in a cell, as JSON or as pandas prints it; else None."""
    if not cell.startswith(("[", "{")):
        return None
    try:
        return parse(cell.encode())
    except BadRecord:
        if len(cell) > LONGEST_PYTHON_LITERAL or not cell.startswith(("[{'", "{'", "['")):
            return None
    try:
        return from_json(to_json(literal_eval(cell)))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None
