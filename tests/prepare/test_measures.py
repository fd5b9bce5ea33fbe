from datetime import UTC, datetime

import pytest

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


@pytest.mark.parametrize(
    "texts",
    [
        ("where is my refund", "Refunds go to your card.", "ok but when do I get my money back"),
        ("Can I bring a dog on the ferry?", "Our ferries have a cafe.", "Are dogs allowed aboard?"),
        ("cancel my plan", "You could pause it instead.", "no thanks, I want to cancel"),
        ("track my parcel", "Sorry, I didn't get that.", "where is my delivery"),
        ("operator", "What do you need?", "a real person, please"),
        ("list the fees", "We have three plans.", "That's not what I asked."),
        ("Wie ändere ich mein Passwort?", "Ihr Konto ist aktiv.", "Wie gesagt: das Passwort"),
    ],
)
def test_asking_again_in_other_words_is_a_repeated_request(texts: tuple[str, ...]) -> None:
    assert measured(*texts).repeated_request


@pytest.mark.parametrize(
    "texts",
    [
        ("weather in Paris", "Sunny in Paris.", "weather in Rome?"),
        ("convert 5 miles to km", "8.05 km", "convert 12 miles to km"),
        ("cancel my order", "Shall I cancel the order?", "yes cancel my order"),
        ("what is a closure", "A closure keeps its scope.", "can you show me a closure in Go"),
        ("where is order [ORDER_1]?", "In Leeds.", "where is order [ORDER_2]?"),
    ],
)
def test_a_follow_up_is_not_a_repeated_request(texts: tuple[str, ...]) -> None:
    assert not measured(*texts).repeated_request


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AGENT", True),
        ("can i pls speak to an actual human being", True),
        ("I don't want a bot, I want a person", True),
        ("put me through to billing", True),
        ("Can someone from support call me?", True),
        ("Ich möchte mit einem Mitarbeiter sprechen", True),
        ("quiero hablar con una persona", True),
        ("are you a human?", False),
        ("I spoke to an agent yesterday", False),
        ("I need to talk to my manager first", False),
        ("I don't want to talk to a human", False),
        ("how do I set the user agent", False),
    ],
)
def test_asking_for_a_person_is_told_from_mentioning_one(text: str, expected: bool) -> None:
    assert measured(text).asked_for_human is expected


@pytest.mark.parametrize(
    ("first", "last", "shift"),
    [
        ("please move my booking", "this is ridiculous", "worse"),
        ("please move my booking", "Great, but this is getting annoying", "worse"),
        ("please move my booking", "Oh, wonderful. Another week of waiting.", "worse"),
        ("I'm so worried about this bill", "what a relief, thanks", "better"),
        ("this service is useless", "still useless", "none"),
        ("my lamp arrived broken", "perfect, thanks", "none"),
        ("draft a note to my landlord", "make it sound angry", "none"),
        ("please move my booking", "I'm not upset, just curious", "none"),
    ],
)
def test_the_shift_compares_the_last_mood_with_the_first(first: str, last: str, shift: str) -> None:
    assert measured(first, "I see.", last).sentiment_shift == shift
