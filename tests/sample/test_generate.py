import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from statistics import fmean, mean, variance

import pytest
from pydantic import TypeAdapter

from pipeline.model.conversation import Conversation
from pipeline.sample.catalogue import load_intents
from pipeline.sample.generate import Scenario, Simulated, simulate

SCENARIO = Scenario()
CRITERIA = (
    "relevant",
    "context_aware",
    "well_formatted",
    "accurate",
    "proper_execution",
    "task_completed",
)
# In standard errors. Chance passes it about once in a thousand comparisons.
CLEAR = 3.3


@pytest.fixture(scope="module")
def planted() -> list[Simulated]:
    return list(simulate(SCENARIO))


@pytest.fixture(scope="module")
def unplanted() -> list[Simulated]:
    return list(simulate(replace(SCENARIO, planted=False)))


def day_of(chat: Simulated) -> date:
    return date.fromisoformat(chat.conversation["started_at"][:10])


def text_of(chat: Simulated) -> str:
    messages = chat.conversation["messages"]
    return "\n".join(m["content"] or m["tool_calls"][0]["function"]["arguments"] for m in messages)


def utility_gap(before: Iterable[Simulated], after: Iterable[Simulated]) -> float:
    """How far the judge's utility rose, in standard errors."""
    a, b = ([int(chat.verdicts["utility"].value) for chat in side] for side in (before, after))
    return float((mean(b) - mean(a)) / (variance(a) / len(a) + variance(b) / len(b)) ** 0.5)


def clear_model_effects(chats: list[Simulated]) -> dict[str, str]:
    effects = {}
    for intent in load_intents():
        rivals = [c for c in chats if c.intent == intent.name and day_of(c) >= SCENARIO.rollout_day]
        gap = utility_gap(
            (chat for chat in rivals if chat.conversation["model"] == SCENARIO.old_model),
            (chat for chat in rivals if chat.conversation["model"] == SCENARIO.new_model),
        )
        if abs(gap) > CLEAR:
            effects[intent.name] = "helped" if gap > 0 else "hurt"
    return effects


def agents_hit_by_the_incident(chats: list[Simulated]) -> set[str]:
    hit = set()
    for agent in {intent.agent for intent in load_intents()}:
        # Since the rollout only, so that the change of model is not taken for an incident.
        own = [
            chat
            for chat in chats
            if chat.conversation["agent"] == agent and day_of(chat) >= SCENARIO.rollout_day
        ]
        usual = (chat for chat in own if day_of(chat) not in SCENARIO.incident_days)
        during = (chat for chat in own if day_of(chat) in SCENARIO.incident_days)
        if utility_gap(usual, during) < -CLEAR:
            hit.add(agent)
    return hit


def test_conversations_are_canonical_unique_and_in_time_order(planted: list[Simulated]) -> None:
    conversations = [chat.conversation for chat in planted]
    TypeAdapter(list[Conversation]).validate_json(json.dumps(conversations))
    starts = [conversation["started_at"] for conversation in conversations]
    assert starts == sorted(starts)
    assert len({conversation["id"] for conversation in conversations}) == len(conversations)
    assert (day_of(planted[0]), day_of(planted[-1])) == (SCENARIO.first_day, SCENARIO.last_day)


def test_a_conversation_has_one_to_eight_turns_and_its_clock_runs_forward(
    planted: list[Simulated],
) -> None:
    turn_counts = set()
    for chat in planted:
        messages = chat.conversation["messages"]
        times = [datetime.fromisoformat(message["at"]) for message in messages]
        assert times == sorted(times)
        turn_counts.add(len(re.findall("u+", "".join(message["role"][0] for message in messages))))
    assert set(range(1, 7)) <= turn_counts <= set(range(1, 9))


def test_no_slot_is_left_unfilled_and_tools_speak_json(planted: list[Simulated]) -> None:
    for chat in planted:
        for message in chat.conversation["messages"]:
            if message["role"] == "tool":
                assert json.loads(message["content"])
            for call in message.get("tool_calls", []):
                assert json.loads(call["function"]["arguments"])
        assert not re.search(r"\{\w+\}", text_of(chat))


def test_the_default_scenario_tells_every_situation(planted: list[Simulated]) -> None:
    written = {situation.name for intent in load_intents() for situation in intent.situations}
    assert {chat.situation for chat in planted} == written


def test_personal_values_are_in_the_messages_and_never_in_a_reason(
    planted: list[Simulated],
) -> None:
    assert {"name", "email", "phone", "order"} <= {k for chat in planted for k in chat.personal}
    for chat in planted:
        text = text_of(chat)
        reasons = " ".join(verdict.reason for verdict in chat.verdicts.values())
        for value in chat.personal.values():
            assert value in text
            assert value not in reasons


def test_verdicts_use_every_valid_value_and_no_other(planted: list[Simulated]) -> None:
    def values(metric: str) -> set[str]:
        return {chat.verdicts[metric].value for chat in planted}

    assert values("utility") == {"-1", "0", "1", "2", "3"}
    assert values("predicted_nps") <= {str(score) for score in range(11)}
    for criterion in CRITERIA:
        assert values(criterion) - {"not_applicable"} == {"success", "fail"}
    assert all(v.reason and 0 < v.confidence <= 1 for c in planted for v in c.verdicts.values())


def test_the_judge_is_a_little_generous_and_at_most_a_point_off(planted: list[Simulated]) -> None:
    errors = [int(c.verdicts["utility"].value) - int(c.truth["utility"]) for c in planted]
    assert set(errors) == {-1, 0, 1}
    assert 0.05 < mean(errors) < 0.3


def test_the_new_model_gets_half_the_traffic_from_the_rollout_on(planted: list[Simulated]) -> None:
    def new_share(chats: Iterable[Simulated]) -> float:
        return fmean(chat.conversation["model"] == SCENARIO.new_model for chat in chats)

    assert new_share(chat for chat in planted if day_of(chat) < SCENARIO.rollout_day) == 0
    assert 0.45 < new_share(c for c in planted if day_of(c) >= SCENARIO.rollout_day) < 0.55


def test_the_new_model_helps_one_intent_and_hurts_another(planted: list[Simulated]) -> None:
    expected = {SCENARIO.helped_intent: "helped", SCENARIO.hurt_intent: "hurt"}
    assert clear_model_effects(planted) == expected


def test_the_incident_hits_one_agent(planted: list[Simulated]) -> None:
    assert agents_hit_by_the_incident(planted) == {SCENARIO.incident_agent}


def test_nothing_is_found_when_nothing_is_planted(unplanted: list[Simulated]) -> None:
    assert clear_model_effects(unplanted) == {}
    assert agents_hit_by_the_incident(unplanted) == set()


def test_weekends_are_quieter_than_mondays(planted: list[Simulated]) -> None:
    by_weekday = Counter(day_of(chat).weekday() for chat in planted)
    assert by_weekday[5] < 0.8 * by_weekday[0]


@pytest.mark.parametrize("days", [1, 2, 9])
def test_a_short_period_has_traffic_on_every_day(days: int) -> None:
    scenario = Scenario(days=days, per_day=1)
    seen = {day_of(chat) for chat in simulate(scenario)}
    assert len(seen) == days
    assert {scenario.rollout_day, *scenario.incident_days} <= seen


def test_a_misspelt_planted_effect_is_refused_rather_than_left_out() -> None:
    with pytest.raises(ValueError, match="hurt_intent"):
        Scenario(hurt_intent="billing")
