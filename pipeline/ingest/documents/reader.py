"""Reads a JSON file's records in whichever format each is, or else as the rows of a table."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import BinaryIO

from pipeline.ingest.canonical import MAX_MESSAGES, BadRecord
from pipeline.ingest.documents.formats import read_record
from pipeline.ingest.documents.lines import read_values
from pipeline.ingest.documents.pages import is_bare_message, records_on_page
from pipeline.ingest.documents.place import WrongExport
from pipeline.ingest.documents.values import Record
from pipeline.ingest.items import Item
from pipeline.ingest.tables.conversations import read_flat_records
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Rejected
from pipeline.model.settings import Settings

OpenStream = Callable[[], BinaryIO]
_Read = Callable[[Record, int], list[Item] | None]

# If no format knows any of this many records, the file is taken for a table.
RECORDS_TRIED = 200

_UNKNOWN = "messages is missing, and the record is in no other known format"
_TIME_KEY = re.compile(r"(?i:^at$|_at$|time|date|created|received)|At$")


def read_documents(open_stream: OpenStream, file: str, settings: Settings) -> Iterator[Item]:
    clock = Clock(settings, file, partial(_all_times, open_stream))
    has_known = False

    def read(record: Record, line: int) -> list[Item] | None:
        nonlocal has_known
        try:
            items = read_record(record, file, line, clock)
        except WrongExport as error:
            if not has_known:
                raise
            return [Rejected(file, line, error.cause)]
        has_known = has_known or items is not None
        return items

    held: list[Item] = []
    unknown: list[Record] = []
    with closing(_items(open_stream, file, read)) as items:
        for item in items:
            if isinstance(item, tuple):
                unknown += [] if has_known else [item[1]]
                item = Rejected(file, item[0], _UNKNOWN)
            if not has_known and unknown:
                held.append(item)
                if len(held) >= RECORDS_TRIED:
                    break
                continue
            while held:
                yield held.pop(0)
            yield item
    if has_known or not unknown:
        yield from held
    elif all(map(is_bare_message, unknown)):
        rows = list(islice(_rows(open_stream, file), MAX_MESSAGES + 1))
        yield from (row for row in rows if isinstance(row, Rejected))
        yield from read({"messages": [r[1] for r in rows if isinstance(r, tuple)]}, 1) or []
    else:
        yield from read_flat_records(partial(_rows, open_stream, file), file, settings)


def _items(
    open_stream: OpenStream, file: str, read: _Read
) -> Generator[Item | tuple[int, Record], None, None]:
    """A record that `read` does not know comes as it is, with its line."""
    last_line = position = 0
    for line, whole in read_values(open_stream):
        waiting = [whole]
        while waiting:
            value = waiting.pop()
            items = read(value, line) if isinstance(value, dict) else None
            if items is None and (listed := records_on_page(value)) is not None:
                waiting += reversed(listed)
                continue
            last_line, position = line, position + 1 if line == last_line else 1
            if items is None and isinstance(value, dict):
                yield line, value
                continue
            if items is None:
                cause = str(value) if isinstance(value, BadRecord) else "not a JSON object"
                items = [Rejected(file, line, cause)]
            for item in items:
                # In a page, or a file of one long line, the line alone would not find it.
                if position > 1 and isinstance(item, Rejected):
                    item = Rejected(file, line, f"record {position}: {item.cause}")
                yield item


def _rows(open_stream: OpenStream, file: str) -> Iterator[tuple[int, Record] | Rejected]:
    for item in _items(open_stream, file, lambda record, line: None):
        if isinstance(item, tuple | Rejected):
            yield item


def _all_times(open_stream: OpenStream) -> Iterator[str]:
    """Whatever may be a time. What people wrote is no evidence of how the exporter spells dates."""
    for _, value in read_values(open_stream):
        waiting = [("", value)]
        while waiting:
            key, inner = waiting.pop()
            if isinstance(inner, dict):
                waiting += inner.items()
            elif isinstance(inner, list):
                waiting += [(key, item) for item in inner]
            elif isinstance(inner, str) and _TIME_KEY.search(key):
                yield inner
