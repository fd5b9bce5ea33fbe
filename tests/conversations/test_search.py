from contextlib import closing
from datetime import UTC
from sqlite3 import connect

import pytest

from pipeline.model.progress import no_progress
from pipeline.model.search import Query
from pipeline.project import Project
from pipeline.store import search
from pipeline.store.copying import copy_store
from pipeline.store.database import Store
from pipeline.store.tables import transcript
from tests.support.engines import SWITCH
from tests.support.workspace import Workspace, chat

LOOKUP = {
    "type": "function",
    "function": {"name": "find_parcel", "arguments": '{"depot": "north"}'},
}
RECORDS = [
    chat("order-7f3a9c21", "I want a refund for the blue kettle.", "It was REFUNDED today."),
    chat("kettle", "The kettle is blue, and it doesn’t boil.", "Try AND, OR or NOT."),
    chat("french", "Où est ma crème brûlée ? Die Straße ist naß.", "Bientôt."),
    chat("japanese", "荷物はまだ届きません。配送状況を教えて", "환불은 내일 됩니다 👍"),
    chat("hindi", "मेरा सामान कहाँ है", "Write to tove.eklund@mailbox.example about invoice 40417."),
    {
        "id": "tools",
        "messages": [
            {"role": "system", "content": "You are a cheerful helper."},
            {"role": "user", "content": "Any news?"},
            {"role": "assistant", "content": None, "tool_calls": [LOOKUP]},
            {"role": "tool", "content": "upstream timeout"},
        ],
    },
]
only_sqlite = pytest.mark.skipif("store" in SWITCH, reason="It reads SQLite's own files.")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("search") / "project")
    workspace.load(RECORDS)
    return Project(workspace.folder).store


def found(store, text):
    return set(search.find(store, Query(text)))


def indexed_bytes(workspace):
    with closing(connect(Project(workspace.folder).sqlite_path)) as database:
        return b"".join(row[0] for row in database.execute("SELECT block FROM search_words_data"))


@pytest.mark.parametrize(
    ("text", "ids"),
    {
        "BLUE kettle": {"order-7f3a9c21", "kettle"},
        "blue boil": {"kettle"},
        '"blue kettle"': {"order-7f3a9c21"},
        "“blue kettle": {"order-7f3a9c21"},
        "refunde": {"order-7f3a9c21"},
        '"refunde"': set(),
        "blu": set(),
        "doesn't": {"kettle"},
        "creme BRULEE strasse": {"french"},
        "cre\u0300me BIENTÔT": {"french"},
        "配送状況": {"japanese"},
        "状配": set(),
        "환불 👍": {"japanese"},
        "सामान": {"hindi"},
        "order-7f3a9c21": {"order-7f3a9c21"},
        "7f3a": {"order-7f3a9c21"},
        "find_parcel north timeout": {"tools"},
        "cheerful": set(),
        "eklund": set(),
        "[EMAIL_1]": {"hindi"},
    }.items(),
)
def test_words_are_found_as_people_type_them(store, text, ids):
    assert found(store, text) == ids


def test_a_query_is_text_and_never_syntax(store):
    for text in ("AND OR NOT", "-boil", "boil*", "(boil", "^boil", "boil:'\\", "boil \0 !&|"):
        assert found(store, text) == {"kettle"}
    for text in ("*", '""', "refund OR boil", "words:boil", "NEAR(blue boil)", "x" * 5000):
        assert found(store, text) == set()


def test_what_is_highlighted_is_what_was_found():
    text = "Crème BRÛLÉE, refunded; prefund 配送状況"
    spans = Query('"creme brulee" refund 送状').spans(text)
    assert [text[start:end] for start, end in spans] == ["Crème BRÛLÉE", "refunded", "送状"]


def test_a_revision_is_found_by_its_new_words_only(workspace):
    workspace.load([chat("c", "Where is the teapot?", "Soon."), chat("other", "A teapot", "Yes.")])
    workspace.load([chat("c", "Where is the saucer?", "Soon.")])
    store = Project(workspace.folder).store
    assert (found(store, "teapot"), found(store, "saucer")) == ({"other"}, {"c"})


def test_a_copied_store_catches_up(store, tmp_path):
    copy = Store(tmp_path / "copy.sqlite", UTC)
    for _ in range(2):  # the second time over an index
        with store.read() as source, copy.write() as target:
            copy_store(source, target, no_progress)
        search.catch_up(copy)
        assert sorted(search.find(copy, Query("blue"))) == ["kettle", "order-7f3a9c21"]


def test_remasking_takes_the_old_words_out_of_the_index_and_off_the_disk(workspace):
    workspace.load([chat("c", "Where is my zqxjvkwibble?", "It is on its way.")])
    store = Project(workspace.folder).store
    assert found(store, "zqxjvkwibble") == {"c"}
    workspace.configure("[privacy.patterns]\nCODE = 'zqx[a-z]+'\n")
    workspace.do("remask")
    assert (found(store, "zqxjvkwibble"), found(store, "CODE_1 way")) == (set(), {"c"})
    assert b"xjvkwibble" not in workspace.stored_bytes()


@only_sqlite
def test_erasing_reaches_the_words_of_a_transcript_that_was_simply_deleted(workspace):
    workspace.load([chat("gone", "A wheelbarrow", "Yes."), chat("kept", "A teapot", "Yes.")])
    store = Project(workspace.folder).store
    with store.write() as connection:
        connection.execute(transcript.delete().where(transcript.c.conversation_id == "gone"))
    assert found(store, "wheelbarrow") == set()
    assert b"heelbarrow" in indexed_bytes(workspace)
    search.erase_unindexed(store)
    search.catch_up(store)
    assert b"heelbarrow" not in indexed_bytes(workspace)
    assert found(store, "teapot") == {"kept"}
