import copy
import json
from collections.abc import Mapping

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import Key
from pipeline.prepare.privacy.mask import mask_conversation, mask_text

KEY = Key(b"a key for tests")
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def chat(*texts: str) -> Conversation:
    """The user and the assistant in turn."""
    return Conversation(
        messages=[
            {"role": "assistant" if index % 2 else "user", "content": text}
            for index, text in enumerate(texts)
        ]
    )


def masked(*texts: str, known: Mapping[str, str] | None = None) -> list[str]:
    conversation, _ = mask_conversation(chat(*texts), KEY, known or {})
    return [message["content"] or "" for message in conversation.messages]


def known_from(*texts: str) -> dict[str, str]:
    return mask_conversation(chat(*texts), KEY, {})[1]


def masked_result(content: str) -> str:
    conversation = Conversation(messages=[{"role": "tool", "content": content}])
    return mask_conversation(conversation, KEY, {})[0].messages[0]["content"] or ""


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("write to {}.", "jo.o'neil+shop@mail.example.co.uk", "EMAIL"),
        ("it is {}", "pia dot lund at example dot com", "EMAIL"),
        ("{} after six", "+49 (0)30 5550123", "PHONE"),
        ("{} after six", "(212) 555-0187 ext. 9", "PHONE"),
        ("{} after six", "06.55.50.12.34", "PHONE"),
        ("reach me on {}", "555-0187", "PHONE"),
        ("{} was declined", "4111 1111 1111 1111", "CARD"),
        ("{} was declined", "378282246310005", "CARD"),
        ("card no {}", "1234567890123456", "CARD"),
        ("the cvv is {}", "987", "CVV"),
        ("{} thanks", "DE89 3704 0044 0532 0130 00", "IBAN"),
        ("SSN {}", "123 45 6789", "GOV_ID"),
        ("mi DNI es {}", "12345678Z", "GOV_ID"),
        ("I was born on {}", "March 3rd, 1985", "BIRTH_DATE"),
        ("geboren am {}", "3. März 1980", "BIRTH_DATE"),
        ("blocked from {} again", "192.0.2.61", "IP"),
        ("my username is {}", "shadowfox", "USERNAME"),
        ("see /home/{}/notes", "plund", "USERNAME"),
        ("member number is {}", "12 345 678", "ACCOUNT"),
        ("order {} cost $1299.00", "88213", "ORDER"),
        ("my password is {}", "P@ssw0rd.xy", "SECRET"),
        ("KEY={} fails", "sk-" + "abc123DEF456ghi789", "SECRET"),
        ("send it to {} today", "8 Wren Street, Apt 2, Salem, OR 97301", "ADDRESS"),
        ("send it to {} today", "5 orchard close york yo1 7hh", "ADDRESS"),
        ("ich wohne {}", "Lindenstraße 12, 10115 Berlin", "ADDRESS"),
        ("j'habite {}", "12 rue des Lilas, 75002 Paris", "ADDRESS"),
        ("vivo en {}", "Calle Mayor 5, 2º B, 28013 Madrid", "ADDRESS"),
        ("my name is {} and it broke", "will turner", "PERSON"),
        ("MY NAME IS {} AND IT BROKE", "PIA LUND", "PERSON"),
        ("My name's {}", "Xiaoling Zhou", "PERSON"),
        ("Hi, I'm {} and it broke", "José Núñez-Ávila", "PERSON"),
        ("this is {} from accounts", "priyanka", "PERSON"),
        ("{} here, it broke", "Zbigniew", "PERSON"),
        ("ask Ms. {}", "van der Berg", "PERSON"),
        ("ask Mr {}", "Harding", "PERSON"),
        ("Best,\n{}\nHead of Ops", "Ilse Brandt", "PERSON"),
        ("my son {} has a fever", "Declan", "PERSON"),
        ("Thanks, {}. One moment.", "Oluwaseun", "PERSON"),
        ("Add {} to the workspace", "Eero Niemi", "PERSON"),
        ("I'm calling about {}", "Maria Ek", "PERSON"),
        ("For anything urgent, please contact {}.", "Mark", "PERSON"),
        ("Ich heiße {}", "Jörg Müller", "PERSON"),
        ("meu nome é {}", "joão da silva", "PERSON"),
        ("Je m'appelle {}.", "Aurélie Dupont", "PERSON"),
    ],
)
def test_a_personal_value_gets_a_typed_placeholder(template: str, value: str, kind: str) -> None:
    once = masked(template.format(value))
    assert once == [template.format(f"[{kind}_1]")]
    assert masked(*once) == once


@pytest.mark.parametrize(
    "text",
    [
        "I'm sorry, I'm trying to log in. I'm stuck and this is ridiculous",
        "error 0x80070005 after KB5034441 on version 10.2.0.14, 2024-05-03, $1,299.00",
        "123456789 * 987654321 = 121932631112635269 and pi is 3.14159265358979",
        "2 3 5 7 11 13 17 19 23 29 in 2019 2020 2021 2022",
        "a 2 TB hard drive is a 5 minute walk away",
        'password = os.environ["PW"]\nname = "widget"\nhost = "127.0.0.1"',
        "This is Kubernetes 1.29 and the file name is Report",
        "Who was Marie Curie?",
        "an essay on Marie Curie, and a flight to Buenos Aires",
        "Thanks, Support Team",
        "my password is wrong and my username is missing",
    ],
)
def test_what_is_not_personal_stays_readable(text: str) -> None:
    assert masked(text) == [text]


def test_a_bare_answer_is_read_by_the_question_before_it() -> None:
    answer = masked("hi", "Your name, date of birth and order number?", "tove eklund 3.4.91 A77120")
    assert answer[2] == "[PERSON_1] [BIRTH_DATE_1] [ORDER_1]"


@pytest.mark.parametrize("question", ["What's your name?", "What is the product name?"])
def test_a_reply_that_gives_no_name_is_kept(question: str) -> None:
    assert masked("hi", question, "Why do you need that?")[2] == "Why do you need that?"


def test_a_value_found_once_is_masked_in_any_case_and_spacing() -> None:
    texts = masked("EKLUND, tove: ab 99120", "Ok.", "My name is Tove Eklund, order number AB-99120")
    assert texts[0] == "[PERSON_1], [PERSON_1]: [ORDER_1]"


def test_a_name_that_is_also_a_word_is_masked_only_as_a_name() -> None:
    texts = masked("My name is Will May", "Will you be in on May 3? It will come then, Will.")
    assert texts[1] == "Will you be in on May 3? It will come then, [PERSON_1]."


def test_two_people_with_one_surname_stay_two() -> None:
    text = masked("I'm Nora Quist and my husband Erik Quist paid. Erik is away.")[0]
    assert text == "I'm [PERSON_1] and my husband [PERSON_2] paid. [PERSON_2] is away."


def test_a_birth_date_is_masked_in_its_other_spellings() -> None:
    assert masked("dob 1985-06-21", "So June 21, 1985?")[1] == "So [BIRTH_DATE_1]?"


def test_json_is_masked_by_its_keys_and_keeps_its_layout() -> None:
    result = '{"phone":2125550187, "lastName": "Ek", "items": [{"name": "Lamp", "price": 1.10}]}'
    expected = result.replace("2125550187", '"[PHONE_1]"').replace("Ek", "[PERSON_1]")
    assert masked_result(result) == expected


@pytest.mark.parametrize("cut", [None, -2], ids=["whole", "cut off"])
def test_json_escapes_hide_nothing(cut: int | None) -> None:
    result = masked_result(json.dumps({"note": "I'm Åsa Öberg\n212-555-0187\nok"})[:cut])
    assert result.startswith('{"note": "I\'m [PERSON_1]\\n[PHONE_1]\\nok')


def test_json_inside_a_json_string_stays_valid() -> None:
    result = masked_result(json.dumps({"body": json.dumps({"ssn": 123456789})}))
    assert json.loads(json.loads(result)["body"]) == {"ssn": "[GOV_ID_1]"}


def test_every_field_that_can_be_personal_is_masked_and_the_input_is_untouched() -> None:
    email = "pia@example.com"
    messages: list[Message] = [
        {"role": "system", "content": "You are talking to acct-55310."},
        {"role": "user", "name": "Pia Lund", "content": "hi"},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [
                {
                    "id": "call_1",
                    "type": "function",
                    "function": {"name": "find", "arguments": json.dumps({"q": email})},
                }
            ],
        },
    ]
    tags = {"plan": "pro", "owner": email, email: "vip"}
    raw = Conversation(id="c1", user_id="acct-55310", tags=tags, messages=messages)
    before = copy.deepcopy(raw)

    result, known = mask_conversation(raw, KEY, {})

    assert raw == before
    assert result.user_id == KEY.digest("user", "acct-55310").hex()
    assert result.tags == {"plan": "pro", "owner": "[EMAIL_1]", "[EMAIL_1]": "vip"}
    assert (result.id, result.messages[2]["tool_calls"][0]["id"]) == ("c1", "call_1")
    stored = f"{result.messages} {known}".lower()
    assert not any(value in stored for value in ("pia", "lund", "acct-55310"))


def test_a_short_user_id_is_not_hunted_in_the_text() -> None:
    raw = chat("I want 42 of them")
    raw.user_id = "42"
    assert mask_conversation(raw, KEY, {})[0].messages == raw.messages


def test_a_later_fragment_keeps_the_placeholders_and_needs_no_cue() -> None:
    known = known_from("My name is Tove Eklund, tove@example.com, order number AB-99120")
    later = masked("eklund again: ab-99120, new@example.com not tove@example.com", known=known)
    assert later == ["[PERSON_1] again: [ORDER_1], [EMAIL_2] not [EMAIL_1]"]


def test_a_note_is_masked_with_its_own_conversations_values() -> None:
    note = "No price in the plumtree chat."
    known = known_from("My name is Tove Plumtree")
    assert mask_text(note, KEY, known) == "No price in the [PERSON_1] chat."
    assert mask_text(note, KEY, known_from("My name is Pia Lund")) == note


def test_a_new_value_never_takes_a_placeholder_that_the_text_already_has() -> None:
    assert masked("[EMAIL_1] or pia@example.com") == ["[EMAIL_1] or [EMAIL_2]"]


@pytest.mark.parametrize(
    "unit", ["1", "1 ", " ", "a@", "o'", "[", '"', "\\", "name ", "\0", "Zofia ", "1,"]
)
def test_a_long_repetitive_message_is_handled(unit: str) -> None:
    assert masked(unit * 5_000 + " pia@example.com")[0].endswith(" [EMAIL_1]")


@seeded
@given(st.lists(st.sampled_from(["", " ", "-", "  ", " - ", "\u00a0"]), min_size=15, max_size=15))
def test_a_card_is_masked_however_it_is_spaced(gaps: list[str]) -> None:
    card = "4" + "".join(gap + digit for gap, digit in zip(gaps, "012888888881881", strict=True))
    assert masked(f"try {card} instead") == ["try [CARD_1] instead"]


@seeded
@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=12) | st.just("Tove\n+44 20 7946 0958"),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from(["name", "phone", "id", "pin", "", "é"]), inner)
        ),
    )
)
def test_valid_json_stays_valid(value: object) -> None:
    result = masked_result(json.dumps({"result": value}))
    json.loads(result)
    assert "7946" not in result


@seeded
@given(
    st.lists(
        st.sampled_from(
            ["I'm Tove Eklund", "tove@example.com", "212-555-0187", "order 88213", "Your name?"]
        )
        | st.text(max_size=8),
        max_size=5,
    )
)
def test_masking_twice_changes_nothing(texts: list[str]) -> None:
    once, known = mask_conversation(chat(*texts), KEY, {})
    assert mask_conversation(once, KEY, known) == (once, known)
