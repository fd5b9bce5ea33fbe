"""Turns a record in the canonical shape into a Conversation, or says what is wrong with it."""

import dataclasses
import math
from datetime import datetime
from typing import Any, get_args

from pipeline.ingest.documents.shapes.messages import (
    UNKNOWN_ROLE,
    has_body,
    read_message,
    read_messages,
    role_of,
)
from pipeline.ingest.documents.shapes.parts import is_part, tool_call
from pipeline.ingest.documents.values import as_text, first, is_true
from pipeline.ingest.items import BadRecord as BadRecord
from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Conversation, Message, Role, ToolCall

MAX_MESSAGES = 20_000
MAX_NAME_CHARS = 500
FIELDS = frozenset(field.name for field in dataclasses.fields(Conversation))

_USUAL_KEYS = FIELDS.union(Message.__annotations__, ToolCall.__annotations__, ["arguments"])
_OUR_ROLES = get_args(Role)
_TIME_KEYS = ("at", "timestamp", "created_at", "createdat", "sent_at", "time")
_NO_ANSWER = (None, "", "N/A", "n/a", "NA", "null", "None")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def to_conversation(record: object, clock: Clock) -> Conversation:
    fields = _object(record, "the line")
    listed = fields.get("messages")
    if not isinstance(listed, list):
        raise BadRecord("messages is missing" if listed is None else "messages is not a list")
    if not listed:
        raise BadRecord("messages is empty")
    if len(listed) > MAX_MESSAGES:
        raise BadRecord(f"has more than {MAX_MESSAGES:,} messages")
    messages: list[Message] = []
    for number, message in enumerate(listed, 1):
        try:
            # Most messages of most files are ours already, or nearly.
            if type(message) is dict and message.get("role") in _OUR_ROLES:
                role, text = message["role"], message.get("content")
                size = len(message) if type(text) is str else 0
                if size == 2:
                    messages.append({"role": role, "content": text})
                    continue
                if size == 3 and (at := read_time(message, "at", clock)):
                    messages.append({"role": role, "content": text, "at": at})
                    continue
            messages += _messages(message, clock)
        except BadRecord as error:
            raise BadRecord(f"message {number}: {error}") from None
    if not messages:
        raise BadRecord("has no message with text")
    started_at = read_time(fields, "started_at", clock)
    return Conversation(
        id=read_name(fields, "id") or "",
        started_at=started_at or min((m["at"] for m in messages if "at" in m), default=None),
        user_id=read_name(fields, "user_id"),
        agent=read_name(fields, "agent"),
        model=read_name(fields, "model"),
        task_id=read_name(fields, "task_id"),
        tags=_tags(fields.get("tags") or {}),
        outcomes=_outcomes(fields.get("outcomes") or {}),
        messages=messages,
    )


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadRecord(f"{what} is not a JSON object")
    if value.keys() <= _USUAL_KEYS:
        return value
    return {name.strip().lower(): item for name, item in value.items()}


def _messages(value: object, clock: Clock) -> list[Message]:
    fields = _object(value, "it")
    role = role_of(fields)
    if role is None and "role" not in fields and is_part(fields):
        return read_messages([fields], "assistant")  # an item of the Responses API
    if role is None:
        raise BadRecord(UNKNOWN_ROLE)
    content, calls = fields.get("content"), fields.get("tool_calls") or fields.get("function_call")
    if not ("content" in fields or calls or has_body(fields) or "refusal" in fields):
        raise BadRecord("content is missing")
    if "role" in fields and (type(content) is str or (calls and content is None)):
        messages: list[Message] = [{"role": role, "content": content}]
        if calls:
            listed = calls if isinstance(calls, list) else [calls]
            messages[0]["tool_calls"] = [_call(call) for call in listed]
        if call_id := read_name(fields, "tool_call_id"):
            messages[0]["tool_call_id"] = call_id
    else:
        messages = read_message(fields, role)
    key = next(filter(fields.__contains__, _TIME_KEYS), "at")
    at, name = read_time(fields, key, clock), read_name(fields, "name")
    for message in messages:
        if name and message["role"] == role:
            message["name"] = name
        if at:
            message["at"] = at
        if message["role"] == "assistant" and "human" in fields and is_true(fields["human"]):
            message["human"] = True
    return messages


def _call(value: object) -> ToolCall:
    fields = _object(value, "a tool call")
    function = _object(fields.get("function", fields), "a tool call's function")
    name = read_name(function, "name")
    if name is None:
        raise BadRecord("a tool call has no name")
    return tool_call(name, first(function, "arguments", "args"), read_name(fields, "id"))


def read_name(fields: dict[str, Any], field: str) -> str | None:
    value = fields.get(field)
    if type(value) is str and len(value) <= MAX_NAME_CHARS:
        return value.strip() or None
    if value is None or value != value:  # data frames write NaN for an empty cell
        return None
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) not in (str, int, float):
        raise BadRecord(f"{field} is not text")
    if len(text := str(value).strip()) > MAX_NAME_CHARS:
        raise BadRecord(f"{field} is longer than {MAX_NAME_CHARS} characters")
    return text or None


def read_time(fields: dict[str, Any], field: str, clock: Clock) -> datetime | None:
    value = fields.get(field)
    if value is None or value == "" or value != value:
        return None
    try:
        return clock.read(value)
    except UnreadableTime as error:
        raise BadRecord(f"{field} {error}") from None


def _tags(tags: object) -> dict[str, str]:
    if isinstance(tags, list):
        return {as_text(tag): "true" for tag in tags}
    if not isinstance(tags, dict):
        raise BadRecord("tags is not a JSON object")
    return {name: as_text(value) for name, value in tags.items() if value is not None}


def _outcomes(outcomes: object) -> dict[str, bool | int | float]:
    if not isinstance(outcomes, dict):
        raise BadRecord("outcomes is not a JSON object")
    known = {
        name: value
        for name, value in outcomes.items()
        if value not in _NO_ANSWER and value == value
    }
    return {name: read_outcome(value) for name, value in known.items()}


def read_outcome(value: Any) -> bool | int | float:
    try:
        if isinstance(value, str):
            word = value.strip().lower()
            value = _TRUTHS[word] if word in _TRUTHS else (int if word.isdecimal() else float)(word)
        if isinstance(value, int | float) and math.isfinite(value):
            return value
    except (ValueError, OverflowError):
        pass
    raise BadRecord("an outcome is not true, false or a number; put text under tags")
