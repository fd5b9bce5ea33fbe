"""However an export is cut up and ordered, it gives the conversations that took place."""

import random

import pytest

from tests.ingest.documents import exporters
from tests.ingest.documents.loading import Archive, lines_of
from tests.ingest.documents.stories import SYSTEM, stories

STORIES = stories(30)
every_format = pytest.mark.parametrize("exporter", exporters.WITH_TOOLS + exporters.TEXT_ONLY)


@pytest.fixture(autouse=True)
def _one_key_for_all_projects(monkeypatch):
    monkeypatch.setenv("CHATGAUGE_KEY", "sixteen characters or more")


def shuffled(exporter, seed):
    records = [record for story in STORIES for record in exporter(story)]
    random.Random(seed).shuffle(records)
    return records


@every_format
def test_shuffled_records_give_the_conversations_that_took_place(exporter, read):
    def told(story):
        if exporter in exporters.WITH_TOOLS:
            return lines_of([SYSTEM, *story.messages])
        return lines_of(m for m in story.messages if m["content"] and m["role"] != "tool")

    reading = read(shuffled(exporter, seed=1))

    assert not reading.faults
    assert sorted(lines_of(c.messages) for c in reading.chats) == sorted(map(told, STORIES))


@every_format
@pytest.mark.parametrize("runs", [2, 5])
def test_records_split_over_runs_give_what_one_run_gives(exporter, runs, write, tmp_path):
    records = shuffled(exporter, seed=runs)
    at_once, bit_by_bit = Archive(tmp_path / "one"), Archive(tmp_path / "several")
    at_once.load(whole := write(records))
    parts = [write(records[start::runs]) for start in range(runs)]

    for part in parts:
        bit_by_bit.load(part)
    assert bit_by_bit.chats() == at_once.chats()

    for again in [*parts[:2], whole]:
        account = bit_by_bit.load(again)
        assert (account.new, account.revised) == (0, 0)
    assert bit_by_bit.chats() == at_once.chats()


@pytest.mark.parametrize("exporter", [exporters.chat_log, exporters.langfuse, exporters.zendesk])
def test_exports_that_overlap_add_no_turn(exporter, read):
    records = shuffled(exporter, seed=3)
    third = len(records) // 3

    assert read(records[:-third], records[third:]).chats == read(records).chats


def test_conversations_that_several_tools_recorded_are_told_once(read):
    tools = [exporters.chat_log, exporters.anthropic, exporters.genai, exporters.zendesk]
    reading = read(*(shuffled(exporter, seed=4) for exporter in [*tools, exporters.ada]))

    assert {chat.id: lines_of(chat.messages) for chat in reading.chats} == {
        story.id: lines_of([SYSTEM, *story.messages]) for story in STORIES
    }
