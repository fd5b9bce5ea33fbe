"""Simulated prompts with two sides' replies, and simulated opinions of them."""

import json
from dataclasses import dataclass

from pipeline.model.study import SCORES, Confidence, Pair, Response
from pipeline.sample.catalogue import Situation, load_intents
from pipeline.sample.dice import Dice
from pipeline.sample.scenario import Scenario
from pipeline.sample.slots import Slots

POLICY = """\
State only what the supplied facts support.
Do what the facts allow yourself, and do not send the customer to a form or a page for it.
Promise no refund, date or result that the facts do not back.
Offer a person when the matter cannot be settled in the chat."""

# The dimensions that each kind of reply loses on.
_WEAK = {
    "good": (),
    "partial": ("actionability", "escalation_quality", "policy_compliance"),
    "vague": ("actionability", "clarity", "relevance"),
    "ignored": ("relevance", "actionability"),
    "invented": ("factual_correctness", "appropriate_uncertainty", "unsupported_promises"),
}
_FALLS_SHORT = (0.65, 0.2)  # the old model, the new


@dataclass(frozen=True)
class Planted:
    """A pair, with the kind of each side's reply and what is to be said of it."""

    pair: Pair
    kinds: tuple[str, ...]
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class Opinion:
    scores: list[dict[str, int]]  # in the sides' order
    side: int | None
    reason: str
    confidence: Confidence


def simulate_pairs(scenario: Scenario, dice: Dice, count: int, skip: int = 0) -> list[Planted]:
    """One situation of each intent, then another of each."""
    intents = load_intents()
    planted = []
    for number in range(skip, skip + count):
        intent = intents[number % len(intents)]
        situation = intent.situations[number // len(intents) % len(intent.situations)]
        slots = Slots(dice, number, scenario.last_day)
        planted.append(_planted(str(number), intent.name, situation, slots, dice))
    return planted


def simulate_opinion(planted: Planted, dimensions: list[str], dice: Dice) -> Opinion:
    scores = [
        {
            name: min(dice.between(1, 3) if name in _WEAK[kind] else dice.between(4, 6), SCORES[-1])
            for name in dimensions
        }
        for kind in planted.kinds
    ]
    lead = sum(scores[1].values()) - sum(scores[0].values())
    if abs(lead) < 3:
        return Opinion(scores, None, "The two are about as useful to this customer.", "medium")
    side = int(lead > 0)
    if planted.kinds[1 - side] == "good":
        return Opinion(scores, side, "Both are right; this one reads a little better.", "low")
    reason = f"The other response: {planted.remarks[1 - side]}"
    return Opinion(scores, side, reason, "high" if abs(lead) > 6 else "low")


def _planted(
    reference: str, intent: str, situation: Situation, slots: Slots, dice: Dice
) -> Planted:
    replies = {"good": situation.good} | {
        kind: reply for kind, reply in situation.shortfalls.items() if kind in _WEAK
    }
    short = [kind for kind in replies if kind != "good"]
    kinds = [dice.pick(short) if short and dice.chance(rate) else "good" for rate in _FALLS_SHORT]
    texts = [replies[kind].text.format_map(slots).replace("**", "") for kind in kinds]
    if kinds[0] == kinds[1]:  # two models never agree word for word
        texts[dice.between(0, 1)] += " Is there anything else that I can help with?"
    facts = json.loads(situation.facts.format_map(slots))
    pair = Pair(
        reference=reference,
        intent=intent,
        context=[{"role": "user", "content": dice.pick(situation.asks).format_map(slots)}],
        facts="\n".join(
            f"{k.replace('_', ' ').capitalize()}: {_words(v)}" for k, v in facts.items()
        ),
        responses=tuple(Response([{"role": "assistant", "content": text}]) for text in texts),
    )
    return Planted(pair, tuple(kinds), tuple(replies[kind].reason for kind in kinds))


def _words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)
