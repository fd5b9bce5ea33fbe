"""Writes a goldset once, and reads it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, func, select

from pipeline.model.conversation import Conversation
from pipeline.model.errors import ChatgaugeError
from pipeline.model.harness import Goldset, Label
from pipeline.model.metric import Metric
from pipeline.model.prepared import Masked
from pipeline.store.harness.tables import goldset, goldset_label, goldset_text

CONVERSATION = TypeAdapter(Conversation)
_METRICS = TypeAdapter(tuple[Metric, ...])


def save_goldset(
    connection: Connection,
    name: str,
    metrics: Sequence[Metric],
    texts: Iterable[Masked],
    labels: Iterable[Label],
) -> None:
    row = {"name": name, "frozen_at": datetime.now(UTC), "metrics": metrics}
    connection.execute(goldset.insert(), row)
    rows = [
        {
            "goldset": name,
            "conversation_id": text.conversation.id,
            "conversation": text.conversation,
            "placeholders": text.placeholders,
        }
        for text in texts
    ]
    connection.execute(goldset_text.insert(), rows)
    connection.execute(goldset_label.insert(), [{"goldset": name, **asdict(x)} for x in labels])


def read_goldsets(connection: Connection) -> dict[str, Goldset]:
    """Newest first."""
    counts = [
        select(func.count()).where(table.c.goldset == goldset.c.name).scalar_subquery()
        for table in (goldset_text, goldset_label)
    ]
    rows = connection.execute(select(goldset, *counts).order_by(goldset.c.frozen_at.desc()))
    return {
        name: Goldset(name, frozen_at, _METRICS.validate_python(metrics), texts, labels)
        for name, frozen_at, metrics, texts, labels in rows
    }


def require_goldset(connection: Connection, name: str) -> Goldset:
    known = read_goldsets(connection)
    if name not in known:
        others = f", or use one of: {', '.join(known)}" if known else ""
        raise ChatgaugeError(
            f"There is no goldset {name}. Make it with chatgauge harness freeze{others}."
        )
    return known[name]


def read_texts(
    connection: Connection, name: str, only: str | None = None
) -> dict[str, Conversation]:
    c = goldset_text.c
    query = select(c.conversation_id, c.conversation).where(c.goldset == name)
    query = query.order_by(c.conversation_id)
    rows = connection.execute(query if only is None else query.where(c.conversation_id == only))
    return {id_: CONVERSATION.validate_python(text) for id_, text in rows}


def read_labels(connection: Connection, name: str, only: str | None = None) -> list[Label]:
    c = goldset_label.c
    query = select(*c["conversation_id", "metric", "rater", "value", "note", "rated_at"])
    query = query.where(c.goldset == name).order_by(*goldset_label.primary_key)
    rows = connection.execute(query if only is None else query.where(c.conversation_id == only))
    return [Label(*row) for row in rows]
