"""Every piece of a conversation's text that can hold a personal value."""

from dataclasses import replace
from typing import Any

from pipeline.model.conversation import Conversation
from pipeline.prepare.privacy.fields import SPEAKER, TAGS
from pipeline.prepare.privacy.json_text import Change, Document, Path, is_json, passage_of
from pipeline.prepare.privacy.transcript import Passage


class EditableCopy:
    """A copy of a conversation, whose text is parsed once and can then be rewritten once."""

    def __init__(self, conversation: Conversation) -> None:
        # Each with the dict and the key that hold it.
        self._texts: list[tuple[Any, str, Passage]] = []
        self._documents: list[tuple[Any, str, Document]] = []
        self._prose: list[Passage] = []
        self._data: list[Passage] = []
        messages = [message.copy() for message in conversation.messages]
        for message in messages:
            if "name" in message and message["role"] == "user":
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
        # All the tags count as one record.
        text, number = holder[key], TAGS if path else len(self._documents) + 1
        if is_json(text):
            document = Document(text, path, number)
            self._documents.append((holder, key, document))
            self._data += document.passages()
        else:
            passage = passage_of(text, role, path, number)
            self._texts.append((holder, key, passage))
            (self._data if role == "data" else self._prose).append(passage)

    def passages(self) -> list[Passage]:
        # JSON repeats its keys and values, and unlike a reply they mean the same everywhere.
        return [*self._prose, *dict.fromkeys(self._data)]

    def rewrite(self, change: Change) -> Conversation:
        for holder, key, passage in self._texts:
            if text := change(passage):
                holder[key] = text
        for holder, key, document in self._documents:
            if text := document.rewritten(change):
                holder[key] = text
        self._copy.tags = {tag["name"]: tag["value"] for tag in self._tags}
        return self._copy
