"""Values with no label or question before them, and the public things that look like them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.model.conversation import Conversation
from pipeline.model.key import Key
from pipeline.prepare.privacy.mask import mask_conversation

KEY = Key(b"a key for tests")


def masked(text, role="user"):
    raw = Conversation(messages=[{"role": role, "content": text}])
    return mask_conversation(raw, KEY, {})[0].messages[0]["content"]


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("what should i get {} for her birthday", "rhiannon", "PERSON"),
        ("Could you let {} know?", "Ngozika", "PERSON"),
        ("The technician ({}) never came", "Gethin", "PERSON"),
        ("{} keeps moving his meeting", "will", "PERSON"),
        ("notes:\n{}: the export is done", "Tuomas", "PERSON"),
        ("It should be under {}.", "Hrytsenko", "PERSON"),
        ("it's spelled {}", "K-O-W-A-L-S-K-I", "PERSON"),
        ("{} MR", "LUND/ERIK", "PERSON"),
        ("the man in {} plays loud music", "flat 41", "ADDRESS"),
        ("the password she'll give is {}.", "bluebell", "SECRET"),
        ("leave it at {}", "17 Les Ormeaux, St Helier", "ADDRESS"),
        ("I'm at {}", "Rose Cottage, Church Lane, Ambleside LA22 9AB", "ADDRESS"),
        ("new place: {}", "88 kingsway, apt 12, toronto", "ADDRESS"),
        ("ship to {}", "900 N Michigan, Chicago IL 60611", "ADDRESS"),
        ("moved to {}", "Kerkstraat 12, 1017 GC Amsterdam", "ADDRESS"),
        ("send it to {}", "twelve north elm street", "ADDRESS"),
        ("Any news on {}?", "7F3K-9Q2M", "NUMBER"),
        ("it's {}", "4471902", "NUMBER"),
        ("the adapter is {}", "3C:22:FB:12:9A:01", "NUMBER"),
        ("card **** {}", "4242", "CARD"),
        ("remove {} from the repo", "t.okafor", "USERNAME"),
        ("remove {} from the repo", "mkowalski", "USERNAME"),
        ("please ban {}", "SourPickle42", "USERNAME"),
        ("see linkedin.com/in/{}", "pia-lund-48", "USERNAME"),
        ("my password is {}", "welcome", "SECRET"),
        ("my wifi password is {}", "purple otter ladder", "SECRET"),
        ("is {} any good?", "Tr0ub4dor&3", "SECRET"),
        ("export DB_PASS={}", "letmein", "SECRET"),
        ("restore the board that {} deleted", "Oyelaran", "PERSON"),
        ("pls tell {} the van is late", "gurdeep", "PERSON"),
        ("That helps a lot x {}", "Debs", "PERSON"),
        ("O motorista {} disse que volta", "Gleidson", "PERSON"),
        ("it's about {}, in the warehouse", "Grant Okafor", "PERSON"),
        ("Hi, this is {}", "Uma Lund", "PERSON"),
        ("my shop is {}", "PixelPanda", "USERNAME"),
        ("why was {} removed", "salt_and_slate", "USERNAME"),
        ("sign in as CORP\\{}", "plund", "USERNAME"),
        ("can you move my reservation, voyage {}", "HK4TRW", "NUMBER"),
        ("my car {} got a ticket", "LK19 XPT", "NUMBER"),
        ("my PIN is blocked, I kept typing {}", "5830", "SECRET"),
        ("charge my Visa {} please", "4417", "CARD"),
        ("I'm in {}", "ls6 2qt", "ADDRESS"),
        ("geb. {}, danke", "11.06.2021", "BIRTH_DATE"),
        ("date of birth {}", "may third nineteen eighty five", "BIRTH_DATE"),
    ],
)
def test_a_value_is_found_by_its_shape_and_its_sentence(template, value, kind):
    once = masked(template.format(value))
    assert once == template.format(f"[{kind}_1]")
    assert masked(once) == once


@pytest.mark.parametrize(
    "text",
    [
        "Does the Sonos Arc work with Alexa? I also have Dr. Martens boots",
        "I ordered the Harper sofa and took the ferry to Victoria on 12 June",
        "we came from Basecamp, and I'm fuming",
        "use code WELCOME15, or the error ORA-12154 comes back",
        "the blue one (item ID: 6384525445)",
        "my Bosch SMS46MI08E won't drain",
        "the population is 8336817, on 3G/4G/5G",
        "my password is expired and the pin is blocked",
        "what was the date of purchase? 2019-10-26",
        "Bill paid on 3 May, unit 4 is next",
        "After being let down like this, the user is unlikely to recommend it.",
        "Traced the cool coffee to Eco mode",
        "Can my phone go back to 5 GHz afterwards?",
        "my account settigns wont load and i hvaent got time",
        "I take Metformin and Lisinopril",
        "Olá, sou uma cliente e tenho uma pergunta",
        "my brewer shows ModuleNotFoundError since 1998",
        "income 48250, filing jointly",
        "the script fails when retry_limit is zero",
    ],
)
def test_products_places_and_remarks_stay_readable(text):
    assert masked(text) == text


def test_a_customer_keeps_no_brand_from_being_read():
    text = masked("My name is Morgan Ek and I work at Morgan Stanley. Call me Morgan.")
    assert text == "My name is [PERSON_1] and I work at Morgan Stanley. Call me [PERSON_1]."


def test_a_famous_name_is_masked_when_a_user_gives_it_as_their_own():
    assert masked("My name is Michael Jordan") == "My name is [PERSON_1]"


def test_a_row_of_personal_values_is_masked_cell_by_cell():
    row = masked("Ilse,Brandt,1988-03-02,ib@example.com,Gold,2024-11-05")
    assert row == "[PERSON_1],[PERSON_2],[BIRTH_DATE_1],[EMAIL_1],Gold,2024-11-05"


def test_the_assistant_naming_a_colleague_is_masked_but_its_lessons_are_not():
    assert masked("Ottoline has joined.", "assistant") == "[PERSON_1] has joined."
    lesson = "That theory comes from Anna Lindqvist."
    assert masked(lesson, "assistant") == lesson


def test_json_under_an_unknown_key_is_masked_unless_it_is_a_product_or_a_quantity():
    public = {"item_id": "4471902", "views": 5528317, "Desk Lamp": "6817146515"}
    result = masked(json.dumps({"cif": "70418855", "adjuster": "Greta Okafor", **public}), "tool")
    assert json.loads(result) == {"cif": "[NUMBER_1]", "adjuster": "[PERSON_1]", **public}


def test_an_amount_or_a_date_is_not_taken_for_the_order_that_its_key_names():
    result = json.dumps({"refund": "$38.00", "latest_invoice": "Oct 15", "firmware": "6.1.4.2"})
    assert masked(result, "tool") == result


def test_a_birth_date_is_masked_beside_a_name_that_was_first_found_in_a_tool_result():
    raw = Conversation(
        messages=[
            {"role": "user", "content": "Is it ready? Pia Lund, 02.11.1961."},
            {"role": "tool", "content": '{"patient": "Pia Lund"}'},
        ]
    )
    text = mask_conversation(raw, KEY, {})[0].messages[0]["content"]
    assert text == "Is it ready? [PERSON_1], [BIRTH_DATE_1]."


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.text("abx_164", min_size=1, max_size=14))
def test_no_key_makes_a_phone_number_lose_only_some_of_its_digits(key):
    result = json.loads(masked(json.dumps({key: "+447700900123"}), "tool"))
    assert list(result.values()) == ["[PHONE_1]"]


CUES = ["Ann", "tell", "apt", "at", "Street", "password", "is", "ssh", "12", "1985", "Ö", "[A_1]"]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.lists(st.sampled_from([*CUES, *" ,.\n@/-'\"(:\0\1"]), max_size=14),
    st.sampled_from(["user", "assistant", "tool", "system"]),
)
def test_no_jumble_of_cues_stops_an_email_from_being_masked(pieces, role):
    for gap in ("", " "):
        assert "pia@example" not in masked(f"{gap.join(pieces)} pia@example.com", role)


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("There was a sign-in from Tarrow Springs on Monday.", "assistant"),
        ("Please bill it to Pemberton Consulting", "user"),
        ("Twist out the top burr, then brush it.", "assistant"),
        ('{"carrier": "DashMoth"}', "tool"),
        ("Will my transfer show today?", "user"),
        ("The food was amazing._x000D_", "user"),
        ("What is new in v3.4.1.35249", "user"),
    ],
)
def test_places_firms_and_rare_words_stay_readable(text, role):
    assert masked(text, role) == text


# A quick check comes before each of these patterns, and must let all of its layouts through.
LAYOUTS = {
    ("use {} then", "GOV_ID"): """219-09-9999|390.533.447-05|87654321-X|Y1234567X|ABCPE1234F
        |GOMC850412HDFRRL09|2 85 04 75 116 005|RSSMRA85T10A562S|QQ123456C|QQ 12 34 56 C""",
    ("use {} then", "PHONE"): "+35 612 345|five oh seventeen, nineteen, seventeen, eighty-two",
    ("use {} then", "ADDRESS"): "P.O. Box 12|Postfach 12|APO AE 09012|sw19 4ab|K1A 0B1",
    ("use ****{} then", "CARD"): "4417",
    ("use ••••-{} then", "CARD"): "4417",
    ("use xxxx {} then", "CARD"): "4417",
    ("use amex ...{} then", "CARD"): "4417",
    ("The car, {}", "NUMBER"): "KT19 WZB|4821 KLM|GH-482-TR",
}


@pytest.mark.parametrize(("template", "kind"), LAYOUTS)
def test_every_layout_is_found_without_a_label(template, kind):
    for value in LAYOUTS[template, kind].split("|"):
        assert masked(template.format(value.strip())) == template.format(f"[{kind}_1]")
