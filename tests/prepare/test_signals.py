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


@pytest.mark.parametrize(
    "texts",
    [
        ("where is my refund", "Refunds go to your card.", "ok but when do I get my money back"),
        ("Can I bring a dog on the ferry?", "Our ferries have a cafe.", "Are dogs allowed aboard?"),
        ("cancel my plan", "You could pause it instead.", "no thanks, I want to cancel"),
        ("track my parcel", "Sorry, I didn't get that.", "where is my delivery"),
        ("how much is the Team plan", "It has audit logs.", "sure, but what does it cost"),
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
        ("give me a pasta recipe", "Boil it and add oil.", "give me a dessert recipe"),
        ("my wifi is down", "Restart the router.", "I restarted it but my wifi is still down"),
        ("I won the pub quiz", "What did you win?", "I won a hamper"),
        ("convert 5 miles to km", "8.05 km", "convert 12 miles to km"),
        ("cancel my order", "Shall I cancel the order?", "yes cancel my order"),
        ("what is a closure", "A closure keeps its scope.", "can you show me a closure in Go"),
        ("where is order [ORDER_1]?", "In Leeds.", "where is order [ORDER_2]?"),
    ],
)
def test_a_follow_up_is_not_a_repeated_request(texts: tuple[str, ...]) -> None:
    assert not measured(*texts).repeated_request


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Our lockers are cleaned every night.", True),
        ("Something went wrong.", True),
        ("£4 a day.", False),
        ("A locker costs £4 a day.", False),
    ],
)
def test_a_question_with_no_word_in_common_is_a_repeat_only_after_a_reply_that_missed(
    reply: str, expected: bool
) -> None:
    texts = ("How much is a locker?", reply, "What would I be paying?", "£4.")
    assert measured(*texts).repeated_request is expected


@pytest.mark.parametrize(
    "texts",
    [
        ("Do you ship to Canada?", "We ship to Canada and Mexico.", "How long does it take?"),
        ("Can I pay by PayPal?", "We accept PayPal and all cards.", "Is delivery free?"),
        ("Cancel my subscription", "Your subscription is cancelled.", "Will I get a refund?"),
        ("Where is my order?", "Your order is in Leeds.", "Can I change the address?"),
        ("How do I reset my PIN?", "You can reset your PIN in the app.", "How do I order a card?"),
    ],
)
def test_a_new_question_after_an_answer_in_a_full_sentence_is_not_a_repeat(
    texts: tuple[str, ...],
) -> None:
    assert not measured(*texts, "Yes.").repeated_request


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("could a pharmacist weigh in", "The pharmacist is free from 2pm."), True),
        (("would it be possible to go over this on the phone",), True),
        (("please connect me with a sommelier", "Connecting you now."), True),
        (("I need a bigger overdraft", "That needs approval, so I'm transferring you."), False),
        (("what should I do next?", "I'm transferring you to a colleague."), False),
        (("someone hit my car and did not call me",), False),
        (("write an email asking to speak to the manager",), False),
        (("can someone help me?",), False),
    ],
)
def test_a_hint_at_wanting_a_person_is_weighed_with_the_reply(
    texts: tuple[str, ...], expected: bool
) -> None:
    assert measured(*texts).asked_for_human is expected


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
        ("I would like this reviewed by a human", True),
        ("could you raise this with a manager please", True),
        ('In my story she shouts "get me a human right now". Continue.', False),
        ("I need an agent framework for Python", False),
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
        ("please move my booking", "forget it, I'll do it myself", "worse"),
        ("this is a bit annoying", "Useless. What a waste of my time.", "worse"),
        ("quiero cambiar mi vuelo", "qué pérdida de tiempo", "worse"),
        ("I'm so worried about this bill", "what a relief, thanks", "better"),
        ("this service is useless", "still useless", "none"),
        ("my lamp arrived broken", "perfect, thanks", "none"),
        ("draft a note to my landlord", "make it sound angry", "none"),
        ("please move my booking", "I'm not upset, just curious", "none"),
    ],
)
def test_the_shift_compares_the_last_mood_with_the_first(first: str, last: str, shift: str) -> None:
    assert measured(first, "I see.", last).sentiment_shift == shift


@pytest.mark.parametrize(
    ("texts", "start", "end"),
    [
        (("move my booking", "Done.", "ok"), "neutral", "neutral"),
        (("move my booking", "Done.", "brilliant, thanks!"), "neutral", "positive"),
        (("hi", "Hello.", "your app is garbage", "Sorry.", "useless"), "negative", "negative"),
        (("I'm panicking about this bill",), "negative", "negative"),
        (
            ("move my booking", "I can't.", "ridiculous", "Email?", "[EMAIL_1]"),
            "neutral",
            "negative",
        ),
        (("move it", "I can't.", "ugh", "Wait, done.", "you're a star!"), "neutral", "positive"),
    ],
)
def test_the_mood_is_read_past_a_greeting_and_a_bare_last_answer(
    texts: tuple[str, ...], start: str, end: str
) -> None:
    result = measured(*texts)
    assert (result.sentiment_start, result.sentiment_end) == (start, end)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("I'm transferring you to a colleague now.", True),
        ("I've passed this to a team lead.", True),
        ("Ich verbinde Sie mit einer Kollegin.", True),
        ("Would you like me to transfer you to an agent?", False),
        ("I can connect you with a person if you like.", False),
        ("If that fails, I'll transfer you to a specialist.", False),
        ("I'm transferring $50 to your savings.", False),
        ("I'm sending you a reset link.", False),
        ("I'll connect you to the database.", False),
    ],
)
def test_a_hand_off_is_told_from_an_offer_of_one(reply: str, expected: bool) -> None:
    assert measured("my card is blocked", reply).handed_off is expected


@pytest.mark.parametrize(
    ("tool", "result", "expected"),
    [
        ("transfer_to_human_agents", "ok", True),
        ("escalateTicket", "ok", True),
        ("transfer_to_human_agents", "Error: queue closed", False),
        ("transfer_funds", "ok", False),
        ("transfer_to_billing_agent", "ok", False),
        ("request_delivery_slot", "ok", False),
    ],
)
def test_only_a_transfer_tool_that_reaches_a_person_is_a_hand_off(
    tool: str, result: str, expected: bool
) -> None:
    call = {"type": "function", "function": {"name": tool, "arguments": "{}"}}
    messages: list[Message] = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": result},
    ]
    assert measure(Conversation(messages=messages)).handed_off is expected


def test_what_a_person_writes_is_a_hand_off_and_is_not_held_against_the_assistant() -> None:
    reply: Message = {"role": "assistant", "content": "Your lamp arrives on Monday.", "human": True}
    messages: list[Message] = [
        {"role": "user", "content": "my lamp"},
        reply,
        {"role": "user", "content": "That's wrong"},
        reply,
    ]
    result = measure(Conversation(messages=messages))
    assert result.evidence["handed_off"] == 1
    assert not result.corrected_assistant
    assert not result.assistant_repeated


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("book Friday", "Booked for Monday.", "Friday, not Monday"), True),
        (("what is 7 x 8", "54.", "that's wrong"), True),
        (("who wrote Emma", "Dickens.", "pretty sure it was Austen", "Yes, my mistake."), True),
        (("my order", "Is it the item or the price?", "wrong item, I ordered boots"), False),
        (("my order", "What is the trouble?", "the size is wrong"), False),
        (("book Monday", "Booked for Monday.", "oops, my mistake: Friday, not Monday"), False),
    ],
)
def test_a_correction_is_about_the_assistants_mistake(
    texts: tuple[str, ...], expected: bool
) -> None:
    assert measured(*texts).corrected_assistant is expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Results take five working days.", "Results take five working days.", True),
        ("You can manage bookings under Trips.", "Bookings can be managed under Trips.", True),
        ("Order [ORDER_1] left Leeds today.", "Order [ORDER_2] left Leeds today.", False),
        ("Anything else I can help with?", "Anything else I can help with?", False),
        ("Here is the updated code: ```a = 1```", "Here is the updated code: ```a = 2```", False),
    ],
)
def test_the_assistant_repeats_itself_only_when_it_adds_nothing(
    first: str, second: str, expected: bool
) -> None:
    assert measured("hello", first, "go on", second).assistant_repeated is expected
