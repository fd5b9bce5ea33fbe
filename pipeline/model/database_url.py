"""The address of a database, and the words about it that are safe to show."""

import os
import re

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE

SECRET_OPTION = re.compile(r"pass(?!file)|pwd|secret|token|key|credential|odbc_connect", re.I)
POSTGRES_DRIVER = "postgresql+psycopg"


def database_url(section: str | None, given: str | None, variable_name: str | None) -> URL:
    """From the `url` or the `url_env` of a section of the settings; with none, of a command."""
    setting = f"{SETTINGS_FILE}, {section}.url" if section else None
    text = os.environ.get(variable_name, "").strip() if variable_name else given
    # A URL that was pasted in place of the variable's name must not be echoed.
    variable = f"${variable_name}" if (variable_name or "").isidentifier() else "the variable"
    if not text:
        raise ChatgaugeError(
            f"{setting + '_env' if setting else '--url-env'}: {variable} is not set."
        )
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    is_sqlite = url is not None and url.get_backend_name() == "sqlite"
    # After a bare @ in a password, the rest of it would pass for the host.
    if url is None or (not is_sqlite and "@" in f"{url.host}{url.database}"):
        place = variable if variable_name else setting or "The address"
        raise ChatgaugeError(
            f"{place} is not a database URL such as postgresql://user:password@host/name. "
            "Write @ in a password as %40."
        )
    is_postgres = url.drivername in ("postgres", "postgresql")
    return url.set(drivername=POSTGRES_DRIVER) if is_postgres else url


def shown_name(url: URL) -> str:
    bare = URL.create(url.get_backend_name(), host=url.host, port=url.port, database=url.database)
    return f"sqlite:///{url.database}" if bare.drivername == "sqlite" else str(bare)


def secrets_in(url: URL) -> list[str]:
    options = url.normalized_query.items()
    values = (value for name, some in options if SECRET_OPTION.search(name) for value in some)
    return [secret for secret in (url.password, *values) if secret]


def without_secrets(text: str) -> str:
    try:
        url = database_url("source", str(text), None)
    except ChatgaugeError:
        return "unreadable"
    if not secrets_in(url):
        return text
    kept = {name: value for name, value in url.query.items() if not SECRET_OPTION.search(name)}
    return str(
        URL.create(url.drivername, url.username, None, url.host, url.port, url.database, kept)
    )


def safe_cause(error: BaseException, url: URL) -> str:
    """The driver's first line, without passwords."""
    cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
    for secret in secrets_in(url):
        cause = cause.replace(secret, "***")
    return cause.rstrip(".")
