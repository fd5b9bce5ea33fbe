"""Reads canonical JSON Lines, one line at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from typing import BinaryIO

from pydantic_core import from_json

from pipeline.ingest.canonical import BadRecord, to_conversation
from pipeline.ingest.items import Item
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Conversation, Rejected
from pipeline.model.settings import Settings

MAX_LINE_BYTES = 20_000_000


def read_documents(
    open_stream: Callable[[], BinaryIO], file: str, settings: Settings
) -> Iterator[Item]:
    with open_stream() as stream:
        yield from read_json_lines(stream, file, Clock(settings, file, list))


def read_json_lines(stream: BinaryIO, file: str, clock: Clock) -> Iterator[Conversation | Rejected]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = stream.readline(MAX_LINE_BYTES)
            yield Rejected(file, number, f"longer than {MAX_LINE_BYTES // 1_000_000} MB")
        elif (line := line.removeprefix(BOM_UTF8)) and not line.isspace():
            try:
                yield to_conversation(_parse(line), clock)
            except BadRecord as error:
                yield Rejected(file, number, str(error))


def _parse(line: bytes) -> object:
    try:
        return from_json(line.decode().rstrip())
    except UnicodeDecodeError:
        raise BadRecord("not UTF-8; save the file as UTF-8") from None
    except ValueError as error:
        # The parser names the fault and its place, and quotes nothing.
        cause = re.sub(r"line \d+ ", "", str(error))
        raise BadRecord(f"not valid JSON ({cause})") from None
