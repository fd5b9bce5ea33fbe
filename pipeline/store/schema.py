"""The schema's version, its migrations, and all of its tables."""

import pkgutil
from importlib import import_module
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect

from pipeline.model.errors import ChatgaugeError
from pipeline.store.tables import metadata

SCHEMA_VERSION = "0001"

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def stored_version(connection: Connection) -> str | None:
    """None for an empty database. A newer one is refused."""
    return checked_version(connection) if inspect(connection).has_table(_version.name) else None


def checked_version(connection: Connection) -> str | None:
    query = "SELECT version_num FROM alembic_version"
    version: str | None = connection.exec_driver_sql(query).scalar()
    if (version or "") > SCHEMA_VERSION:
        raise ChatgaugeError("A newer chatgauge wrote this project. Upgrade chatgauge to open it.")
    return version


def bring_up_to_date(connection: Connection) -> None:
    if stored_version(connection):
        migrate(connection)
        return
    _refuse_if_taken(connection)
    # The same tables as the migrations would build, without the wait for Alembic to load.
    metadata.create_all(connection, list(every_table().values()), checkfirst=False)
    _version.create(connection, checkfirst=True)
    connection.execute(_version.insert(), {"version_num": SCHEMA_VERSION})


def migrate(connection: Connection) -> None:
    # Imported here: it is slow to load, and most commands find the schema up to date.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "pipeline.store:migrations")
    command.upgrade(config, "head")


def every_table() -> dict[str, Table]:
    """By name, each after those that it refers to."""
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        if ".engines." not in module.name:  # those declare no table, and may need an extra
            import_module(module.name)
    return {table.name: table for table in metadata.sorted_tables}


def _refuse_if_taken(connection: Connection) -> None:
    names = inspect(connection).get_table_names()
    if names and (taken := sorted(set(names) & set(every_table()))):
        raise ChatgaugeError(
            f"The database has a table {taken[0]} that is not chatgauge's. "
            "Give the store a database or a schema of its own."
        )
