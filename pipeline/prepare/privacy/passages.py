"""Every piece of a conversation's text that can hold a personal value."""

from dataclasses import replace
from typing import Any

from pipeline.model.conversation import Conversation
from pipeline.prepare.privacy.fields import SPEAKER, TAGS
from pipeline.prepare.privacy.json_text import Change, Parsed, Path, parse, passages_in, rewritten
from pipeline.prepare.privacy.transcript import Passage


class EditableCopy:
    """A copy of a conversation, whose text is parsed once and can then be rewritten once."""

    def __init__(self, conversation: Conversation) -> None:
        self._fields: list[tuple[Any, str, Parsed]] = []  # a dict, a key and its value
        messages = [message.copy() for message in conversation.messages]
        for message in messages:
            if message["role"] == "user" and "name" in message:
                self._add(message, "name", path=SPEAKER)
            if message["content"]:
                self._add(message, "content", message["role"])
            if "tool_calls" in message:
                message["tool_calls"] = [call.copy() for call in message["tool_calls"]]
                for call in message["tool_calls"]:
                    call["function"] = call["function"].copy()
                    self._add(call["function"], "arguments")
        self._tags = [{"name": name, "value": value} for name, value in conversation.tags.items()]
        for tag in self._tags:
            self._add(tag, "name")
            self._add(tag, "value", path=(tag["name"],))
        self._copy = replace(conversation, messages=messages, outcomes=dict(conversation.outcomes))

    def _add(self, holder: Any, key: str, role: str = "data", path: Path = ()) -> None:
        document = TAGS if path else len(self._fields) + 1  # all the tags count as one record
        self._fields.append((holder, key, parse(holder[key], role, path, document)))

    def passages(self) -> list[Passage]:
        passages: list[Passage] = []
        for _, _, parsed in self._fields:
            passages += (parsed,) if isinstance(parsed, Passage) else passages_in(parsed)
        # JSON repeats its keys and values, and unlike a reply they mean the same everywhere.
        data = dict.fromkeys(passage for passage in passages if passage.role == "data")
        return [*(passage for passage in passages if passage.role != "data"), *data]

    def rewrite(self, change: Change) -> Conversation:
        for holder, key, parsed in self._fields:
            if (text := rewritten(parsed, change)) is not None:
                holder[key] = text
        self._copy.tags = {tag["name"]: tag["value"] for tag in self._tags}
        return self._copy
