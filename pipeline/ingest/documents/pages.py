"""Takes records out of the lists and API pages that hold them."""

from typing import Any

from pipeline.ingest.documents.shapes.messages import is_message
from pipeline.ingest.documents.values import key_names

# The keys under which APIs and exporters list their records.
PAGE_KEYS = key_names("""
    data items results records rows value conversations chats sessions threads traces runs
    observations scores events tickets satisfaction_ratings logs spans batches resourceSpans
    scopeSpans resource_spans scope_spans instrumentationLibrarySpans""")

_MESSAGE_KEYS = {"role", "content", "name", "tool_calls", "tool_call_id", "parts", "from", "value"}


def is_bare_message(value: Any) -> bool:
    """It names no conversation, so it belongs to one with those beside it."""
    return is_message(value) and value.keys() <= _MESSAGE_KEYS


def records_on_page(value: object) -> list[Any] | None:
    """None unless this is only a wrapper. Ask once no format has claimed it as a record."""
    if isinstance(value, list):
        return [{"messages": value}] if value and all(map(is_bare_message, value)) else value
    if not isinstance(value, dict):
        return None
    inside = [value[key] for key in value if key in PAGE_KEYS]
    lists = [found for found in inside if isinstance(found, list)]
    records = [record for found in lists for record in found]
    if any(isinstance(record, dict) for record in records):
        return records
    # A row of a table may have such a key too, but a page says nothing else in words.
    if any(isinstance(text, str) and " " in text for text in value.values()):
        return None
    if lists and not records:
        return []
    return [found for found in inside if isinstance(found, dict)] or None
