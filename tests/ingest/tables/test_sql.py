"""Each test runs on SQLite, and on the PostgreSQL that $CHATGAUGE_TEST_POSTGRES names."""

import os
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

import pytest
from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Engine,
    Integer,
    MetaData,
    Table,
    Text,
    create_engine,
    make_url,
)

from pipeline.ingest.items import Piece
from pipeline.ingest.tables.sql import SqlSource
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings

START = datetime.fromisoformat("2026-05-02 23:50")


def source_of(folder, after=None, **source):
    return SqlSource(Settings.model_validate({"source": source}), folder, after)


@dataclass
class Database:
    engine: Engine
    table: Table
    url: str
    folder: object
    cursor: str | None = None

    def add(self, *rows):
        """Each is (conversation, minute, sender, text)."""
        values = [
            {
                "chat_id": id_,
                "sent_at": None if minute is None else START + timedelta(minutes=minute),
                "sender": sender,
                "body": body,
            }
            for id_, minute, sender, body in rows
        ]
        with self.engine.begin() as connection:
            connection.execute(self.table.insert(), values)

    def read(self, query="SELECT * FROM {}", **more):
        source = source_of(
            self.folder, self.cursor, url=self.url, query=query.format(self.table.name), **more
        )
        items = list(source.items())
        self.cursor = source.cursor
        return items

    def texts(self, *query, **more):
        pieces = (item for item in self.read(*query, **more) if isinstance(item, Piece))
        return [piece.part.messages[0]["content"] for piece in pieces]


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, workspace):
    if request.param == "sqlite":
        url, engine = "sqlite:///chats.db", create_engine(f"sqlite:///{workspace.folder}/chats.db")
    elif url := os.environ.get("CHATGAUGE_TEST_POSTGRES"):
        engine = create_engine(make_url(url).set(drivername="postgresql+psycopg"))
    else:
        pytest.skip("$CHATGAUGE_TEST_POSTGRES is not set")
    table = Table(
        f"message_{uuid4().hex}",
        MetaData(),
        Column("id", Integer, primary_key=True),
        Column("chat_id", Text),
        Column("sent_at", DateTime),
        Column("sender", Text),
        Column("body", Text),
        Column("turns", JSON(none_as_null=True)),
    )
    table.create(engine)
    yield Database(engine, table, url, workspace.folder)
    table.drop(engine)
    engine.dispose()


@pytest.mark.parametrize("columns", ["*", "id, chat_id, sender, body"])
def test_a_bare_run_is_the_daily_job(workspace, database, monkeypatch, columns):
    monkeypatch.setenv("CHATS", database.url)
    query = f"SELECT {columns} FROM {database.table.name};"
    workspace.configure(f'[source]\nurl_env = "CHATS"\nquery = "{query}"')
    database.add(("007", 0, "Customer", "Any news?"), ("007", 0, "Bot", "Not yet."))
    assert "1 new" in workspace.do("run").out
    assert "0 new, 0 revised" in workspace.do("run").out
    database.add(("007", 20, "Customer", "Any news?"), ("007", 21, "Agent", "It has shipped."))
    assert "1 revised" in workspace.do("run").out
    [chat] = workspace.exported("conversations")
    texts = [message["content"] for message in chat["messages"]]
    assert texts == ["Any news?", "Not yet.", "Any news?", "It has shipped."]
    assert chat["messages"][-1]["human"]


def test_only_conversations_with_new_rows_are_read_again(database):
    database.add(("a", 0, "user", "a1"), ("b", 1, "user", "b1"), ("c", 2, "bot", "c1"))
    assert database.texts() == ["a1", "b1", "c1"]
    database.add(("a", 3, "bot", "a2"))
    assert database.texts() == ["a1", "c1", "a2"]
    assert database.texts() == ["a1", "a2"]


@pytest.mark.parametrize(
    "minute", [9, 8, -5_000, None], ids=["tied", "late", "backfilled", "undated"]
)
def test_a_row_that_arrives_at_or_behind_the_cursor_is_not_lost(database, monkeypatch, minute):
    monkeypatch.setattr("pipeline.ingest.tables.sql_cursor.RECENT_ROWS", 3)
    database.add(*((f"c{n}", n, "user", "old") for n in range(10)))
    database.read()
    database.add(("late", minute, "user", "new"))
    assert "new" in database.texts()


def test_a_row_dated_in_the_future_does_not_hide_later_ones(database):
    database.add(("a", 0, "user", "old"), ("b", 9_000_000, "user", "wrong clock"))
    database.read()
    database.add(("c", 5, "user", "new"))
    assert "new" in database.texts()


def test_a_changed_query_or_mapping_starts_afresh(database):
    database.add(("a", 0, "user", "a1"), ("b", 1, "user", "b1"))
    database.read()
    query = "SELECT * FROM {} WHERE body NOT LIKE '% :x%' -- all"
    assert database.texts(query) == ["a1", "b1"]
    assert database.texts(query) == ["b1"]
    assert database.texts(query, roles={"human": ["Tove"]}) == ["a1", "b1"]


def test_a_read_that_is_broken_off_leaves_the_cursor(database):
    database.add(("a", 0, "user", "a1"), ("b", 1, "user", "b1"))
    source = source_of(
        database.folder, url=database.url, query=f"SELECT * FROM {database.table.name}"
    )
    next(items := source.items())
    items.close()
    assert source.cursor is None


def test_an_empty_table_is_no_fault(database):
    assert database.read() == []


def test_a_json_column_is_a_transcript(database):
    turns = [{"role": "customer", "text": "Hi"}, {"role": "agent", "text": "Hello"}]
    with database.engine.begin() as connection:
        connection.execute(database.table.insert(), {"chat_id": "a", "turns": turns})
    [chat] = database.read("SELECT chat_id, turns FROM {}")
    assert [message["role"] for message in chat.messages] == ["user", "assistant"]


def test_faults_in_the_query_and_the_cursor_are_named(database):
    with pytest.raises(ChatgaugeError, match=r"Cannot read .*wording"):
        database.read("SELECT wording FROM {}")
    with pytest.raises(ChatgaugeError, match="has no column changed"):
        database.read(cursor="changed")


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://reader:hunter2@/chats?host={}",  # a folder with no server's socket in it
        "postgres:///chats?host={}&password=hunter2",
        "postgresql://reader:my@hunter2@/chats?host={}",
        "nosuchdb://reader:hunter2@/chats",
        "reader:hunter2",
    ],
)
def test_no_error_shows_the_password(workspace, url):
    workspace.configure(f"[source]\nurl = '{url.format(workspace.inputs)}'\nquery = 'SELECT 1'")
    result = workspace.attempt("run")
    assert result.code == 1
    assert "hunter2" not in result.out + result.err
    assert b"hunter2" not in workspace.stored_bytes().replace(
        url.format(workspace.inputs).encode(), b""
    )


def test_a_missing_database_or_variable_is_named_and_not_created(tmp_path):
    with pytest.raises(ChatgaugeError, match="no SQLite database"):
        source_of(tmp_path, url="sqlite:///gone.db", query="SELECT 1")
    with pytest.raises(ChatgaugeError, match=r"\$NO_SUCH_URL is not set"):
        source_of(tmp_path, url_env="NO_SUCH_URL", query="SELECT 1")
    assert not (tmp_path / "gone.db").exists()
