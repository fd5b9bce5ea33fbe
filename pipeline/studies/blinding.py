"""Turns pairs into cases that tell nothing of who wrote what."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import Key
from pipeline.model.prepared import Masked
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.model.study import LABELS, Case, CaseKey, Label, Pair, Sealed
from pipeline.prepare.privacy.again import Remasker
from pipeline.studies.names import NameRemover

ANONYMISATION = (
    "Names of known models and makers, and of the two sides, are removed. A self-introduction or "
    "signature is dropped; any other name becomes [AI], whichever it was.",
    "Personal data is masked in the context and both responses together, in the order shown, so "
    "that a value has one placeholder and its number says nothing of the side.",
    "Times, speakers' names, tool call ids, the spacing of tool arguments, <think> blocks and each "
    "side's own system messages are dropped.",
)
RANDOMISATION = (
    "Prompts are numbered in the order of SHA-256 of '<seed> order <position>', the position being "
    "from 0 in the order of the input. Ranked by SHA-256 of '<seed> place <number>', they then "
    "take turns in which side is A; the side that starts is the seed modulo 2."
)

_THINKING = re.compile(r"\A\s*<(think|thinking|reasoning)>.*?</\1>", re.S)


def shuffled(seed: int, purpose: str, items: Iterable[int]) -> list[int]:
    # A digest, not a library's generator: anyone can repeat it from the record, in any language.
    return sorted(items, key=lambda item: sha256(f"{seed} {purpose} {item}".encode()).digest())


def names_of(sealed: Sealed) -> NameRemover:
    endpoints = sealed.generation.endpoints if sealed.generation else ()
    names = [*sealed.sides, *(endpoint.model for endpoint in endpoints)]
    return NameRemover(names, are_models=sealed.by == "model")


class Blinder:
    def __init__(self, names: NameRemover, key: Key, privacy: PrivacySettings) -> None:
        self.names = names
        self._remasker = Remasker(key, privacy)

    def cases(self, pairs: Sequence[Pair], seed: int) -> list[tuple[Case, CaseKey, dict[str, str]]]:
        """Each with its key and its placeholders."""
        ranked = shuffled(seed, "place", range(1, len(pairs) + 1))
        is_swapped = {number: (rank + seed) % 2 == 1 for rank, number in enumerate(ranked)}
        return [
            self._case(number, pairs[position], ("B", "A") if is_swapped[number] else LABELS)
            for number, position in enumerate(shuffled(seed, "order", range(len(pairs))), 1)
        ]

    def prompt(self, pair: Pair) -> Pair:
        """As it may be sent to an endpoint, or written to a file."""
        case = Case(number=0, context=pair.context, facts=pair.facts, responses={})
        case, known, _ = self.clean(case, pair.placeholders)
        return replace(pair, context=case.context, facts=case.facts, placeholders=known)

    def text(self, text: str) -> str:
        """For what belongs to no one case."""
        return self.mask(self.names.replace(text))

    def mask(self, text: str) -> str:
        nothing = Masked(Conversation(messages=[]), b"", {})
        return self._remasker.remask(nothing, [text])[1][0]

    def clean(
        self, case: Case, known: dict[str, str], notes: Sequence[str] = ()
    ) -> tuple[Case, dict[str, str], list[str]]:
        """The case, its placeholders and the notes on it. Names go first: the masker would take
        some for people's and leave others, which would tell the sides apart."""
        facts: Message = {"role": "system", "content": case.facts}
        parts = [
            [_tidied(message, self.names.replace) for message in part]
            for part in ([facts, *case.context], *case.responses.values())
        ]
        whole = Conversation(messages=[message for part in parts for message in part])
        masked, notes = self._remasker.remask(Masked(whole, b"", known), notes)
        messages = iter(masked.conversation.messages)
        (facts, *context), *responses = ([next(messages) for _ in part] for part in parts)
        case = replace(
            case,
            context=context,
            facts=facts["content"] or "",
            responses=dict(zip(case.responses, responses, strict=True)),
        )
        return case, masked.placeholders, notes

    def _without_self_talk(self, messages: Sequence[Message]) -> list[Message]:
        return [
            {**one, "content": self.names.from_answer(_THINKING.sub("", one["content"] or ""))}
            if one["role"] == "assistant"
            else one
            for one in messages
            if one["role"] != "system"
        ]

    def _case(
        self, number: int, pair: Pair, labels: tuple[Label, Label]
    ) -> tuple[Case, CaseKey, dict[str, str]]:
        shown = Case(
            number=number,
            context=pair.context,
            facts=pair.facts,
            responses={
                label: self._without_self_talk(pair.responses[labels.index(label)].messages)
                for label in LABELS
            },
            is_partial=any(response.is_partial for response in pair.responses),
        )
        case, known, _ = self.clean(shown, pair.placeholders)
        key = CaseKey(
            labels=labels,
            reference=pair.reference,
            intent=pair.intent,
            conversation_ids=pair.conversation_ids,
            usage=tuple(response.usage for response in pair.responses),
        )
        return case, key, known


def _tidied(message: Message, change: Callable[[str], str]) -> Message:
    """Only what is shown is kept. An id such as toolu_01 would name the maker by itself."""
    tidy: Message = {"role": message["role"], "content": change(message["content"] or "").strip()}
    if message.get("human"):
        tidy["human"] = True
    if calls := message.get("tool_calls"):
        tidy["tool_calls"] = [
            {
                "type": "function",
                "function": {
                    "name": change(call["function"]["name"]),
                    "arguments": change(_evenly_spaced(call["function"]["arguments"])),
                },
            }
            for call in calls
        ]
    return tidy


def _evenly_spaced(arguments: str) -> str:
    with suppress(ValueError, RecursionError):
        return json.dumps(json.loads(arguments), ensure_ascii=False, sort_keys=True)
    return arguments
