"""Writes files so that a full disk or a kill leaves the old one whole, and says what happened."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from shutil import copymode

from pipeline.model.errors import ChatgaugeError

# polars and XlsxWriter raise errors of their own, with the system's words inside, or only the last.
_IS_FULL = re.compile("No space left|quota exceeded|File too large|thrift: transport error")


def no_room(place: Path | str) -> str:
    return (
        f"Cannot write {place}: the disk is full or failing, or a quota is used up. "
        "Free some space and try again: nothing is lost."
    )


@contextmanager
def writing_to(place: Path | str) -> Iterator[None]:
    try:
        yield
    except ChatgaugeError:
        raise
    except Exception as error:
        if _IS_FULL.search(str(error)):
            raise ChatgaugeError(no_room(place)) from None
        raise


def save_whole(path: Path, content: bytes) -> None:
    """A file that is there keeps its permissions, and a link to it stays a link."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{token_hex(4)}.new")
    with writing_to(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise ChatgaugeError(f"Cannot write {path}: permission denied.")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
