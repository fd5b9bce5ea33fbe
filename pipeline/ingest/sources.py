"""Finds the files that the user means, and hands each to the reader for its kind."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from pipeline.ingest.documents.reader import read_documents
from pipeline.ingest.items import Item
from pipeline.ingest.tables.conversations import read_conversation_table
from pipeline.ingest.tables.rows import OnProgress, explained, unzipped
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings

HEAD_BYTES = 8_192
ITEMS_PER_PROGRESS = 200

_JSON_NAME = re.compile(r"\.(jsonl?|ndjson)(\.gz)?$", re.I)
_DATA_NAME = re.compile(r"\.(jsonl?|ndjson|[ct]sv|xlsx?|ods|parquet|gz)$", re.I)
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{|\[\s*[{\["\]])')


@dataclass(frozen=True)
class Source:
    name: str
    size: int  # in bytes
    read: Callable[[OnProgress], Iterator[Item]]
    # One that the user named must be readable. A folder may hold other files too.
    is_named: bool = True


def find_sources(arguments: Iterable[Path], settings: Settings) -> list[Source]:
    """Each argument is a file, a folder, or a pattern that the shell did not expand."""
    found: dict[Path, Source] = {}
    for argument in arguments:
        for path in _files(argument):
            source = file_source(path, str(path), settings, is_named=path == argument)
            found.setdefault(path.resolve(), source)
    return list(found.values())


def file_source(path: Path, name: str, settings: Settings, *, is_named: bool = True) -> Source:
    return Source(name, path.stat().st_size, partial(_read, path, name, settings), is_named)


def is_json(path: Path, name: str) -> bool:
    with unzipped(path.open("rb")) as stream:
        head = stream.read(HEAD_BYTES)
    if head.startswith((b"PK", b"PAR1")):
        return False
    # The name decides only where the first line does not, as when that line is broken.
    named_so = bool(_JSON_NAME.search(name)) and (b"{" in head or b"," not in head)
    return bool(_JSON_START.match(head)) or named_so or not head.strip()


def _files(argument: Path) -> list[Path]:
    if argument.is_file():
        return [argument]
    if argument.is_dir():
        inside = (path.relative_to(argument) for path in argument.rglob("*"))
        # Hidden files, and the lock files that Excel keeps beside open workbooks.
        visible = (p for p in inside if not any(part.startswith((".", "~$")) for part in p.parts))
        paths = [argument / path for path in visible if _DATA_NAME.search(path.name)]
        nothing = f"{argument} holds no JSON, JSON Lines, CSV, TSV, XLSX or Parquet file."
    else:
        paths = [Path(p) for p in glob.glob(str(argument.expanduser()), recursive=True)]  # noqa: PTH207
        nothing = (
            f"{argument} is not a file." if argument.exists() else f"There is no file {argument}."
        )
    if files := sorted(path for path in paths if path.is_file()):
        return files
    raise ChatgaugeError(nothing)


def _read(path: Path, name: str, settings: Settings, on_progress: OnProgress) -> Iterator[Item]:
    with explained(name):
        if is_json(path, name):
            yield from _read_json(path, name, settings, on_progress)
        else:
            yield from read_conversation_table(path, name, settings, on_progress)


def _read_json(
    path: Path, name: str, settings: Settings, on_progress: OnProgress
) -> Iterator[Item]:
    opened: list[BinaryIO] = []

    def open_stream() -> BinaryIO:
        opened.append(path.open("rb"))
        return unzipped(opened[-1])

    size = max(path.stat().st_size, 1)
    try:
        for number, item in enumerate(read_documents(open_stream, name, settings)):
            if number % ITEMS_PER_PROGRESS == 0:
                on_progress(next((file.tell() for file in opened if not file.closed), size) / size)
            yield item
    finally:
        for file in opened:
            file.close()
