from collections import Counter

from pipeline.sample.catalogue import load_intents

INTENTS = load_intents()
SITUATIONS = [situation for intent in INTENTS for situation in intent.situations]


def test_there_are_well_over_a_hundred_distinct_situations() -> None:
    assert len({situation.goal for situation in SITUATIONS}) == len(SITUATIONS) >= 125
    assert len({situation.name for situation in SITUATIONS}) == len(SITUATIONS)


def test_ten_intents_and_four_agents_share_all_the_traffic() -> None:
    assert len(INTENTS) == 10
    assert len({intent.agent for intent in INTENTS}) == 4
    assert sum(intent.share for intent in INTENTS) == 100


def test_every_situation_has_two_phrasings_and_two_ways_to_fall_short() -> None:
    assert [s.name for s in SITUATIONS if len(s.asks) < 2 or len(s.shortfalls) < 2] == []


def test_every_ending_has_a_reason_of_its_own_without_slots() -> None:
    reasons = Counter(
        reply.reason for s in SITUATIONS for reply in (s.good, *s.shortfalls.values())
    )
    assert [reason for reason, uses in reasons.items() if uses > 1 or "{" in reason] == []
