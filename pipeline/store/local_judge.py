"""Writes and reads the local judge's model, and the scores that it gave."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Integer,
    LargeBinary,
    Row,
    Select,
    Table,
    bindparam,
    func,
    select,
)

from pipeline.model.local_judge import Finding
from pipeline.model.measures import Measures
from pipeline.store.database import Store, batched
from pipeline.store.tables import NO_MORE_MODELS, UtcTime, conversation, metadata, transcript

local_model = Table(
    "local_model",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("counts", JSON, nullable=False),  # of the ratings that there were to learn from
    Column("findings", JSON, nullable=False),
    Column("weights", LargeBinary),  # null if it abstains on every metric
    Column("learned_at", UtcTime, nullable=False),
    comment="One row: the local judge in use. Its id rises with each version.",
)

_c = conversation.c
_FINDINGS = TypeAdapter(list[Finding])


def read_local_model(connection: Connection) -> Row[Any] | None:
    return connection.execute(select(local_model)).first()


def read_findings(connection: Connection) -> list[Finding]:
    return _FINDINGS.validate_python(connection.scalar(select(local_model.c.findings)) or [])


def replace_local_model(
    connection: Connection,
    counts: Mapping[str, int],
    findings: Sequence[Finding],
    weights: bytes | None,
) -> int:
    """Return its id, which no conversation has yet."""
    highest = (select(func.max(c)).where(c < NO_MORE_MODELS) for c in _MODEL_IDS)
    id_ = 1 + max(connection.scalar(query) or 0 for query in highest)
    connection.execute(local_model.delete())
    row = {"id": id_, "counts": counts, "findings": findings, "weights": weights}
    connection.execute(local_model.insert(), {**row, "learned_at": datetime.now(UTC)})
    return id_


_MODEL_IDS = local_model.c.id, _c.local_model_id


def keep_local_model(connection: Connection, counts: Mapping[str, int]) -> None:
    connection.execute(local_model.update().values(counts=counts))


def read_conducts(connection: Connection, ids: Collection[str]) -> list[Row[Any]]:
    query = _conducts().order_by(_c.id)
    return [
        row for some in batched(ids) for row in connection.execute(query.where(_c.id.in_(some)))
    ]


def read_unscored(connection: Connection, model_id: int, limit: int) -> Sequence[Row[Any]]:
    return connection.execute(_conducts().where(_c.local_model_id < model_id).limit(limit)).all()


def count_unscored(connection: Connection, model_id: int) -> int:
    return connection.scalar(select(func.count()).where(_c.local_model_id < model_id)) or 0


def save_local_scores(
    store: Store,
    connection: Connection,
    model_id: int,
    rows: Sequence[Row[Any]],
    scores: Sequence[Mapping[str, str]],
) -> None:
    """A conversation that was revised since `rows` were read is left for the next scoring."""
    changes = [
        {"key": row.id, "read": row.revision, "local_scores": its, "local_model_id": model_id}
        for row, its in zip(rows, scores, strict=True)
    ]
    is_as_read = _c.id == bindparam("key"), _c.revision == bindparam("read")
    connection.execute(conversation.update().where(*is_as_read), changes)
    store.mark_dirty(connection, (row.placed_at for row in rows))


def clear_local_scores(store: Store, connection: Connection) -> None:
    is_scored = _c.local_model_id.between(1, NO_MORE_MODELS - 1)
    store.mark_dirty(connection, connection.scalars(select(_c.placed_at).where(is_scored)))
    cleared = conversation.update().where(is_scored)
    connection.execute(cleared.values(local_scores=None, local_model_id=0))


def _conducts() -> Select[Any]:
    measures = (_c[field.name] for field in fields(Measures) if field.name != "evidence")
    return select(*_c["id", "revision", "placed_at"], *measures, transcript.c.messages).join(
        transcript
    )
