import json
import random
from datetime import UTC, datetime

import pytest

from tests.ingest.tables.reading import read, save

PLAIN = "Customer: Open today?\nBot: Until six."
LISTED = [
    {"role": "user", "content": "Open today?"},
    {"role": "assistant", "content": "Until six."},
]
SAID = [("user", "Open today?"), ("assistant", "Until six.")]


def read_cells(tmp_path, *cells, kind="csv", settings=""):
    rows = [["id", "Chat record"], *([f"c{n}", cell] for n, cell in enumerate(cells))]
    return read(save(tmp_path, rows, kind), settings=settings)


@pytest.mark.parametrize(
    "cell",
    [
        PLAIN,
        "USER:\nOpen today?\n\nASSISTANT:\nUntil six.",
        "**Visitor:** Open today?\n**AI:** Until six.",
        "[09:15] Customer: Open today?\n[09:16] Agent: Until six.",
        "Customer (9:15 AM): Open today?\nAgent (Tove): Until six.",
        "Customer: Open today? | Bot: Until six.",
        "Customer: Open today?\\nBot: Until six.",
        json.dumps(LISTED),
        repr(LISTED),
        json.dumps([{"role": m["role"], "parts": [{"text": m["content"]}]} for m in LISTED]),
        '[{"from": "human", "value": "Open today?"}, {"from": "gpt", "value": "Until six."}]',
        '[{"Sender": "Customer", "Text": "Open today?"}, {"Sender": "Bot", "Text": "Until six."}]',
    ],
)
def test_a_transcript_is_found_and_split_however_it_is_written(tmp_path, cell):
    assert read_cells(tmp_path, cell).said("c0") == SAID


def test_a_parquet_list_column_is_a_transcript(tmp_path):
    assert read_cells(tmp_path, LISTED, kind="parquet").said("c0") == SAID


def test_lines_that_only_look_like_speakers_stay_in_their_message(tmp_path):
    dice = random.Random(3)
    more = [
        "Note: it takes a week",
        "Order: 12",
        "Step 1: unplug it",
        "https://a.example",
        "",
        "Ok",
    ]
    chats = [
        [
            (role, "\n".join(["Well", *dice.choices(more, k=dice.randrange(3))]).strip())
            for role in ["user", "assistant"] * 3
        ]
        for _ in range(50)
    ]
    cells = ["\n".join(f"{role}: {text}" for role, text in chat) for chat in chats]
    result = read_cells(tmp_path, *cells)
    assert [result.said(f"c{n}") for n in range(50)] == chats


@pytest.mark.parametrize(
    "cell",
    [
        f"{PLAIN}\nCustomer: A person, please\nTove: Here\nCustomer: Good\nTove: Bye",
        "[09:15] Customer: Hi\n[09:16] Bot: Wait\n[09:20] Tove: Here",
        "Customer: Hi\nTove: Here",
        f"Tove: Welcome\n{PLAIN}\nTove: Anything else?",
    ],
)
def test_an_unknown_speaker_is_not_folded_into_the_line_above(tmp_path, cell):
    result = read_cells(tmp_path, *[PLAIN] * 5, cell)
    assert "c5" not in result.chats
    assert "[source.roles]" in result.rejected[0][1]
    listed = read_cells(tmp_path, cell, settings='[source.roles]\nhuman = ["Tove"]')
    assert listed.said("c0")[-1][0] == "human"


def test_an_internal_note_is_set_aside(tmp_path):
    result = read_cells(tmp_path, PLAIN.replace("\n", "\nInternal note: a regular\n"))
    assert (result.said("c0"), result.set_aside) == (SAID, ["internal notes"])


def test_dated_lines_give_their_times(tmp_path):
    result = read_cells(
        tmp_path, "[2026-05-02 09:15:00] User: Hi\n[2026-05-02 09:16:00] Bot: Hello"
    )
    assert result.chats["c0"].started_at == datetime(2026, 5, 2, 9, 15, tzinfo=UTC)


def test_a_list_that_was_cut_short_is_rejected(tmp_path):
    result = read_cells(tmp_path, PLAIN, PLAIN, json.dumps(LISTED)[:-9])
    assert "cut short" in result.rejected[0][1]


def test_a_table_may_have_no_other_column(tmp_path):
    rows = [["Transcript"], ["User: a; b\nBot: c; d"], ["User: e; f\nBot: g; h"]]
    result = read(save(tmp_path, rows))
    assert (len(result.chats), result.rejected) == (2, [])
