"""The ways in which records are laid out in a file, and what happens to a broken one."""

import gzip
import json
import random

import pytest

from pipeline.ingest.documents import lines, scanner
from tests.ingest.documents import exporters
from tests.ingest.documents.stories import stories
from tests.support.workspace import chat

CHATS = [chat(f"c{n}", f"Où est le vélo {n} ? 🚲", "Au garage.") for n in range(3)]
LINES = [json.dumps(record, ensure_ascii=False) for record in CHATS]
LAYOUTS = {
    "crlf, blank lines and a BOM": "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n",
    "bare carriage returns": "\r".join(LINES),
    "an array on one line": json.dumps(CHATS),
    "an array with a record a line": "[\n" + ",\n".join(LINES) + "\n]",
    "a pretty array with a BOM": "\ufeff" + json.dumps(CHATS, indent=2, ensure_ascii=False),
    "pretty objects": "\n".join(json.dumps(record, indent=2) for record in CHATS),
    "a page": json.dumps({"data": CHATS, "meta": {"page": 1}}, indent=2),
    "pages": "\n".join(json.dumps({"items": page}) for page in (CHATS[:2], CHATS[2:], [])),
    "a page within a page": json.dumps({"data": {"conversations": CHATS}}),
    "gzip": gzip.compress("\n".join(LINES).encode()),
}


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(scanner, "_CHUNK_BYTES", 7)
    for module in (scanner, lines):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 300)


def ids(reading):
    return [conversation.id for conversation in reading.chats]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_conversations(layout, read):
    assert read(LAYOUTS[layout]) == read(CHATS)
    assert ids(read(CHATS)) == ["c0", "c1", "c2"]


@pytest.mark.parametrize("layout", ["an array on one line", "a pretty array with a BOM", "a page"])
def test_a_list_longer_than_the_limit_is_streamed(layout, read, small_limits):
    assert read(LAYOUTS[layout]) == read(CHATS)


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("opening", [[], ["["]])
def test_a_broken_record_is_rejected_by_its_line_and_the_rest_load(place, opening, read):
    broken = '{"id": "secret", "messages": [{"role": "user", "content": "my sec'
    records = [*LINES[:place], broken, *LINES[place:]]

    reading = read(
        "\n".join(opening + [line + "," * len(opening) for line in records]) + "\n]" * len(opening)
    )

    [(line, cause)] = reading.faults
    assert (line, ids(reading)) == (place + 1 + len(opening), ["c0", "c1", "c2"])
    assert "not valid JSON" in cause
    assert "sec" not in cause


def test_a_fault_in_a_page_names_the_record(read):
    reading = read(json.dumps({"data": [CHATS[0], {"id": "x", "messages": []}]}))
    assert reading.faults == [(1, "record 2: messages is empty")]


def test_an_array_that_was_cut_off_keeps_what_came_before(read):
    reading = read("[\n" + ",\n".join(LINES))
    assert ids(reading) == ["c0", "c1", "c2"]
    assert "ends too early" in reading.faults[0][1]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_record_past_the_size_limit_is_refused_alone(indent, read, small_limits):
    records = [CHATS[0], chat("long", "word " * 500), CHATS[1]]
    reading = read(json.dumps(records, indent=2) if indent else records)
    assert ids(reading) == ["c0", "c1"]
    assert [cause for _, cause in reading.faults] == ["longer than 20 MB"]


@pytest.mark.parametrize("depth", [300, 100_000])
def test_a_record_nested_too_deep_is_refused_alone(depth, read):
    reading = read('{"messages": ' + "[" * depth + "]" * depth + "}\n" + LINES[0])
    assert (ids(reading), reading.faults) == (["c0"], [(1, "nested more than 200 levels deep")])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding, read):
    text = json.dumps(chat("c", "Où ?"), ensure_ascii=False)
    assert "UTF-8" in read(text.encode(encoding)).faults[0][1]


def test_half_an_emoji_does_not_cost_the_conversation(read):
    assert read([chat("c", "Thanks 🙂 \ud83d")]).lines == ["user: Thanks 🙂 \ufffd"]


def test_one_unambiguous_date_settles_the_others(read):
    days = [CHATS[0] | {"started_at": "03/04/2026"}, CHATS[1] | {"started_at": "25/04/2026"}]
    assert read(days).chats[0].started_at.month == 4
    assert "day_first" in read(days[:1]).faults[0][1]


def test_flat_records_are_read_as_a_table(read):
    rows = [
        {"chat_id": "7", "sender": "customer", "text": "My chain is loose."},
        {"chat_id": "7", "sender": "bot", "text": "Tighten it."},
    ]
    assert read(json.dumps({"rows": rows})).lines == [
        "user: My chain is loose.",
        "assistant: Tighten it.",
    ]


def test_a_bare_list_of_messages_is_a_conversation(read):
    assert len(read([CHATS[0]["messages"], CHATS[1]["messages"]]).chats) == 2
    assert len(read(json.dumps(CHATS[0]["messages"], indent=2)).chat.messages) == 2


@pytest.mark.parametrize(
    ("record", "advice"),
    [
        ({"id": "s", "countTraces": 2, "userIds": []}, "Export Traces"),
        ({"conversations": [{"type": "conversation", "source": {}}]}, "/conversations/{id}"),
        ({"object": "response", "output": []}, "Log each request"),
        ({"survey_type": "nps", "score": 9}, "chatgauge import surveys"),
        ({"custom_id": "1", "url": "/v1/chat/completions", "body": CHATS[0]}, "Batch API"),
    ],
)
def test_an_export_with_no_conversations_is_told_once_for_what_it_is(record, advice, read):
    [(line, cause)] = read([record, record]).faults
    assert line == 0
    assert advice in cause


@pytest.mark.parametrize("exporter", exporters.WITH_TOOLS + exporters.TEXT_ONLY)
def test_a_field_of_the_wrong_type_never_stops_the_file(exporter, read):
    def spoilt(value):
        if dice.random() < 0.04:
            return dice.choice([None, "", 7, True, [], [[7]], {}, {"role": []}, "[{}]"])
        if isinstance(value, dict):
            return {key: spoilt(inner) for key, inner in value.items()}
        return list(map(spoilt, value)) if isinstance(value, list) else value

    dice = random.Random(4)
    sound = list(exporter(stories(1)[0]))
    reading = read(sound + [spoilt(record) for story in stories(60) for record in exporter(story)])

    assert reading.chats
    assert all(line for line, _ in reading.faults)
