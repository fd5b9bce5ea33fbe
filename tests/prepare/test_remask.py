import sqlite3
from contextlib import closing

import polars as pl
import pytest
from sqlalchemy import select

from pipeline.jobs.remask import remask
from pipeline.model.conversation import Conversation
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.store import tables
from tests.support.workspace import chat

# The brackets keep the word out of chatgauge.toml, which is in the searched folder too.
PATTERN = "[privacy.patterns]\nLOCKER = '[t]hunder[a-z]*'\n"
CHATS = [
    chat(
        "c1",
        "My name is Tove Eklund and thunderstorm will not open",
        "Write to help@example.com or tove@example.com about thunderstorm.",
        user_id="u-7",
        tags={"place": "thunderstorm"},
    ),
    chat("c2", "Where is my parcel?", "It arrives on Friday."),
]


@pytest.fixture
def loaded(workspace):
    workspace.load(CHATS)
    return workspace


def apply(workspace, rules):
    workspace.configure(rules)
    return remask(Project(workspace.folder))


def rows(workspace, *columns):
    with Project(workspace.folder).store.read() as connection:
        return sorted(tuple(row) for row in connection.execute(select(*columns)))


def texts(workspace):
    first = next(c for c in workspace.exported("conversations") if c["id"] == "c1")
    return [message["content"] for message in first["messages"]]


def test_a_new_pattern_is_applied_everywhere_and_leaves_no_trace_on_disk(loaded):
    notes = [("c1", "Eklund's thunderstorm, not thunderbolt"), ("not-here-yet", "thunderclap")]
    loaded.import_rows("labels", [(id_, "utility", 1, "kim", note) for id_, note in notes])
    loaded.import_rows("verdicts", [("c2", "utility", 2, "gpt", "No word on thundercloud")])
    loaded.import_rows("intents", [("c1", "lockers"), ("c2", "parcels")])
    with Project(loaded.folder).store.write() as connection:
        facts = Conversation(id="early", tags={"place": "thunderous"}, messages=[])
        row = {"conversation_id": "early", "facts": facts, "placeholders": {}}
        connection.execute(tables.waiting_facts.insert(), row)

    assert apply(loaded, PATTERN) == 4

    assert b"thunder" not in loaded.stored_bytes()
    assert texts(loaded) == [
        "My name is [PERSON_1] and [LOCKER_1] will not open",
        "Write to [EMAIL_1] or [EMAIL_2] about [LOCKER_1].",
    ]
    assert ("[PERSON_1]'s [LOCKER_1], not [LOCKER_2]",) in rows(loaded, tables.rating.c.reason)
    assert not any(b"thunder" in row[0] for row in rows(loaded, tables.intent_model.c.classifier))
    assert all(model_id for (model_id,) in rows(loaded, tables.conversation.c.intent_model_id))
    compressed = [pl.read_parquet(path).rows() for path in loaded.folder.rglob("*.parquet")]
    assert "[LOCKER_1]" in str(compressed)
    assert "thunder" not in str(compressed)


def test_a_topic_named_after_the_value_loses_it(loaded):
    with Project(loaded.folder).store.write() as connection:
        names = {"intent": "Thunderstorm, open", "shown_as": "Lockers"}
        connection.execute(tables.intent_name.insert(), names)
    loaded.import_rows("intents", [("c1", "Thunderstorm, open"), ("c2", "Tom's parcels")])
    apply(loaded, PATTERN)
    assert b"hunderstorm" not in loaded.stored_bytes()
    assert rows(loaded, tables.intent_label.c.intent) == [("Tom's parcels",), ("[LOCKER_1], open",)]


def test_revisions_verdicts_users_and_reruns_are_as_before(loaded):
    loaded.import_rows("verdicts", [("c1", "utility", 2, "gpt", "")])
    lasting = [tables.conversation.c[name] for name in ("id", "revision", "user_id", "placed_at")]
    before = rows(loaded, *lasting), rows(loaded, tables.rating)

    assert apply(loaded, PATTERN) == 1
    loaded.load(CHATS)

    assert (rows(loaded, *lasting), rows(loaded, tables.rating)) == before
    assert b"thunder" not in loaded.stored_bytes()
    assert apply(loaded, PATTERN) == 0


def test_a_second_remask_finds_nothing_that_the_first_one_uncovered(workspace):
    workspace.load([chat("c1", "Is Tommy Hilfiger in stock?")])
    rules = "[privacy.patterns]\nBRAND = 'Hilfiger'"
    assert [apply(workspace, rules), apply(workspace, rules)] == [1, 0]


def test_unchanged_rules_change_nothing(loaded):
    before = rows(loaded, tables.intent_model), texts(loaded)
    assert apply(loaded, "") == 0
    assert (rows(loaded, tables.intent_model), texts(loaded)) == before


def test_an_allowed_value_is_put_back_in_the_text_and_in_notes(loaded):
    loaded.import_rows("labels", [("c1", "utility", 1, "kim", "Sent her to help@example.com")])
    assert apply(loaded, '[privacy]\nallow = ["Help@example.com"]') == 1
    assert texts(loaded)[1] == "Write to Help@example.com or [EMAIL_2] about thunderstorm."
    assert rows(loaded, tables.rating.c.reason) == [("Sent her to Help@example.com",)]


def test_an_allowed_first_name_does_not_replace_a_full_name(loaded):
    assert apply(loaded, '[privacy]\nallow = ["Tove"]') == 0


def test_a_value_taken_off_the_allow_list_is_masked_again(loaded):
    apply(loaded, '[privacy]\nallow = ["help@example.com"]')
    assert apply(loaded, "") == 1
    assert texts(loaded)[1] == "Write to [EMAIL_3] or [EMAIL_2] about thunderstorm."


def test_a_new_value_does_not_take_the_placeholder_of_one_in_a_note(loaded):
    loaded.import_rows("labels", [("c1", "utility", 1, "kim", "Ask lead@example.com")])
    apply(loaded, "[privacy.patterns]\nEMAIL = 'thunderstorm'")
    assert rows(loaded, tables.rating.c.reason) == [("Ask [EMAIL_3]",)]
    assert texts(loaded)[1].endswith("about [EMAIL_4].")


def test_every_batch_is_reached(workspace, monkeypatch):
    monkeypatch.setattr("pipeline.jobs.remask.BATCH_ROWS", 2)
    workspace.load([chat(f"c{number}", "Open thunder") for number in range(5)])
    assert apply(workspace, PATTERN) == 5


def test_an_empty_project_has_nothing_to_change(workspace):
    assert apply(workspace, PATTERN) == 0


def test_it_does_not_start_during_a_run(loaded):
    with Project(loaded.folder).only_run(), pytest.raises(ChatgaugeError, match="Another run"):
        apply(loaded, PATTERN)


def test_a_reader_that_blocks_the_erasure_is_reported_and_a_rerun_finishes(loaded, monkeypatch):
    monkeypatch.setattr("pipeline.store.engines.sqlite.BUSY_TIMEOUT_SECONDS", 0.01)
    with closing(sqlite3.connect(loaded.folder / ".chatgauge" / "store.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM transcript").fetchall()
        with pytest.raises(ChatgaugeError, match="still on disk"):
            apply(loaded, PATTERN)
        reader.rollback()
        apply(loaded, PATTERN)
        assert b"thunder" not in loaded.stored_bytes()
