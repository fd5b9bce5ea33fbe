"""Whole conversations as a list of messages: OpenAI chat, Anthropic, ShareGPT and their kin."""

from collections import deque
from itertools import count

from pipeline.ingest.canonical import FIELDS, BadRecord, to_conversation
from pipeline.ingest.documents.facts import CONVERSATION_KEYS, RATING_KEYS, facts_in, name_in
from pipeline.ingest.documents.place import Place
from pipeline.ingest.documents.shapes.messages import is_message
from pipeline.ingest.documents.shapes.payloads import system_message
from pipeline.ingest.documents.values import Record, as_list, as_record, decoded, first
from pipeline.ingest.items import Item
from pipeline.model.conversation import Message

_OTHER_LISTS = ("conversations", "conversation", "turns", "chat", "dialogue", "history", "contents")
_TIME_KEYS = ("created_at", "createdat", "timestamp", "start_time", "date")


def read(record: Record, place: Place) -> list[Item] | None:
    fields = {key.strip().lower(): value for key, value in record.items()}
    others = (key for key in _OTHER_LISTS if key in fields and _lists_messages(fields[key]))
    key = "messages" if "messages" in fields else next(others, None)
    if key is None or isinstance(decoded(fields[key]), str):  # a transcript in a table's row
        return None
    whole = {name: fields[name] for name in FIELDS if name in fields}
    for name in ("tags", "outcomes"):
        whole[name] = decoded(whole.get(name))
    listed = whole["messages"] = decoded(fields[key])
    is_sharegpt = isinstance(listed, list) and any("from" in as_record(m) for m in listed)
    if is_sharegpt:
        # A preference set keeps its last answer outside the list.
        chosen = [fields["chosen"]] if isinstance(fields.get("chosen"), dict) else []
        whole["messages"] = [_from_sharegpt(message) for message in [*listed, *chosen]]
    chat = to_conversation(whole, place.clock)
    if is_sharegpt:
        _pair_by_order(chat.messages)
    if chat.messages[0]["role"] != "system":
        chat.messages[:0] = system_message(first(fields, "system", "system_prompt"))

    own = {k: record[k] for k in (*CONVERSATION_KEYS, *RATING_KEYS, "userId") if k in record}
    facts = facts_in(as_record(fields.get("metadata")) | own)
    chat.id = chat.id or facts.id or name_in(as_record(fields.get("metadata")), "id") or ""
    if not first(fields, "started_at"):
        chat.started_at = place.time(fields, *_TIME_KEYS) or chat.started_at
    user = fields.get("user")
    named = name_in(user, "id") if isinstance(user, dict) else name_in(fields, "user")
    chat.user_id = chat.user_id or facts.user_id or named
    chat.agent, chat.task_id = chat.agent or facts.agent, chat.task_id or facts.task_id
    chat.tags, chat.outcomes = facts.tags | chat.tags, facts.outcomes | chat.outcomes
    return [chat]


def _lists_messages(value: object) -> bool:
    return any(map(is_message, as_list(value)[:3]))


def _from_sharegpt(message: object) -> object:
    if not isinstance(message, dict) or "from" not in message:
        return message
    if message["from"] == "function_call":
        if not isinstance(calls := decoded(message.get("value")), dict | list):
            raise BadRecord("a function_call is not JSON with a name and arguments")
        return {"role": "assistant", "content": None, "tool_calls": calls}
    return {"role": message["from"], **message}


def _pair_by_order(messages: list[Message]) -> None:
    """ShareGPT's calls have no ids."""
    numbers, unanswered = count(1), deque[str]()
    for message in messages:
        if "tool_calls" in message:
            calls = message["tool_calls"]
            unanswered = deque(call.setdefault("id", f"call_{next(numbers)}") for call in calls)
        elif message["role"] == "tool" and unanswered:
            message.setdefault("tool_call_id", unanswered.popleft())
