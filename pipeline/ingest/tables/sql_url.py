"""The address of a SQL source, and the words about it that are safe to show."""

from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DataError

from pipeline.model.database_url import SECRET_OPTION, database_url, safe_cause, shown_name
from pipeline.model.errors import ChatgaugeError
from pipeline.model.source_settings import SourceSettings


def source_url(source: SourceSettings, folder: Path) -> URL:
    url = database_url("source", source.url, source.url_env)
    if url.get_backend_name() == "sqlite" and not (url.database or "").startswith("file:"):
        path = folder / Path(url.database or "").expanduser()
        if not path.is_file():  # SQLite would create it
            raise ChatgaugeError(f"There is no SQLite database {path}.")
        return url.set(database=str(path))
    return url


def identity(url: URL) -> list[str | None]:
    """What decides which rows are read. A new password does not."""
    options = [f"{k}={v}" for k, v in sorted(url.query.items()) if not SECRET_OPTION.search(k)]
    return [shown_name(url), url.username, *options]


def shown_cause(error: Exception, url: URL) -> str:
    if isinstance(error, DataError):  # its words quote the value
        return "a value does not fit its type; check the casts in the query"
    # SQLite quotes a cell that it cannot decode.
    return safe_cause(error, url).partition(" with text ")[0]
