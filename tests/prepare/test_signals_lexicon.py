import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.prepare.signals.lexicon import Lexicon
from pipeline.prepare.signals.words import split_words

LEXICON = Lexicon(
    {
        "mood": """
@very = very|at_all
[unhappy]
frustr*; isnt @very? helpful; waste ~ time; . typical .; problem
[harmless]
no problem
""",
        "other": "[denial]\nno",
    }
)


def cues(text: str) -> list[str]:
    return [hit.cue for hit in LEXICON.find(split_words(text))]


@pytest.mark.parametrize(
    "text",
    [
        "So FRUSTRATING",
        "that isn’t helpful",
        "it is not at all helpful",
        "a waste of my time",
        "Ha. Typical",
    ],
)
def test_a_phrase_is_found_in_each_of_its_forms(text: str) -> None:
    assert cues(text) == ["unhappy"]


@pytest.mark.parametrize(
    "text", ["a typical day", "what a waste. Time to go", "waste a b c d time"]
)
def test_a_phrase_keeps_to_its_clause_and_its_reach(text: str) -> None:
    assert cues(text) == []


def test_a_longer_phrase_hides_a_shorter_one_of_its_own_file_only() -> None:
    assert cues("no problem") == ["harmless", "denial"]


def test_shorthand_accents_and_stretched_words_have_one_spelling() -> None:
    assert split_words("Plz, ughhh… déjà [ORDER_1]?!") == [
        ".",
        "please",
        ",",
        "ugh",
        ".",
        "deja",
        "[order_1]",
        "?",
    ]


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.sampled_from(["frustrated", "is not", "very", "helpful", "waste", "time", "."])))
def test_the_quick_check_never_rules_out_a_cue_that_is_there(parts: list[str]) -> None:
    text = " ".join(parts)
    assert "unhappy" not in cues(text) or LEXICON.may_find(
        frozenset({"unhappy"}), split_words(text)
    )
