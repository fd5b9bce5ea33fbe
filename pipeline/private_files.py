"""Keeps a project's files from the machine's other users."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


@contextmanager
def writing_privately() -> Iterator[None]:
    """It holds for the files that SQLite, polars and child processes make, too."""
    usual = os.umask(_OTHERS)
    try:
        yield
    finally:
        os.umask(usual)


def close_to_others(folder: Path) -> None:
    """A folder that was copied, unpacked or made beforehand may have lost its modes."""
    if os.name == "posix" and folder.stat().st_mode & _OTHERS:
        for path in (*folder.rglob("*"), folder):
            with suppress(OSError):  # it is read-only, or someone else's
                if not path.is_symlink():
                    path.chmod(path.stat().st_mode & stat.S_IRWXU)
