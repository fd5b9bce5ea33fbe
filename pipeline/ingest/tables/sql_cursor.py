"""Remembers how far a query has been read, in a way that loses no row that arrives late.

A row can appear below the highest value read: a slow transaction commits, or an old day is loaded.
So the rows below that value are counted, and reading goes back as far as the counts have changed.
"""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from pydantic_core import from_json, to_json
from sqlalchemy import ColumnElement, Connection, func, literal, select

RECENT_ROWS = 1_000

_TYPES: dict[str, Any] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    **{kind.__name__: kind for kind in (int, float, Decimal, UUID, str)},
}


@dataclass(frozen=True)
class Position:
    latest: Any  # the highest value
    recent: Any  # the lowest value of the last RECENT_ROWS rows
    recent_rows: int  # from `recent` up to, but without, `latest`
    older_rows: int


def position_now(connection: Connection, cursor: ColumnElement[Any]) -> Position | None:
    """Taken before the rows are read, so that one that arrives meanwhile is read next time."""
    newest = select(cursor).where(cursor.is_not(None)).order_by(cursor.desc()).limit(RECENT_ROWS)
    values = connection.scalars(newest).all()
    if not values:
        return None
    return Position(values[0], values[-1], *_counts(connection, cursor, values[0], values[-1]))


def read_from(connection: Connection, cursor: ColumnElement[Any], before: Position) -> Any:
    """The lowest value to read again, or None for everything."""
    recent_rows, older_rows = _counts(connection, cursor, before.latest, before.recent)
    if older_rows > before.older_rows:
        return None
    return before.latest if recent_rows == before.recent_rows else before.recent


def dump_position(position: Position | None, fingerprint: str) -> str | None:
    if position is None:
        return None
    values = [[type(value).__name__, str(value)] for value in (position.latest, position.recent)]
    return to_json([fingerprint, values, position.recent_rows, position.older_rows]).decode()


def load_position(saved: str | None, fingerprint: str) -> Position | None:
    """None if it was saved for another source."""
    if saved is None:
        return None
    saved_for, values, *counts = from_json(saved)
    if saved_for != fingerprint or any(kind not in _TYPES for kind, _ in values):
        return None
    return Position(*(_TYPES[kind](text) for kind, text in values), *counts)


def _counts(
    connection: Connection, cursor: ColumnElement[Any], latest: Any, recent: Any
) -> tuple[int, int]:
    def count(*where: ColumnElement[bool]) -> int:
        return connection.scalar(select(func.count(cursor)).where(*where)) or 0

    low, high = literal(recent), literal(latest)
    return count(cursor >= low, cursor < high), count(cursor < low)
