"""Simulates the traffic of a scenario, one conversation at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from pipeline.model.metric import NPS_METRIC
from pipeline.sample import raters
from pipeline.sample.catalogue import Intent, load_intents
from pipeline.sample.dialogue import Dialogue
from pipeline.sample.dice import Dice
from pipeline.sample.plot import choose_plot
from pipeline.sample.raters import Verdict
from pipeline.sample.scenario import Scenario
from pipeline.sample.slots import Slots
from pipeline.sample.transcript import Temperament, Transcript
from pipeline.sample.truth import true_findings

__all__ = ["Scenario", "Simulated", "Verdict", "simulate"]

_WEEKDAY_VOLUME = (1.22, 1.14, 1.08, 1.04, 0.98, 0.74, 0.8)  # from Monday; the mean is 1
_HOUR_VOLUME = (1, 1, 1, 1, 1, 2, 4, 8, 11, 12, 11, 9, 10, 9, 8, 7, 7, 7, 8, 8, 6, 4, 3, 2)
_HOURS = tuple(hour for hour, volume in enumerate(_HOUR_VOLUME) for _ in range(volume))
_TEMPERAMENTS: tuple[Temperament, ...] = ("plain", "terse", "chatty", "plain", "impatient", "terse")
_PLANS = ("solo", "duo", "solo", "family", "duo")
_CHANNELS = ("web", "web", "ios", "ios", "android")


@dataclass(frozen=True, slots=True)
class Simulated:
    conversation: dict[str, Any]  # in the canonical format, ready for JSON
    intent: str
    situation: str
    ending: str
    truth: dict[str, str]  # by metric; predicted_nps is what the user would answer in a survey
    verdicts: dict[str, Verdict]  # the simulated judge's, by metric
    personal: dict[str, str]  # by kind: the names, emails and so on that the messages contain
    faulty_message: int | None  # the number of the first one that fell short


def simulate(scenario: Scenario) -> Iterator[Simulated]:
    """Yield the scenario's conversations in time order, the same ones in every process."""
    intents = [intent for intent in load_intents() for _ in range(intent.share)]
    for offset in range(scenario.days):
        day = scenario.first_day + timedelta(offset)
        dice = Dice(f"{scenario.seed} {day}")
        prefix = f"sim-{scenario.seed}-{day:%y%m%d}"
        for number, second in enumerate(_start_times(scenario, day, dice), start=1):
            intent = dice.pick(intents)
            yield _simulate_one(scenario, f"{prefix}-{number:03}", intent, day, second, dice)


def _start_times(scenario: Scenario, day: date, dice: Dice) -> list[int]:
    volume = scenario.per_day * _WEEKDAY_VOLUME[day.weekday()] * (0.92 + 0.16 * dice.random())
    count = max(1, round(volume))
    return sorted(dice.pick(_HOURS) * 3600 + dice.between(0, 3599) for _ in range(count))


def _choose_user(scenario: Scenario, dice: Dice) -> int:
    # A fifth of the traffic comes from a small group of regulars.
    size = scenario.expected_conversations
    return dice.between(0, size // 15 if dice.chance(0.2) else size * 4)


def _simulate_one(
    scenario: Scenario, conversation_id: str, intent: Intent, day: date, second: int, dice: Dice
) -> Simulated:
    user = _choose_user(scenario, dice)
    gets_new_model = day >= scenario.rollout_day and dice.chance(0.5)
    model = scenario.new_model if gets_new_model else scenario.old_model
    plot = choose_plot(scenario, intent, model, day, dice)
    slots = Slots(dice, user, day)
    chat = Transcript(dice, slots, _TEMPERAMENTS[user % len(_TEMPERAMENTS)], second)
    dialogue = Dialogue(plot, chat)
    dialogue.play()

    findings = true_findings(dialogue)
    truth = {metric: finding.value for metric, finding in findings.items()}
    truth[NPS_METRIC] = str(raters.true_nps(int(truth["utility"]), dice))
    clear_cut = dialogue.asked_for_person or plot.ending in ("outage", "derailed")
    conversation = {
        "id": conversation_id,
        "started_at": chat.messages[0]["at"],
        "user_id": f"sim-user-{user}",
        "agent": intent.agent,
        "model": model,
        "tags": {"plan": _PLANS[user % len(_PLANS)], "channel": dice.pick(_CHANNELS)},
        "outcomes": {"resolved": plot.reaches_goal},
        "messages": chat.messages,
    }
    return Simulated(
        conversation=conversation,
        intent=intent.name,
        situation=plot.situation.name,
        ending=plot.ending,
        truth=truth,
        verdicts=raters.judge(findings, clear_cut, dice),
        personal=slots.personal(),
        faulty_message=dialogue.faulty_message,
    )
