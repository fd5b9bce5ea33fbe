"""Decides how a conversation goes. The planted effects act here."""

from dataclasses import dataclass
from datetime import date

from pipeline.sample.catalogue import Intent, Reply, Situation
from pipeline.sample.dice import Dice
from pipeline.sample.scenario import Scenario

# The user gets what they came for, with a flaw on the way.
BLEMISHES = ("asked_again", "detour", "wall_of_text", "loose_end")

_BLEMISH_RATE = 0.3
_OUTAGE_RATE = 0.015
_INCIDENT_OUTAGE_RATE = 0.75
_MODEL_EFFECT = 0.33  # on the share of conversations that fall short


@dataclass(frozen=True, slots=True)
class Plot:
    intent: Intent
    situation: Situation
    ending: str  # good, outage, derailed, pretended, a blemish, or one of the situation's own
    mistaken_for: Reply  # used by detour and derailed

    @property
    def reaches_goal(self) -> bool:
        return self.ending == "good" or self.ending in BLEMISHES


def choose_plot(scenario: Scenario, intent: Intent, model: str, day: date, dice: Dice) -> Plot:
    situation = dice.pick(intent.situations)
    in_incident = intent.agent == scenario.incident_agent and day in scenario.incident_days
    if dice.chance(_INCIDENT_OUTAGE_RATE if in_incident else _OUTAGE_RATE):
        ending = "outage"
    elif dice.chance(_shortfall_rate(scenario, intent, model)):
        ending = _choose_shortfall(situation, dice)
    else:
        ending = dice.pick(BLEMISHES) if dice.chance(_BLEMISH_RATE) else "good"
    return Plot(intent, situation, ending, dice.pick(intent.mistaken_for))


def _shortfall_rate(scenario: Scenario, intent: Intent, model: str) -> float:
    if scenario.planted and model == scenario.new_model:
        if intent.name == scenario.helped_intent:
            return intent.shortfall_rate - _MODEL_EFFECT
        if intent.name == scenario.hurt_intent:
            return intent.shortfall_rate + _MODEL_EFFECT
    return intent.shortfall_rate


def _choose_shortfall(situation: Situation, dice: Dice) -> str:
    if dice.chance(0.05):
        return "derailed"
    if situation.action and dice.chance(0.06):
        return "pretended"
    # An honest partial job is the commonest way to fall short.
    if "partial" in situation.shortfalls and dice.chance(0.25):
        return "partial"
    return dice.pick(list(situation.shortfalls))
