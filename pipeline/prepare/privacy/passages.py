"""Every piece of a conversation's text that can hold a personal value."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from pipeline.model.conversation import Conversation, Message
from pipeline.prepare.privacy.fields import SPEAKER
from pipeline.prepare.privacy.json_text import Path, rewrite
from pipeline.prepare.privacy.transcript import Passage


def passages_of(conversation: Conversation) -> list[Passage]:
    passages: list[Passage] = []
    rewrite_conversation(conversation, passages.append)
    # JSON repeats its keys and values, and unlike a reply they mean the same wherever they stand.
    data = dict.fromkeys(passage for passage in passages if passage.role == "data")
    return [*(passage for passage in passages if passage.role != "data"), *data]


def rewrite_conversation(
    conversation: Conversation, change: Callable[[Passage], str | None]
) -> Conversation:
    """Copy the conversation. `change` gives a passage's new text, or None to leave it as it is."""
    documents = count(1)

    def rewritten(text: str, role: str = "data", path: Path = ()) -> str:
        if text[:1].isalpha() and "\\u" not in text:
            return change(Passage(composed(text), role, path)) or text
        document = next(documents)

        def change_part(part: str, at: Path, is_json: bool) -> str:
            place = ("data", at, document if at else 0) if is_json else (role, at, 0)
            return change(Passage(composed(part), *place)) or part

        return rewrite(text, change_part, path)

    messages: list[Message] = []
    for original in conversation.messages:
        message = original.copy()
        if message["role"] == "user" and "name" in message:
            message["name"] = rewritten(message["name"], path=SPEAKER)
        if message["content"]:
            message["content"] = rewritten(message["content"], message["role"])
        if "tool_calls" in message:
            message["tool_calls"] = [call.copy() for call in message["tool_calls"]]
            for call in message["tool_calls"]:
                function = call["function"] = call["function"].copy()
                function["arguments"] = rewritten(function["arguments"])
        messages.append(message)
    tags = {
        rewritten(name): rewritten(value, path=(name,)) for name, value in conversation.tags.items()
    }
    return replace(conversation, messages=messages, tags=tags, outcomes=dict(conversation.outcomes))


def composed(text: str) -> str:
    """Join accents to their letters, so that they do not split a word."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)
