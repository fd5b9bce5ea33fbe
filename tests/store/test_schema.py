import sqlite3
from contextlib import closing
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from pipeline.model.errors import ChatgaugeError
from pipeline.store.database import Store
from pipeline.store.schema import SCHEMA_VERSION, every_table, migrate, stored_version
from pipeline.store.tables import metadata

UTC = ZoneInfo("UTC")


def test_the_migrations_build_exactly_the_declared_tables():
    every_table()  # loads the modules that declare them
    with create_engine("sqlite://").connect() as connection:
        migrate(connection)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert stored_version(connection) == SCHEMA_VERSION


def test_a_new_store_is_as_the_migrations_would_leave_it(tmp_path):
    with Store(tmp_path / "store.sqlite", UTC).write() as connection:
        migrate(connection)  # finds nothing to do
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    Store(path := tmp_path / "store.sqlite", UTC).disconnect()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
        connection.commit()
        connection.execute("PRAGMA journal_mode=DELETE")  # which opening would change
    before = path.read_bytes()
    with pytest.raises(ChatgaugeError, match="newer chatgauge"):
        Store(path, UTC)
    assert path.read_bytes() == before


def test_a_damaged_store_gets_a_plain_message(tmp_path):
    (path := tmp_path / "store.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(ChatgaugeError, match="Cannot use"):
        Store(path, UTC)
