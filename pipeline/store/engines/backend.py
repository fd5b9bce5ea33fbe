"""What the store needs of a database, beyond SQL."""

from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

BUSY_TIMEOUT_SECONDS = 60


class Backend(Protocol):
    name: str  # safe to show
    engine: Engine

    def settle_in(self) -> None:
        """Lasting settings, which are left alone until the store is known to be ours."""

    def begin_read(self, connection: Connection) -> None: ...

    def begin_write(self, connection: Connection) -> None:
        """Wait to be the only writer, so that what the transaction reads stays true."""

    def lock(self, name: str, *, wait: bool) -> AbstractContextManager[bool]:
        """Yield whether it was got. A process that dies frees its locks."""

    def erase_replaced(self) -> bool:
        """Remove deleted and replaced values from the files. False if a reader keeps them."""

    def explain(self, error: DBAPIError) -> str | None:
        """The message for a fault that the user can mend; None for a bug."""
