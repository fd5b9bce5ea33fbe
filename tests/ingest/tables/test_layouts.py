import json
import random
import tomllib
from datetime import UTC, datetime

import pytest

from pipeline.ingest.tables.layout import describe_table
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings, parse_settings
from tests.ingest.tables.reading import read, save

ODD = [
    ["Case ref", "Voice", "Wording"],
    ["k1", "Buyer", "I am Ingrid Solheim"],
    ["k1", "Aria", "Hello Ingrid"],
]
MAPPED = '[source.columns]\nid = "case ref"\nsender = "Voice"\ntext = "Wording"\n'
ROLES = '[source.roles]\nuser = "buyer"\nassistant = ["Aria"]\n'


def messages(*senders):
    return [["chat_id", "sender", "text"], *(["c", s, f"m{n}"] for n, s in enumerate(senders))]


@pytest.mark.parametrize("column", ["message_no", "timestamp"])
def test_shuffled_rows_over_two_files_are_put_in_order(tmp_path, column):
    header = ["chat_id", column, "role", "text"]
    start = 1_780_000_000 if column == "timestamp" else 0
    rows = [[c, start + n, ("user", "bot")[n % 2], f"m{n}"] for c in "ab" for n in range(12)]
    random.Random(1).shuffle(rows)
    halves = [save(tmp_path, [header, *rows[n::2]], name=f"part{n}") for n in (0, 1)]
    assert [text for _, text in read(*halves).said("a")] == [f"m{n}" for n in range(12)]


def test_a_conversation_goes_on_in_the_next_days_file(workspace):
    header = ["chat_id", "time", "role", "text", "csat"]
    days = [
        [
            ["c", "2026-05-02 23:58", "user", "Any news?", ""],
            ["c", "2026-05-02 23:59", "bot", "No.", ""],
        ],
        [
            ["c", "2026-05-03 08:00", "user", "Any news?", ""],
            ["c", "2026-05-03 08:01", "bot", "Yes.", 5],
        ],
    ]
    for rows in (*days, days[0]):
        workspace.do("run", save(workspace.inputs, [header, *rows]))
    [chat] = workspace.exported("conversations")
    assert [m["content"] for m in chat["messages"]] == ["Any news?", "No.", "Any news?", "Yes."]
    assert chat["outcomes"] == {"csat": 5}


@pytest.mark.parametrize(
    ("senders", "roles"),
    [
        (["Customer", "Agent"], ["user", "assistant"]),
        (["Customer", "Agent", "Bot"], ["user", "human", "assistant"]),
        (["visitor", "Live agent"], ["user", "human"]),
        (["HUMAN", "AI", "Agent (Tove)"], ["user", "assistant", "human"]),
    ],
)
def test_usual_senders_need_no_settings(tmp_path, senders, roles):
    assert [role for role, _ in read(save(tmp_path, messages(*senders))).said("c")] == roles


def test_agent_is_a_person_even_if_the_bot_first_speaks_far_below(tmp_path):
    result = read(save(tmp_path, messages(*["Customer", "Agent"] * 600, "Bot")))
    assert result.said("c")[1][0] == "human"


def test_a_rare_unknown_sender_is_rejected_and_not_named(tmp_path):
    result = read(save(tmp_path, messages("user", "bot", "user", "bot", "Ingrid")))
    [(line, cause)] = result.rejected
    assert (line, len(result.said("c"))) == (6, 4)
    assert "[source.roles]" in cause
    assert "Ingrid" not in cause


def test_an_unknown_assistant_stops_the_file(tmp_path):
    result = read(save(tmp_path, messages("user", "Ingrid")))
    assert not result.chats
    assert "[source.roles]" in result.fault
    assert "Ingrid" not in result.fault


def test_the_sender_column_is_the_one_that_holds_roles(tmp_path):
    rows = [
        ["id", "ticket_id", "author", "is_bot", "body", "public"],
        [1, "t", "Ingrid", "false", "Help", "true"],
        [2, "t", "Tove", "false", "She is cross", "false"],
        [3, "t", "Aria", "true", "Gladly", "true"],
    ]
    result = read(save(tmp_path, rows))
    assert result.said("t") == [("user", "Help"), ("assistant", "Gladly")]
    assert result.set_aside == ["internal notes"]


def test_tool_rows_become_calls_and_results(tmp_path):
    rows = [
        ["chat_id", "role", "text", "tool_name", "tool_call_id"],
        ["c", "user", "In stock?", "", ""],
        ["c", "bot", '{"sku": 4}', "stock", "t1"],
        ["c", "tool", "3", "", "t1"],
    ]
    _, call, result = read(save(tmp_path, rows)).chats["c"].messages
    assert call["content"] is None
    assert call["tool_calls"][0]["function"] == {"name": "stock", "arguments": '{"sku": 4}'}
    assert result["tool_call_id"] == call["tool_calls"][0]["id"] == "t1"


def test_other_columns_become_tags_and_outcomes(tmp_path):
    rows = [
        [
            "chat_id",
            "message_id",
            "role",
            "text",
            "Sales Region",
            "NPS",
            "Resolved",
            "CSAT",
            "Spend",
        ],
        ["c", "1", "user", "Hi", "North", "", "", "n/a", ""],
        ["c", "2", "bot", "Hello", "North", "", "", "", ""],
        ["c", "3", "note", "Closing", "", "0", "Yes", "", "12,5"],
    ]
    chat = read(save(tmp_path, rows), settings='[source]\noutcomes = "spend"').chats["c"]
    assert chat.tags == {"sales_region": "North"}
    assert chat.outcomes == {"nps": 0, "resolved": True, "spend": 12.5}


def test_exchanges_with_one_id_are_one_conversation(tmp_path):
    rows = [
        ["session_id", "turn", "system_prompt", "prompt", "response"],
        ["s", 2, "Be brief.", "And blue?", "No."],
        ["s", 1, "Be brief.", "In red?", "Yes."],
    ]
    said = read(save(tmp_path, rows)).said("s")
    assert [text for _, text in said] == ["Be brief.", "In red?", "Yes.", "And blue?", "No."]


def test_exchanges_without_ids_are_apart_and_keep_their_ids_on_a_rerun(tmp_path):
    path = save(tmp_path, [["User", "Bot"], ["Hi", "Hello"], ["Hi", "Hello"]])
    assert len(read(path).chats) == 2
    assert read(path) == read(path)


def test_a_messages_own_id_is_not_taken_for_the_conversations(tmp_path):
    rows = [["id", "role", "text"], [1, "user", "Hi"], [2, "bot", "Hello"]]
    assert "the conversation's id" in read(save(tmp_path, rows)).fault


def test_an_unknown_layout_shows_lines_that_mend_it(tmp_path):
    path = save(tmp_path, ODD)
    fault = read(path).fault
    assert "Case ref, Voice, Wording" in fault
    assert "Ingrid" not in fault
    pasted = tomllib.loads(fault[fault.index("[source.columns]") :])
    assert pasted["source"]["columns"].keys() == {"id", "sender", "text"}
    assert read(path, settings=MAPPED + ROLES).said("k1")[1] == ("assistant", "Hello Ingrid")


@pytest.mark.parametrize("rows", [ODD[1:], [["Is that you, Ingrid?", "Yes"], ["Good", "Bye"]]])
def test_a_first_row_of_data_is_never_shown_as_column_names(tmp_path, rows):
    fault = read(save(tmp_path, rows)).fault
    assert "header" in fault
    assert "Ingrid" not in fault


def test_a_misspelt_column_in_the_settings_is_not_passed_over(tmp_path):
    settings = MAPPED + 'at = "Wen"\n' + ROLES
    assert "for at under [source.columns]" in read(save(tmp_path, ODD), settings=settings).fault


def test_settings_for_one_file_do_not_stop_another(tmp_path):
    assert read(save(tmp_path, messages("user", "bot")), settings=MAPPED).chats


def test_a_description_follows_the_settings_as_they_are_corrected(tmp_path):
    path = save(tmp_path, ODD, "xlsx")
    unknown = describe_table(path, Settings())
    assert (unknown.columns, unknown.mapping) == (ODD[0], {})
    mapped = describe_table(path, parse_settings(MAPPED + '[source.roles]\nuser = ["Buyer"]'))
    assert mapped.mapping == {"id": "Case ref", "sender": "Voice", "text": "Wording"}
    assert mapped.senders == {"Buyer": "user", "Aria": None}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('columns = {Wording = "text"}', "is not a field"),
        ('roles = {Aria = "assistant"}', "with a role of"),
        ('roles = {user = ["A"], human = ["a"]}', "under both"),
        ('url = "sqlite:///a.db"', "needs a query"),
        ('query = "SELECT 1"', "needs url"),
    ],
)
def test_wrong_source_settings_are_explained(lines, cause):
    with pytest.raises(ChatgaugeError, match=cause):
        parse_settings(f"[source]\n{lines}")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_table_of_traces_is_read_as_traces(tmp_path, kind):
    run = {
        "id": "r1",
        "trace_id": "r1",
        "run_type": "llm",
        "dotted_order": "20260502T080000000000Zr1",
        "start_time": "2026-05-02T08:00:00",
        "inputs": json.dumps({"messages": [{"role": "user", "content": "Open today?"}]}),
        "outputs": json.dumps({"choices": [{"message": {"role": "assistant", "content": "Yes."}}]}),
        "extra": json.dumps({"metadata": {"thread_id": "t"}}),
    }
    result = read(save(tmp_path, [list(run), list(run.values())], kind))
    assert result.said("t") == [("user", "Open today?"), ("assistant", "Yes.")]
    assert result.chats["t"].started_at == datetime(2026, 5, 2, 8, tzinfo=UTC)


def test_a_flag_tells_the_bot_from_a_person_who_shares_its_sender_name(tmp_path):
    rows = [["c", "customer", 0, "Hi"], ["c", "agent", 1, "Wait"], ["c", "agent", 0, "Here"]]
    result = read(save(tmp_path, [["chat_id", "role", "is_bot", "text"], *rows]))
    assert [role for role, _ in result.said("c")] == ["user", "assistant", "human"]


def test_columns_with_misleading_names_stay_tags(tmp_path):
    header = ["id", "ticket_id", "Source", "Comment", "Time", "Position", "Transcript"]
    rows = [[id_, "t1", "bot", "Fine", "41.5", "Buyer", "User: Hi\nBot: Hello"] for id_ in "ab"]
    result = read(save(tmp_path, [header, *rows]))
    assert result.said("b") == [("user", "Hi"), ("assistant", "Hello")]
    assert result.chats["b"].tags.keys() == {"ticket_id", "source", "comment", "time", "position"}


@pytest.mark.parametrize("column", ["messages", "prompt"])
def test_a_log_of_calls_keeps_the_reply_that_stands_beside_the_history(tmp_path, column):
    history = json.dumps([{"role": "user", "content": "Hi"}])
    whole = json.dumps({"choices": [{"message": {"role": "assistant", "content": "Hello"}}]})
    rows = [["id", column, "response"], ["a", history, "Hello"], ["b", history, whole]]
    result = read(save(tmp_path, rows))
    assert result.said("a") == result.said("b") == [("user", "Hi"), ("assistant", "Hello")]


def test_a_row_exported_twice_counts_once_but_a_repeated_message_twice(tmp_path):
    rows = [[number, "c", "user", "Hello?", "NULL"] for number in (1, 2, 2)]
    header = ["message_id", "chat_id", "role", "text", "tool_name"]
    result = read(save(tmp_path, [header, *rows, [3, "c", "bot", "Yes", "NULL"]]))
    assert result.chats["c"].messages[1:] == [
        {"role": "user", "content": "Hello?"},
        {"role": "assistant", "content": "Yes"},
    ]


def test_a_row_of_totals_is_no_conversation(tmp_path):
    rows = [["chat_id", "role", "text", "csat"], ["c", "user", "Hi", 4], ["Total", "", "", 4]]
    result = read(save(tmp_path, rows))
    assert (list(result.chats), result.rejected) == (["c"], [(3, "role is empty")])
