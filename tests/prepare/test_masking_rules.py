"""The [privacy] section: the user's own patterns and allow-list."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.model.conversation import Conversation
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.model.settings import parse_settings
from pipeline.prepare.privacy.mask import mask_conversation, mask_text
from pipeline.prepare.privacy.own_patterns import LONGEST_MATCH

KEY = Key(b"a key for tests")
MEMBER = {"MEMBER": r"\bM-\d{4}\b"}


def masked(text, **rules):
    raw = Conversation(messages=[{"role": "user", "content": text}])
    return mask_conversation(raw, KEY, {}, PrivacySettings(**rules))[0].messages[0]["content"]


def test_a_patterns_name_becomes_the_placeholder_and_its_values_are_followed():
    text = masked("M-1234 or M-5678? It is m1234, account number M-5678", patterns=MEMBER)
    assert text == "[MEMBER_1] or [MEMBER_2]? It is [MEMBER_1], account number [MEMBER_2]"


def test_a_pattern_reaches_json_and_notes():
    assert json.loads(masked('{"q": "M-1234"}', patterns=MEMBER)) == {"q": "[MEMBER_1]"}
    assert mask_text("Lost M-1234", KEY, {}, PrivacySettings(patterns=MEMBER)) == "Lost [MEMBER_1]"
    assert "MEMBER" not in mask_text("Lost M-1234", KEY, {})


def test_a_group_called_value_is_the_only_part_masked():
    patterns = {"LOCKER": r"(?i)locker (?P<value>\w+)"}
    assert masked("Locker K17 is stuck", patterns=patterns) == "Locker [LOCKER_1] is stuck"


def test_a_pattern_may_add_to_a_built_in_kind():
    text = masked("order 88213 and zq7", patterns={"ORDER": r"zq\d"})
    assert text == "order [ORDER_1] and [ORDER_2]"


def test_a_pattern_leaves_earlier_placeholders_whole():
    text = masked("[MEMBER_1] <<[EMAIL_1] hidden>>", patterns={"ASIDE": "<<.*>>|[A-Z]+"})
    assert text == "[MEMBER_1] <<[EMAIL_1] [ASIDE_1]"


@pytest.mark.parametrize("pattern", [r"(a+)+b", r"(a|aa)*b", r"(.*a){12}b"])
def test_a_pattern_that_would_backtrack_for_ever_finishes(pattern):
    text = "a" * 20_000 + "!"
    assert masked(text, patterns={"SLOW": pattern}) == text


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.integers(1, 3), st.integers(-8, 8))
def test_a_match_is_found_wherever_it_stands_in_a_long_text(windows, shift):
    padding = "é" * (windows * LONGEST_MATCH + shift)
    text = masked(f"{padding} M-1234 xM-9999 {padding}", patterns=MEMBER)
    assert text.startswith(f"{padding} [MEMBER_1] ")
    assert text.count("[MEMBER") == 1


@pytest.mark.parametrize(
    ("allowed", "text"),
    [
        ("Help@Example.com", "write to HELP@example.com"),
        ("800-555-0100", "call +1 (800) 555 0100"),
        ("nova", "Hi, I'm Nova."),
        ("José Núñez", "my name is JOSE NUNEZ"),
        ("1 Wren Street, Salem, OR 97301", "return it to 1 Wren Street, Salem, OR 97301"),
        ("M-0000", "like M-0000"),
    ],
)
def test_an_allowed_value_is_never_masked(allowed, text):
    assert masked(text, patterns=MEMBER) != text
    assert masked(text, patterns=MEMBER, allow=[allowed]) == text


def test_an_allowed_word_does_not_uncover_the_values_that_contain_it():
    text = masked("I'm Nova Quist, nova@example.com. Thanks, Nova", allow=["Nova", "example.com"])
    assert text == "I'm Nova [PERSON_1], [EMAIL_1]. Thanks, Nova"


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("patterns.MEMBER = 'M-(\\d'", r"privacy\.patterns\.MEMBER: is not an RE2.*missing \)"),
        ("patterns.MEMBER = '(?<=M-)\\d+'", "no look-around"),
        ("patterns.MEMBER = '\\d*'", "matches empty text"),
        ('patterns.MEMBER = "\\bM-1"', "single quotes"),
        ("patterns.member2 = 'M'", r"privacy\.patterns\.member2: .*capitals and underscores"),
        ("allow = 'Acme'", r"privacy\.allow: is a list"),
        ("allow = ['--']", "1 to 24 words"),
    ],
)
def test_a_faulty_rule_is_named_with_its_remedy(lines, complaint):
    with pytest.raises(ChatgaugeError, match=complaint):
        parse_settings(f"[privacy]\n{lines}")
