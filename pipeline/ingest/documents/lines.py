"""Each JSON value of a file, whether it is JSON Lines, one array or pretty-printed objects."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from typing import BinaryIO

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.documents.parsing import MAX_RECORD_BYTES, TOO_LONG, parse
from pipeline.ingest.documents.scanner import Cut, Scanner


def read_values(open_stream: Callable[[], BinaryIO]) -> Iterator[tuple[int, object]]:
    """With the line on which it starts. One that cannot be read is a BadRecord."""
    with open_stream() as stream:
        is_json_lines = _is_json_lines(stream)
    with open_stream() as stream:
        for line, text in _lines(stream) if is_json_lines else Scanner(stream).records():
            try:
                value = text if isinstance(text, BadRecord) else parse(text)
            except BadRecord as error:
                value = error
            yield line, value


def _is_json_lines(stream: BinaryIO) -> bool:
    """It is if a whole value stands on a line of its own, near the start and in no array."""
    lines = _lines(stream, skip_long=False)
    for position, (_, text) in zip(range(3), lines, strict=False):
        if isinstance(text, BadRecord):
            return False
        try:
            return isinstance(value := parse(text), dict) or (
                isinstance(value, list) and (position > 0 or next(lines, None) is not None)
            )
        except BadRecord:
            if text.lstrip().startswith(b"[") or text.rstrip().endswith((b"[", b"{")):
                return False
    return False


def _lines(stream: BinaryIO, *, skip_long: bool = True) -> Iterator[Cut]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_BYTES + 1), b""), 1):
        if len(line) > MAX_RECORD_BYTES:
            while skip_long and line and not line.endswith(b"\n"):
                line = stream.readline(MAX_RECORD_BYTES)
            yield number, BadRecord(TOO_LONG)
        elif line := line.removeprefix(BOM_UTF8).rstrip():
            yield number, line
