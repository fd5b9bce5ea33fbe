"""The log of runs, of the rows that they rejected and of what they spent."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from pipeline.model.conversation import Rejected
from pipeline.store.database import Store, upsert
from pipeline.store.tables import judge_call, rejected_row, run, source_cursor

RECENT_CALLS = 500


def dollars(usd: float) -> str:
    return f"${usd:,.4f}" if 0 < usd < 0.1 else f"${usd:,.2f}"


@dataclass(frozen=True)
class Spend:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float = 0.0
    unpriced_calls: int = 0  # their cost is unknown, and is not in `usd`

    def __str__(self) -> str:
        if not self.unpriced_calls:
            return dollars(self.usd)
        unknown = f"unknown ({self.unpriced_calls:,} calls to a model with no known price)"
        return f"{dollars(self.usd)} and {unknown}" if self.usd else unknown


def start_run(store: Store, command: str) -> int:
    with store.write() as connection:
        row = {"command": command, "started_at": datetime.now(UTC)}
        return int(connection.execute(run.insert().returning(run.c.id), row).scalar_one())


def finish_run(store: Store, run_id: int, account: Mapping[str, Any]) -> None:
    with store.write() as connection:
        finished = run.update().values(finished_at=datetime.now(UTC), account=account)
        connection.execute(finished.where(run.c.id == run_id))


def recent_runs(connection: Connection, limit: int) -> list[dict[str, Any]]:
    rows = connection.execute(select(run).order_by(run.c.id.desc()).limit(limit))
    return [dict(row) for row in rows.mappings()]


def clear_rejected(store: Store, file: str) -> None:
    """A file that is read again is judged afresh, so that a mended line stops being listed."""
    with store.write() as connection:
        connection.execute(rejected_row.delete().where(rejected_row.c.file == file))


def save_rejected(store: Store, run_id: int, rows: Sequence[Rejected]) -> None:
    if rows:
        with store.write() as connection:
            upsert(connection, rejected_row, [{**asdict(row), "run_id": run_id} for row in rows])


def read_rejected(connection: Connection, limit: int | None) -> tuple[int, list[Rejected]]:
    """How many there are, and the first of them, from the newest run back."""
    c = rejected_row.c
    count = connection.scalar(select(func.count()).select_from(rejected_row))
    query = select(c.file, c.line, c.cause).order_by(c.run_id.desc(), c.file, c.line)
    return count or 0, [Rejected(*row) for row in connection.execute(query.limit(limit))]


def read_cursor(store: Store) -> str | None:
    with store.read() as connection:
        position: str | None = connection.scalar(select(source_cursor.c.position))
    return position


def save_cursor(store: Store, position: str | None) -> None:
    with store.write() as connection:
        upsert(connection, source_cursor, [{"id": 1, "position": position}])


def record_call(
    connection: Connection,
    run_id: int,
    input_tokens: int,
    output_tokens: int,
    cost_usd: float | None,
    called_at: datetime | None = None,
) -> None:
    row = {
        "run_id": run_id,
        "called_at": called_at or datetime.now(UTC),
        "input_tokens": input_tokens,
        "output_tokens": output_tokens,
        "cost_usd": cost_usd,
    }
    connection.execute(judge_call.insert(), row)


def usual_output_tokens(store: Store) -> float | None:
    """The mean of recent answers in daily judging. Other jobs ask other questions."""
    c, is_daily = judge_call.c, (run.c.command == "run") | run.c.command.startswith("batch")
    query = select(c.output_tokens).join(run).where(is_daily, c.output_tokens > 0)
    with store.read() as connection:
        recent = connection.scalars(query.order_by(c.id.desc()).limit(RECENT_CALLS)).all()
    return sum(recent) / len(recent) if recent else None


def spend_today(store: Store) -> Spend:
    midnight, _ = store.span_of(store.day_of(datetime.now(UTC)))
    return _spend(store, judge_call.c.called_at >= midnight)


def spend_of_run(store: Store, run_id: int) -> Spend:
    return _spend(store, judge_call.c.run_id == run_id)


def spend_in_all(store: Store) -> Spend:
    return _spend(store)


def _spend(store: Store, *where: ColumnElement[bool]) -> Spend:
    c = judge_call.c
    sums = [func.coalesce(func.sum(x), 0) for x in (c.input_tokens, c.output_tokens, c.cost_usd)]
    query = select(func.count(), *sums, func.count() - func.count(c.cost_usd)).where(*where)
    with store.read() as connection:
        totals: Sequence[Any] = connection.execute(query).one()
    return Spend(*totals)
