"""Each API's and framework's way of writing a message."""

import json

import pytest

from tests.ingest.documents.records import ASKED, generation, says, trace

CALL = {"id": "k1", "type": "function", "function": {"name": "pump", "arguments": '{"bar": 4}'}}
CALLED = 'assistant: pump({"bar": 4})'
BAR = {"bar": 4}

INPUTS = {
    "plain text": "Is it ready?",
    "encoded twice": json.dumps(json.dumps({"messages": [ASKED]})),
    "Gemini": {"contents": [{"parts": [{"text": "Is it ready?"}]}]},
    "LangChain": [{"type": "human", "content": "Is it ready?"}],
    "LangChain's pairs": {"messages": [["human", "Is it ready?"]]},
    "Bedrock": {"messages": [{"role": "user", "content": [{"text": "Is it ready?"}]}]},
    "a function's arguments": {"args": ["Is it ready?"]},
    "labelled lines": "user: Is it ready?",
    "tools on offer": [ASKED, {"role": "tool", "content": {"name": "pump", "parameters": {}}}],
}
OUTPUTS = {
    "OpenAI": {"choices": [{"message": {"role": "assistant", "tool_calls": [CALL]}}, says("No")]},
    "old OpenAI": {"role": "assistant", "content": None, "function_call": CALL["function"]},
    "Responses": {"output": [{"type": "reasoning"}, {"type": "function_call", **CALL["function"]}]},
    "Gemini": {
        "candidates": [{"content": {"parts": [{"functionCall": {"name": "pump", "args": BAR}}]}}]
    },
    "LangChain": {"type": "ai", "content": "", "additional_kwargs": {"tool_calls": [CALL]}},
    "AI SDK": [{"toolCallId": "k1", "toolName": "pump", "input": BAR}],
    "calls as content": [{"role": "assistant", "content": json.dumps([CALL])}],
}


@pytest.mark.parametrize("shape", INPUTS)
def test_the_question_is_found_in_every_shape(shape, read):
    reading = read([generation(INPUTS[shape], "Yes.")])
    assert reading.lines == ["user: Is it ready?", "assistant: Yes."]


@pytest.mark.parametrize("shape", OUTPUTS)
def test_a_tool_call_survives_in_every_shape(shape, read):
    assert read([generation([ASKED], OUTPUTS[shape])]).lines == ["user: Is it ready?", CALLED]


def test_anthropic_tool_results_are_not_the_users_words(read):
    use = {"type": "tool_use", "id": "k1", "name": "pump", "input": BAR}
    result = {"type": "tool_result", "tool_use_id": "k1", "content": "No valve", "is_error": True}
    messages = [
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, use]},
        {"role": "user", "content": [result, {"type": "text", "text": "Well?"}, {"type": "image"}]},
    ]
    reading = read([{"system": [{"type": "text", "text": "Be brief."}], "messages": messages}])
    assert reading.lines == [
        "system: Be brief.",
        CALLED,
        "tool: Error: No valve",
        "user: Well?\n[image]",
    ]


def test_a_tool_named_where_the_role_belongs_is_a_tool(read):
    sent = [ASKED, {"role": "assistant", "tool_calls": [CALL]}, {"role": "pump", "content": "Full"}]
    assert read([generation(sent, "Yes.")]).lines[2] == "tool: Full"


def test_an_unknown_speaker_is_not_guessed(read):
    stranger = {"role": "rider", "content": "Hello"}
    for record in ({"messages": [stranger]}, generation([stranger], "Yes.")):
        assert "role is not" in read([record]).faults[0][1]


def test_an_agent_that_returns_its_whole_state_says_only_the_end(read):
    state = {"messages": [ASKED, says("Yes.")]}
    assert read([trace({"messages": [ASKED]}, state)]).lines[1:] == ["assistant: Yes."]


def test_a_refusal_is_what_the_assistant_said(read):
    refusal = {"role": "assistant", "content": None, "refusal": "I cannot."}
    assert read([{"messages": [ASKED, refusal]}]).lines[1] == "assistant: I cannot."


def test_a_persons_reply_keeps_its_mark(read):
    assert read([{"messages": [says("Jo here.") | {"human": True}]}]).lines == ["person: Jo here."]


def test_usual_names_for_the_fields_of_a_chat_need_no_renaming(read):
    record = {
        "conversation_id": "007",
        "created_at": "2026-05-04T10:00:00Z",
        "metadata": {"user_id": "m1", "club": "north", "csat": 4},
        "turns": [{"sender": "customer", "text": "Hello", "timestamp": "2026-05-04T10:00:05Z"}],
    }
    chat = read([record]).chat
    assert (chat.id, chat.user_id, chat.started_at.hour) == ("007", "m1", 10)
    assert (chat.tags, chat.outcomes) == ({"club": "north"}, {"csat": 4})
    assert chat.messages[0]["at"].second == 5


def test_sharegpt_calls_are_paired_and_the_chosen_answer_is_kept(read):
    turns = [
        {"from": "function_call", "value": json.dumps({"name": "pump", "arguments": BAR})},
        {"from": "observation", "value": "Full"},
    ]
    reading = read([{"conversations": turns, "chosen": {"from": "gpt", "value": "Done."}}])
    call, result, _ = reading.chat.messages
    assert reading.lines == [CALLED, "tool: Full", "assistant: Done."]
    assert result["tool_call_id"] == call["tool_calls"][0]["id"]
