"""However a table was saved, it reads the same, or the message names the cause."""

import csv
import random
from datetime import UTC, datetime, time

import pytest

from tests.ingest.tables.reading import FORMATS, as_csv, read, save

HEADER = ["conversation_id", "sent_at", "sender", "text", "region", "csat"]
ROWS = [
    ["007", "2026-05-13 08:00:00", "Customer", 'Is the "Oslo" lamp; or shade, in?', "NA", ""],
    ["007", "2026-05-13 08:00:04", "Bot", "Both are.\nShall I add one?", "NA", "4"],
    ["7", "2026-05-02 21:30:00", "Customer", "null", "EU", ""],
    ["7", "2026-05-02 21:30:09", "Bot", "Désolé 🙂", "EU", ""],
]
CLEAN = as_csv([HEADER, *ROWS])


def with_dates(spelling):
    dated = ([a, f"{datetime.fromisoformat(at):{spelling}}", *rest] for a, at, *rest in ROWS)
    return as_csv([HEADER, *dated])


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_keeps_text_as_text(tmp_path, kind):
    result = read(save(tmp_path, [HEADER, *ROWS], kind))
    assert result.said("007") == [("user", ROWS[0][3]), ("assistant", ROWS[1][3])]
    assert result.said("7") == [("user", "null"), ("assistant", "Désolé 🙂")]
    assert result.chats["007"].tags == {"region": "NA"}
    assert result.chats["007"].outcomes == {"csat": 4}


@pytest.mark.parametrize("kind", ["tsv", "csv.gz", "xlsx", "parquet"])
def test_a_format_is_told_by_content_and_not_by_name(tmp_path, kind):
    path = save(tmp_path, [HEADER, *ROWS], kind).rename(tmp_path / "download.ods")
    assert read(path) == read(save(tmp_path, CLEAN))


UNTIDY = {
    "semicolons": as_csv([HEADER, *ROWS], ";"),
    "bars": as_csv([HEADER, *ROWS], "|"),
    "all quoted": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "BOM and Windows line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "names as words": as_csv([[name.replace("_", " ").upper() for name in HEADER], *ROWS]),
    "title": "Chat export\nDate,13 May 2026\n\n" + CLEAN,
    "separator line": "sep=;\n" + as_csv([HEADER, *ROWS], ";"),
    "empty rows": as_csv([HEADER, ROWS[0], [], [""] * 6, ["  "], *ROWS[1:]]),
    "joined files": as_csv([HEADER, *ROWS[:2]]) + "\ufeff" + as_csv([HEADER, *ROWS[2:]]),
    "joined in another order": as_csv([HEADER, *ROWS[:2], *(r[::-1] for r in [HEADER, *ROWS[2:]])]),
    "pandas' index": as_csv([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "day first": with_dates("%d/%m/%Y %H:%M:%S"),
    "month first": with_dates("%m/%d/%Y %I:%M:%S %p"),
    "dots": with_dates("%d.%m.%y %H:%M:%S"),
    "month's name": with_dates("%a, %d %b %Y %H:%M:%S"),
}


@pytest.mark.parametrize("change", UNTIDY)
def test_an_untidy_file_reads_as_the_clean_one(tmp_path, change):
    assert read(save(tmp_path, UNTIDY[change], name="untidy")) == read(save(tmp_path, CLEAN))


def test_any_text_survives_any_separator(tmp_path):
    dice = random.Random(5)
    for _ in range(60):
        texts = ["x" + "".join(dice.choices(",;\t|\"\n' é=", k=12)) + "x" for _ in range(4)]
        rows = [["c", ("user", "bot")[n % 2], text] for n, text in enumerate(texts)]
        content = as_csv([["chat_id", "role", "text"], *rows], dice.choice(",;\t|"))
        assert [text for _, text in read(save(tmp_path, content)).said("c")] == texts


def test_no_damage_to_a_file_crashes_the_reader(tmp_path):
    dice = random.Random(6)
    for kind in ["csv", "csv.gz", "xlsx", "parquet"]:
        whole = (path := save(tmp_path, [HEADER, *ROWS], kind)).read_bytes()
        for _ in range(25):
            cut = dice.randrange(1, len(whole))
            path.write_bytes(whole[:cut] + dice.choice([b"", b'"', whole[cut + 3 :]]))
            read(path)


def test_an_open_quote_costs_one_row_and_not_those_below(tmp_path):
    result = read(
        save(tmp_path, 'chat_id,role,text\na,user,"Hi\nb,user,Hello\nb,bot,"Yes, hello"\n')
    )
    assert [line for line, _ in result.rejected] == [2]
    assert result.said("b") == [("user", "Hello"), ("assistant", "Yes, hello")]


def test_a_tsv_that_quotes_nothing_keeps_its_quotes(tmp_path):
    result = read(save(tmp_path, 'chat_id\trole\ttext\na\tuser\t"Soon" is when?\na\tbot\tFriday\n'))
    assert result.said("a")[0] == ("user", '"Soon" is when?')


def test_a_row_with_an_unquoted_separator_is_rejected(tmp_path):
    result = read(save(tmp_path, "chat_id,role,text\na,user,Hi\na,bot,Well, hello\n"))
    assert result.rejected[0][0] == 3
    assert "more cells" in result.rejected[0][1]


def test_a_big_cell_is_read_whole(tmp_path):
    text = "line, after line\n" * 30_000 + "end"
    assert (
        read(save(tmp_path, [["question", "answer"], ["Logs?", text]]))
        .chats.popitem()[1]
        .messages[1]["content"]
        == text
    )


def test_files_past_a_limit_are_refused(tmp_path, monkeypatch):
    wide = [[*HEADER, *(f"extra {n}" for n in range(2_000))]]
    assert "more than 2,000 columns" in read(save(tmp_path, wide)).fault
    sparse = [HEADER, *[[]] * 2_000, [*[None] * 16_000, "stray"]]
    assert "unused rows and columns" in read(save(tmp_path, sparse, "xlsx")).fault
    monkeypatch.setattr("pipeline.ingest.tables.delimited.MAX_CELL_CHARS", 60)
    assert "line 2: a cell or line is longer" in read(save(tmp_path, CLEAN)).fault


def test_another_encoding_is_named_as_the_cause(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(CLEAN.encode("utf-16"))
    assert "not UTF-8" in read(path).fault


def test_every_sheet_with_conversations_is_read(tmp_path):
    sheets = {"About": [["Made in May"]], "Early": [HEADER, *ROWS[2:]], "Late": [HEADER, *ROWS[:2]]}
    result = read(save(tmp_path, sheets, "xlsx"))
    assert result.chats.keys() == {"7", "007"}
    assert result.set_aside == ["sheets with no conversations"]


def test_a_workbooks_own_dates_and_numbers_are_read(tmp_path):
    day = datetime.fromisoformat("2026-05-02")
    rows = [["Chat", "Date", "Time", "Question", "Answer"], [4021, day, time(9, 30), "Two?", 2]]
    result = read(save(tmp_path, rows, "xlsx"), settings='timezone = "Europe/Berlin"')
    assert result.chats["4021"].started_at == datetime(2026, 5, 2, 7, 30, tzinfo=UTC)
    assert result.said("4021")[1] == ("assistant", "2")


@pytest.mark.parametrize(("kind", "id_"), [("csv", "1.23457E+17"), ("xlsx", 123456789012345678)])
def test_an_id_that_a_spreadsheet_rounded_is_rejected(tmp_path, kind, id_):
    result = read(save(tmp_path, [["chat_id", "question", "answer"], [id_, "Hi", "Hello"]], kind))
    assert not result.chats
    assert "rounded by a spreadsheet" in result.rejected[0][1]


def test_a_long_id_stored_as_text_is_kept(tmp_path):
    rows = [["chat_id", "question", "answer"], ["123456789012345678", "Hi", "Hello"]]
    assert read(save(tmp_path, rows, "xlsx")).chats.keys() == {"123456789012345678"}


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_our_own_export_reads_back(workspace, kind):
    call = {"id": "1", "type": "function", "function": {"name": "stock", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "=1+1 is what?", "at": "2026-05-02T08:00:00Z"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": "2", "tool_call_id": "1"},
        {"role": "assistant", "content": "It is two.", "human": True},
    ]
    facts = {"agent": "@help", "tags": {"Plan": "pro"}, "outcomes": {"paid": True, "spend": 9.5}}
    workspace.load([{"id": "-a1", "messages": messages, **facts}])
    for name in (kind, "jsonl"):
        workspace.do("export", "conversations", workspace.inputs / f"out.{name}")
    assert read(workspace.inputs / f"out.{kind}") == read(workspace.inputs / "out.jsonl")
