"""The harness's runs, their results, and the replies that it has paid for."""

from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, func, select

from pipeline.model.harness import HarnessRun, Result, Usage
from pipeline.store.database import Store, upsert
from pipeline.store.harness.tables import harness_reply, harness_result, harness_run

Answers = dict[str, dict[str, Any]]  # by metric, in the shape of the judge's reply

_RUN = TypeAdapter(HarnessRun)
_RESULT_FIELDS = ("variant", "conversation_id", "metric", "value", "confidence", "reason", "usage")


def save_run(connection: Connection, goldset: str, run: HarnessRun) -> None:
    upsert(connection, harness_run, [{"goldset": goldset, "run": run}])


def read_runs(connection: Connection) -> dict[str, HarnessRun]:
    """By goldset."""
    rows = connection.execute(select(harness_run))
    return {goldset: _RUN.validate_python(run) for goldset, run in rows}


def clear_results(connection: Connection, goldset: str) -> None:
    connection.execute(harness_result.delete().where(harness_result.c.goldset == goldset))


def save_results(store: Store, goldset: str, results: Sequence[Result]) -> None:
    rows = [{"goldset": goldset} | {f: getattr(r, f) for f in _RESULT_FIELDS} for r in results]
    with store.write() as connection:
        upsert(connection, harness_result, rows)


def read_results(connection: Connection, goldset: str, only: str | None = None) -> list[Result]:
    c = harness_result.c
    query = select(*c[_RESULT_FIELDS]).where(c.goldset == goldset)
    query = query.order_by(*harness_result.primary_key)
    rows = connection.execute(query if only is None else query.where(c.conversation_id == only))
    return [
        Result(variant, id_, metric, value, confidence, reason, Usage(**usage))
        for variant, id_, metric, value, confidence, reason, usage in rows
    ]


def count_results(connection: Connection) -> dict[str, int]:
    """By goldset."""
    goldset = harness_result.c.goldset
    return dict(connection.execute(select(goldset, func.count()).group_by(goldset)).all())


def cached_digests(store: Store) -> set[bytes]:
    with store.read() as connection:
        return set(connection.scalars(select(harness_reply.c.digest)))


def read_reply(store: Store, digest: bytes) -> tuple[Answers, Usage]:
    c = harness_reply.c
    with store.read() as connection:
        row = connection.execute(select(c.answers, c.usage).where(c.digest == digest)).one()
    return row.answers, Usage(**row.usage)


def save_reply(store: Store, digest: bytes, id_: str, answers: Answers, usage: Usage) -> None:
    row = {"digest": digest, "conversation_id": id_, "answers": answers, "usage": usage}
    with store.write() as connection:
        connection.execute(harness_reply.insert(), row)
