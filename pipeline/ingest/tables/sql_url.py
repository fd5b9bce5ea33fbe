"""The address of a SQL source, and the words about it that are safe to show."""

import os
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DataError

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.source_settings import SourceSettings

_SECRET_OPTION = re.compile(r"pass|pwd|secret|token|key|credential|odbc_connect", re.I)


def source_url(source: SourceSettings, folder: Path) -> URL:
    text = os.environ.get(source.url_env, "").strip() if source.url_env else source.url
    # A URL that was pasted in place of the variable's name must not be echoed.
    variable = f"${source.url_env}" if (source.url_env or "").isidentifier() else "the variable"
    if not text:
        raise ChatgaugeError(f"{SETTINGS_FILE}, source.url_env: {variable} is not set.")
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    is_sqlite = url is not None and url.get_backend_name() == "sqlite"
    # After a bare @ in a password, the rest of it would pass for the host.
    if url is None or (not is_sqlite and "@" in f"{url.host}{url.database}"):
        raise ChatgaugeError(
            f"{variable if source.url_env else f'{SETTINGS_FILE}, source.url'} is not a database "
            "URL such as postgresql://user:password@host/name. Write @ in a password as %40."
        )
    if is_sqlite and not (url.database or "").startswith("file:"):
        path = folder / Path(url.database or "").expanduser()
        if not path.is_file():  # SQLite would create it
            raise ChatgaugeError(f"There is no SQLite database {path}.")
        return url.set(database=str(path))
    is_postgres = url.drivername in ("postgres", "postgresql")
    return url.set(drivername="postgresql+psycopg") if is_postgres else url


def shown_name(url: URL) -> str:
    bare = URL.create(url.get_backend_name(), host=url.host, port=url.port, database=url.database)
    return f"sqlite:///{url.database}" if bare.drivername == "sqlite" else str(bare)


def identity(url: URL) -> list[str | None]:
    """What decides which rows are read. A new password does not."""
    options = [f"{k}={v}" for k, v in sorted(url.query.items()) if not _SECRET_OPTION.search(k)]
    return [shown_name(url), url.username, *options]


def shown_cause(error: Exception, url: URL) -> str:
    if isinstance(error, DataError):  # its words quote the value
        return "a value does not fit its type; check the casts in the query"
    cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
    cause = cause.partition(" with text ")[0]  # SQLite quotes a cell that it cannot decode
    options = url.normalized_query.items()
    secrets = [
        url.password,
        *(v for k, values in options if _SECRET_OPTION.search(k) for v in values),
    ]
    for secret in filter(None, secrets):
        cause = cause.replace(secret, "***")
    return cause.rstrip(".")
