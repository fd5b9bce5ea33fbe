"""Whether the assistant passed the chat to a person."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from pipeline.model.conversation import Message
from pipeline.prepare.signals.tool_errors import reports_failure
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import QUESTION

# "transfer_funds" moves money, and "transfer_to_billing_agent" is one bot calling another.
_TRANSFER_TOOL = re.compile(
    r"(?:transfer|hand_?(?:off|over)|connect|route|request|forward|assign|talk|speak).{0,12}"
    r"(?:human|(?<!de)live|person(?!al)|operator|representative|supervisor|staff|nurse|queue|to_?agent)"
    r"|^escalate|^(?:human_?|agent_?)?(?:hand_?(?:off|over)|escalation)$|^transfer_?(?:call|chat)",
    re.IGNORECASE,
)
_AT_ANY_TIME = frozenset(("hands_off",))
_AFTER_A_REQUEST = _AT_ANY_TIME | {"brings_someone"}
_NO_HAND_OFF = frozenset(("offers", "nobody_is_in", "connects_to_a_thing"))


def hand_off(
    messages: Sequence[Message], turns: Sequence[Turn], asked_at: int | None
) -> int | None:
    """The first message that shows it. `asked_at` is where the user first asked for a person."""
    found = list(_transfers(messages))
    for turn in turns:
        was_asked = asked_at in turn.user.messages
        if not was_asked and not turn.may_hand_off:
            continue
        says_so = partial(_announces, cues=_AFTER_A_REQUEST if was_asked else _AT_ANY_TIME)
        if says_so(turn.reply):
            found.append(turn.reply.message_with_most(says_so))
    return min(found, default=None)


def _announces(reply: Passage, cues: frozenset[str]) -> bool:
    for words, hits in reply.sentences():
        said = {hit.cue for hit in hits}
        if said & cues and words[-1] != QUESTION and said.isdisjoint(_NO_HAND_OFF):
            return True
    return False


def _transfers(messages: Sequence[Message]) -> Iterator[int]:
    """Messages that a person wrote, and calls to a transfer tool that did not fail."""
    for index, message in enumerate(messages):
        if message.get("human"):
            yield index
        elif message["role"] == "tool":
            if _is_transfer(message.get("name", "")) and not _failed(message):
                yield index
        elif calls := message.get("tool_calls"):
            for position, call in enumerate(calls, index + 1):
                result = messages[position : position + 1]
                if _is_transfer(call["function"]["name"]) and not any(map(_failed, result)):
                    yield index


@lru_cache(maxsize=1_024)
def _is_transfer(tool: str) -> bool:
    return bool(_TRANSFER_TOOL.search(tool))


def _failed(message: Message) -> bool:
    return message["role"] == "tool" and reports_failure(message["content"] or "")
