"""Recognises a record's format by its content."""

from typing import Any

from pipeline.ingest.canonical import BadRecord, to_conversation
from pipeline.ingest.items import Item
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Rejected


def read_record(record: dict[str, Any], file: str, line: int, clock: Clock) -> list[Item] | None:
    if "messages" not in record:
        return None
    try:
        return [to_conversation(record, clock)]
    except BadRecord as error:
        return [Rejected(file, line, str(error))]
