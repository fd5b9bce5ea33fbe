"""Recognises a record's format by its content."""

from collections.abc import Callable

from pipeline.ingest.canonical import FIELDS, BadRecord, to_conversation
from pipeline.ingest.documents import (
    ada,
    call_logs,
    chats,
    intercom,
    langfuse,
    langsmith,
    opentelemetry,
    other_files,
    zendesk_messaging,
    zendesk_tickets,
)
from pipeline.ingest.documents.parsing import TOO_DEEP
from pipeline.ingest.documents.place import Place
from pipeline.ingest.documents.values import Record
from pipeline.ingest.items import Item
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Rejected

# Each returns None for a record that is not its own. The least particular come last.
_FORMATS: tuple[Callable[[Record, Place], list[Item] | None], ...] = (
    other_files.read,
    langsmith.read,
    langfuse.read,
    intercom.read,
    ada.read,
    opentelemetry.read,
    zendesk_messaging.read,
    zendesk_tickets.read,
    call_logs.read,
    chats.read,
)


def read_record(record: Record, file: str, line: int, clock: Clock) -> list[Item] | None:
    """None if no format knows the record. Raises WrongExport for one that holds no messages."""
    try:
        if record.keys() <= FIELDS and _is_plain(record.get("messages")):
            return [to_conversation(record, clock)]
        place = Place(file, line, clock)
        for read in _FORMATS:
            if (items := read(record, place)) is not None:
                return items
    except BadRecord as error:
        return [Rejected(file, line, str(error))]
    except RecursionError:
        return [Rejected(file, line, TOO_DEEP)]
    return None


def _is_plain(messages: object) -> bool:
    if type(messages) is not list or not messages:
        return False
    return type(messages[0]) is dict and "role" in messages[0]
