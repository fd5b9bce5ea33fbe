"""A view of the store that accepts writes and keeps none of them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Connection

from pipeline.store.database import Store


class Rehearsal(Store):
    """From its first write until it is closed, this is one transaction: other writers wait."""

    def __init__(self, store: Store) -> None:
        self.zone = store.zone
        self._store = store
        self._ending = ExitStack()
        self._connection: Connection | None = None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.write() if self._connection else self._store.read() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        if self._connection is None:
            self._connection = self._ending.enter_context(self._store.write())
            self._ending.callback(self._connection.rollback)
        with self._store._explained():
            yield self._connection

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[bool]:
        """Nobody shares it, and the real lock's holder may be waiting for this transaction."""
        yield True

    def close(self) -> None:
        self._ending.close()
