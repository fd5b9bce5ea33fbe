"""The parts of a conversation that the learner reads."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.model.conversation import Message

LEAD_MESSAGES = 3
# What a message is about shows in its start, and the cost of reading stays bounded.
MESSAGE_CHARS = 400
WHOLE_CHARS = 3_000


class Texts(NamedTuple):
    opening: str  # said before the assistant could steer
    lead: str  # the user's first few messages
    whole: str


def texts_of(opening: str, messages: Sequence[Message]) -> Texts:
    lead, whole, size = [opening], [], 0
    for message in messages:
        if message["role"] == "system":
            continue
        text = (message["content"] or "")[:MESSAGE_CHARS]
        if message["role"] == "user" and len(lead) <= LEAD_MESSAGES:
            lead.append(text)
        whole.append(text)
        if "tool_calls" in message:
            whole += [call["function"]["name"] for call in message["tool_calls"]]
        if (size := size + len(text)) >= WHOLE_CHARS:
            break
    return Texts(opening, "\n".join(lead), "\n".join(whole))


def texts_of_example(text: str) -> Texts:
    return Texts(text, text, text)
