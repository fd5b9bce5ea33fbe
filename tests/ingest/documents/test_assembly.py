"""From model calls to what the user and the assistant said to each other."""

from itertools import permutations

import pytest

from tests.ingest.documents.loading import Archive, lines_of
from tests.ingest.documents.records import ASKED, asks, generation, logged, says, told, trace

MAIN, ROUTER = told("You are the workshop's assistant."), told("Classify the request.")
READY, THANKS = says("Yes, since noon."), asks("Thanks, and the price?")
ONE_TURN = [f"system: {MAIN['content']}", "user: Is it ready?", "assistant: Yes, since noon."]
TWO_TURNS = [*ONE_TURN, "user: Thanks, and the price?", "assistant: It is forty."]


def calls_with_side_calls(call):
    return [
        call([ROUTER, ASKED], "repairs", 0, "small"),
        call([MAIN, ASKED], READY["content"], 2, "large"),
        call([told("Check it."), asks(f"Safe? {READY['content']}")], '{"safe": true}', 4, "small"),
        call([ROUTER, ASKED, READY, THANKS], "prices", 60, "small"),
        call([MAIN, ASKED, READY, THANKS], "It is forty.", 62, "large"),
        call([told("Give this chat a title."), ASKED, READY, asks("Go")], "A repair", 120, "small"),
    ]


def test_side_calls_in_traces_are_not_turns(read):
    reading = read(calls_with_side_calls(lambda *call: generation(*call[:3], model=call[3])))
    assert (reading.lines, reading.chat.model) == (TWO_TURNS, "large")
    assert reading.set_aside.total() == 4


def test_side_calls_in_a_log_are_not_turns(read):
    calls = calls_with_side_calls(lambda *call: logged(*call[:3], conversation_id="s"))
    assert read(calls).lines == TWO_TURNS


def test_a_hand_off_between_agents_keeps_both_replies(read):
    calls = [
        generation([MAIN, ASKED], READY, 0),
        generation([told("You do the billing."), ASKED, READY, THANKS], "It is forty.", 60),
    ]
    assert read(calls).lines == TWO_TURNS


def test_a_blocked_request_shows_the_applications_answer_and_not_the_verdict(read):
    records = [trace("Steal a bike", "I cannot help."), generation([ROUTER, asks("x")], "unsafe")]
    assert read(records).lines == ["user: Steal a bike", "assistant: I cannot help."]


def test_a_question_repeated_to_an_application_with_no_memory_is_kept(read):
    calls = [logged([MAIN, ASKED], READY["content"], s, conversation_id="s") for s in (0, 9)]
    assert read(calls).lines == [*ONE_TURN, *ONE_TURN[1:]]


@pytest.mark.parametrize(
    "history",
    [[ASKED, says("It is ready.")], [asks("Ready?\n\nIs it ready?"), READY], [READY], []],
    ids=["reply reworded", "question wrapped", "shortened", "none"],
)
def test_a_history_that_was_rewritten_is_not_told_twice(history, read):
    calls = [generation([MAIN, ASKED], READY), generation([*history, THANKS], "It is forty.", 60)]
    assert read(calls).lines == TWO_TURNS


def test_the_history_in_the_first_call_seen_has_no_time(read):
    messages = read([generation([ASKED, READY, THANKS], "It is forty.")]).chat.messages
    assert ["at" in message for message in messages] == [False, False, True, True]


def test_a_failed_call_is_left_to_its_retry(read):
    failed = generation([MAIN, ASKED], None, level="ERROR")
    reading = read([failed, generation([MAIN, ASKED], READY, 3)])
    assert (reading.lines, reading.set_aside) == (ONE_TURN, {"failed model calls": 1})


def test_a_span_around_a_call_does_not_double_it(read):
    outer = generation({"prompt": ASKED["content"]}, READY["content"], id="outer")
    inner = generation([MAIN, ASKED], READY, parentObservationId="outer")
    assert read([outer, inner]).lines == ONE_TURN


def test_an_instruction_sent_as_the_user_is_the_system_prompt(read):
    call = generation([asks(MAIN["content"]), ASKED], READY)
    assert read([trace({"messages": [ASKED]}, READY), call]).lines == ONE_TURN


def test_the_trace_supplies_what_its_calls_lack(read):
    whole = trace(ASKED["content"], READY["content"])
    for call in (generation(None, None), generation([ASKED], None), generation(None, READY)):
        assert read([whole, call]).lines == ONE_TURN[1:]


@pytest.mark.parametrize("has_call", [True, False])
def test_a_tools_own_span_supplies_its_result(has_call, read):
    asking = [{"toolCallId": "k1", "toolName": "find", "input": {"stand": 2}}]
    records = [
        trace(ASKED["content"], READY["content"]),
        generation({"stand": 2}, "found", 2, type="TOOL", name="running tool: find"),
        *([generation([ASKED], asking)] if has_call else []),
    ]
    assert read(records).lines[1:] == ['assistant: find({"stand": 2})', "tool: found", ONE_TURN[2]]


def test_two_people_who_typed_the_same_in_a_log_without_ids_stay_two(read):
    hello = [asks("hi"), says("Hello.")]
    calls = [logged(hello[:1], "Hello.", second) for second in (0, 0, 5)]
    calls += [logged([*hello, ASKED], "Yes.", 9), logged([*hello, THANKS], "Forty.", 9)]
    chats = read(calls).chats
    assert sorted(len(chat.messages) for chat in chats) == [2, 4, 4]
    assert len({chat.id for chat in chats}) == 3


def test_a_log_without_ids_keeps_its_id_as_it_grows(read):
    calls = [logged([ASKED], READY["content"]), logged([ASKED, READY, THANKS], "Forty.", 9)]
    assert read(calls[:1]).chat.id == read(calls).chat.id


def test_a_value_keeps_one_placeholder_whichever_part_comes_first(write, tmp_path):
    texts = ["Write to ana@example.org", "Or to bo@example.org", "No, ana@example.org"]
    # The first two belong to no session until the traces arrive, so they are masked apart.
    calls = [generation([asks(t)], "Noted.", 60 * i, sessionId=None) for i, t in enumerate(texts)]
    traces = [trace(None, None, 60 * i) for i in range(3)]
    for number, parts in enumerate(permutations([calls[:1], calls[1:], traces])):
        archive = Archive(tmp_path / str(number))
        for part in parts:
            archive.load(write(part))
        [chat] = archive.chats().values()
        first, second, third = (line.split()[-1] for line in lines_of(chat["messages"])[::2])
        assert first == third != second
        assert {first, second} == {"[EMAIL_1]", "[EMAIL_2]"}


def test_scores_wait_for_their_conversation(write, tmp_path):
    archive = Archive(tmp_path / "project")
    score = {"traceId": "t0", "name": "nps", "value": 0, "dataType": "NUMERIC"}
    assert (archive.load(write([score])).waiting, archive.chats()) == (1, {})
    archive.load(write([trace("Hello", "Hi.")]))
    assert archive.chats()["s"]["outcomes"] == {"nps": 0}
