"""Reads conversations from a table."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pipeline.ingest.items import Item
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings


def read_conversation_table(
    path: Path, file: str, settings: Settings, on_progress: Callable[[float], None]
) -> Iterator[Item]:
    raise ChatgaugeError(f"{file} is not JSON Lines.")
