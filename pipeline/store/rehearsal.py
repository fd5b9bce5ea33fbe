"""A view of the store that accepts writes and keeps none of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from pipeline.model.progress import no_progress
from pipeline.store.copying import snapshot
from pipeline.store.database import Store


class Rehearsal(Store):
    """Its first write copies the store to `path`, and all goes there from then on.

    A transaction that is rolled back would need no copy, but would lock reviewers out throughout.
    """

    def __init__(self, store: Store, path: Path) -> None:
        self.zone = store.zone
        self._store = store
        self._path = path
        self._copy: Store | None = None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with (self._copy or self._store).read() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        if self._copy is None:
            snapshot(self._store, self._path, no_progress)
            self._copy = Store(self._path, self.zone)
        with self._copy.write() as connection:
            yield connection

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[bool]:
        """Nobody shares it."""
        yield True

    def close(self) -> None:
        if self._copy:
            self._copy.disconnect()
