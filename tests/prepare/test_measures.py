from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.model.conversation import Conversation, Message
from pipeline.model.measures import Measures
from pipeline.prepare.signals.measure import measure


def measured(*texts: str) -> Measures:
    """Measure the user and the assistant speaking in turn."""
    messages: list[Message] = [
        {"role": "assistant" if index % 2 else "user", "content": text}
        for index, text in enumerate(texts)
    ]
    return measure(Conversation(messages=messages))


def test_only_an_assistant_message_ends_a_turn() -> None:
    messages: list[Message] = [
        {"role": "user", "content": "one", "at": datetime(2026, 1, 1, 9, 0, tzinfo=UTC)},
        {"role": "tool", "content": "done"},
        {"role": "system", "content": "note"},
        {"role": "user", "content": "two"},
        {"role": "assistant", "content": None},
        {"role": "user", "content": "three", "at": datetime(2026, 1, 1, 9, 2, tzinfo=UTC)},
    ]
    result = measure(Conversation(messages=messages))
    assert (result.turns, result.user_messages, result.assistant_messages) == (2, 3, 0)
    assert (result.user_chars, result.duration_seconds, result.tool_calls) == (11, 120, 1)


def test_a_call_and_its_result_count_once() -> None:
    messages: list[Message] = [
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [
                {"type": "function", "function": {"name": name, "arguments": "{}"}}
                for name in ("search", "book", "search")
            ],
        },
        {"role": "tool", "content": "[]"},
    ]
    result = measure(Conversation(messages=messages))
    assert (result.tool_calls, result.tools) == (3, "book,search")
    assert (result.turns, result.opening, result.duration_seconds) == (0, "", None)


@pytest.mark.parametrize(
    ("content", "errors"),
    [
        ("Error: no such seat", 1),
        ("TimeoutError: after 30 s", 1),
        ("Payment failed", 1),
        ('{"ok": false}', 1),
        ('{"status": 503}', 1),
        ('{"error": {"code": "busy"}}', 1),
        ('{"error": null, "status": "shipped"}', 0),
        ("Error codes are listed in the manual", 0),
        ("0 tests failed", 0),
    ],
)
def test_a_tool_error_is_a_result_that_reports_failure(content: str, errors: int) -> None:
    conversation = Conversation(messages=[{"role": "tool", "content": content}])
    assert measure(conversation).tool_errors == errors


def test_the_opening_skips_greetings_and_stops_once_the_need_is_clear() -> None:
    result = measured("Hello!", "Hi.", "my lamp", "Yes?", "it arrived cracked", "Oh.", "refund it")
    assert result.opening == "my lamp it arrived cracked"


def test_the_opening_is_short_and_is_the_greeting_when_there_is_nothing_else() -> None:
    assert len(measured("lamp " * 500).opening) <= 400
    assert measured("Hello!").opening == "Hello!"


def at(seconds: int) -> datetime:
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def test_the_wait_runs_from_the_users_last_message_to_the_first_reply_with_text() -> None:
    messages: list[Message] = [
        {"role": "user", "content": "hello", "at": at(0)},
        {"role": "user", "content": "my lamp", "at": at(50)},
        {"role": "assistant", "content": None, "at": at(51)},
        {"role": "tool", "content": "Error: busy", "at": at(52)},
        {"role": "assistant", "content": "Found it.", "at": at(54)},
        {"role": "assistant", "content": "It is blue.", "at": at(99)},
        {"role": "user", "content": "and the desk", "at": at(100)},
        {"role": "assistant", "content": "Oak.", "at": at(130)},
        {"role": "user", "content": "the chair", "at": at(140)},
        {"role": "assistant", "content": "Pine.", "at": at(146)},
    ]
    result = measure(Conversation(messages=messages))
    assert result.reply_seconds == 6
    assert result.evidence == {"tool_error": 3, "slowest_reply": 7}


@pytest.mark.parametrize(
    "reply",
    [
        {"role": "assistant", "content": "Hi.", "at": at(600), "human": True},
        {"role": "assistant", "content": "Hi.", "at": at(-5)},
        {"role": "assistant", "content": "Hi."},
    ],
)
def test_a_persons_reply_or_one_without_a_usable_time_gives_no_wait(reply: Message) -> None:
    asked: Message = {"role": "user", "content": "hello", "at": at(0)}
    result = measure(Conversation(messages=[asked, reply]))
    assert result.reply_seconds is None
    assert "slowest_reply" not in result.evidence


def test_evidence_points_to_the_very_message_within_a_turn() -> None:
    messages: list[Message] = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Please move my delivery to Friday"},
        {"role": "assistant", "content": "You can manage deliveries in the app."},
        {"role": "user", "content": "hang on"},
        {"role": "user", "content": "like I said, move my delivery to Friday"},
        {"role": "assistant", "content": "You can manage deliveries in the app."},
        {"role": "user", "content": "right"},
        {"role": "user", "content": "this is useless"},
        {"role": "user", "content": "get me a human"},
        {"role": "assistant", "content": "I'm sorry."},
        {"role": "assistant", "content": "I'm transferring you to a colleague."},
    ]
    assert measure(Conversation(messages=messages)).evidence == {
        "repeated_request": 4,
        "assistant_repeated": 5,
        "mood_worsened": 7,
        "asked_for_human": 8,
        "handed_off": 10,
    }


def test_a_very_long_chat_and_a_very_long_message_are_read_to_the_end() -> None:
    assert measured(*["next", "Page."] * 2_000, "agent").evidence["asked_for_human"] == 4_000
    assert measured("lorem ipsum, " * 80_000 + "Get me a human.").asked_for_human


SCRAPS = st.sampled_from(
    [
        *("where is my order", "like I said", "agent", "a real person", "talk to", "that's wrong"),
        *("useless", "not", "thanks so much!", "so worried", "transferring you now", "my mistake"),
        *("Error: busy", "[ORDER_1]", "?", ",", '"', "```", "\n", "l'", "🙄"),
    ]
)
MESSAGES = st.fixed_dictionaries(
    {
        "role": st.sampled_from(["user", "assistant", "tool", "system"]),
        "content": st.none() | st.text(max_size=20) | st.lists(SCRAPS, max_size=5).map(" ".join),
    },
    optional={"at": st.integers(0, 99).map(at)},
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(MESSAGES, max_size=12))
def test_a_signal_is_set_exactly_when_a_message_of_the_right_role_shows_it(
    messages: list[Message],
) -> None:
    result = measure(Conversation(messages=messages))
    expected = {
        "repeated_request": (result.repeated_request, "user"),
        "asked_for_human": (result.asked_for_human, "user"),
        "corrected_assistant": (result.corrected_assistant, "user"),
        "mood_worsened": (result.sentiment_shift == "worse", "user"),
        "mood_improved": (result.sentiment_shift == "better", "user"),
        "handed_off": (result.handed_off, "assistant"),
        "assistant_repeated": (result.assistant_repeated, "assistant"),
        "slowest_reply": (result.reply_seconds is not None, "assistant"),
        "tool_error": (result.tool_errors > 0, "tool"),
    }
    roles = {signal: messages[index]["role"] for signal, index in result.evidence.items()}
    assert roles == {signal: role for signal, (is_set, role) in expected.items() if is_set}
    assert result.sentiment_shift != "worse" or result.sentiment_end == "negative"
    assert result.sentiment_shift != "better" or result.sentiment_end == "positive"
