"""Turns a record in the canonical shape into a Conversation, or says what is wrong with it."""

import json
import math
from datetime import datetime
from typing import Any

from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Conversation, Message, Role, ToolCall

MAX_MESSAGES = 20_000
MAX_NAME_CHARS = 500

_ROLES: dict[str, Role] = {
    "user": "user",
    "assistant": "assistant",
    "system": "system",
    "developer": "system",
    "tool": "tool",
    "function": "tool",
}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class BadRecord(ValueError):
    """Names the field and the fault. It never quotes a value: that is not de-identified yet."""


def to_conversation(record: object, clock: Clock) -> Conversation:
    fields = _object(record, "the line")
    listed = fields.get("messages")
    if not isinstance(listed, list):
        raise BadRecord("messages is missing" if listed is None else "messages is not a list")
    if not listed:
        raise BadRecord("messages is empty")
    if len(listed) > MAX_MESSAGES:
        raise BadRecord(f"has more than {MAX_MESSAGES:,} messages")
    messages = []
    for number, message in enumerate(listed, 1):
        try:
            messages.append(_message(message, clock))
        except BadRecord as error:
            raise BadRecord(f"message {number}: {error}") from None
    started_at = _time(fields, "started_at", clock)
    return Conversation(
        id=_name(fields, "id") or "",
        started_at=started_at or min((m["at"] for m in messages if "at" in m), default=None),
        user_id=_name(fields, "user_id"),
        agent=_name(fields, "agent"),
        model=_name(fields, "model"),
        task_id=_name(fields, "task_id"),
        tags=_tags(fields.get("tags") or {}),
        outcomes=_outcomes(fields.get("outcomes") or {}),
        messages=messages,
    )


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadRecord(f"{what} is not a JSON object")
    return {name.strip().lower(): item for name, item in value.items()}


def _message(value: object, clock: Clock) -> Message:
    fields = value if isinstance(value, dict) and "role" in value else _object(value, "it")
    role = _ROLES.get(str(fields.get("role")).strip().lower())
    if role is None:
        raise BadRecord("role is not user, assistant, system or tool")
    content = fields.get("content")
    message: Message = {
        "role": role,
        "content": content if type(content) is str else _text(content),
    }
    if len(fields) == 2 and "content" in fields:
        return message
    if content is None and isinstance(fields.get("refusal"), str):
        message["content"] = fields["refusal"]
    if calls := fields.get("tool_calls") or fields.get("function_call"):
        message["tool_calls"] = [_call(c) for c in (calls if isinstance(calls, list) else [calls])]
    elif "content" not in fields and message["content"] is None:
        raise BadRecord("content is missing")
    if name := _name(fields, "name"):
        message["name"] = name
    if call_id := _name(fields, "tool_call_id"):
        message["tool_call_id"] = call_id
    if at := _time(fields, "at", clock):
        message["at"] = at
    return message


def _text(content: object) -> str | None:
    if content is None:
        return None
    if isinstance(content, list) and all(map(_is_part, content)):
        return "\n".join(map(_part_text, content))
    return _as_text(content)  # a tool's result, kept as the object that it was


def _is_part(part: object) -> bool:
    kind = str(part.get("type")) if isinstance(part, dict) else ""
    return isinstance(part, str) or kind.endswith(
        ("text", "refusal", "image", "image_url", "audio", "file")
    )


def _part_text(part: Any) -> str:
    if isinstance(part, str):
        return part
    text = part.get("text", part.get("refusal"))
    return f"[{part['type']}]" if text is None else _as_text(text)


def _call(value: object) -> ToolCall:
    fields = _object(value, "a tool call")
    function = _object(fields.get("function", fields), "a tool call's function")
    name = _name(function, "name")
    if name is None:
        raise BadRecord("a tool call has no name")
    arguments = _as_text(function.get("arguments") or "")
    call: ToolCall = {"type": "function", "function": {"name": name, "arguments": arguments}}
    if id_ := _name(fields, "id"):
        call["id"] = id_
    return call


def _name(fields: dict[str, Any], field: str) -> str | None:
    value = fields.get(field)
    if value is None or value != value:  # data frames write NaN for an empty cell
        return None
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) not in (str, int, float):
        raise BadRecord(f"{field} is not text")
    if len(text := str(value).strip()) > MAX_NAME_CHARS:
        raise BadRecord(f"{field} is longer than {MAX_NAME_CHARS} characters")
    return text or None


def _time(fields: dict[str, Any], field: str, clock: Clock) -> datetime | None:
    value = fields.get(field)
    if value is None or value == "" or value != value:
        return None
    try:
        return clock.read(value)
    except UnreadableTime as error:
        raise BadRecord(f"{field} {error}") from None


def _tags(tags: object) -> dict[str, str]:
    if isinstance(tags, list):
        return {_as_text(tag): "true" for tag in tags}
    if not isinstance(tags, dict):
        raise BadRecord("tags is not a JSON object")
    return {name: _as_text(value) for name, value in tags.items() if value is not None}


def _outcomes(outcomes: object) -> dict[str, bool | int | float]:
    if not isinstance(outcomes, dict):
        raise BadRecord("outcomes is not a JSON object")
    known = {
        name: value
        for name, value in outcomes.items()
        if value not in (None, "") and value == value
    }
    return {name: _outcome(value) for name, value in known.items()}


def _outcome(value: Any) -> bool | int | float:
    try:
        if isinstance(value, str):
            word = value.strip().lower()
            value = _TRUTHS[word] if word in _TRUTHS else float(word)
        if isinstance(value, int | float) and math.isfinite(value):
            return value
    except (ValueError, OverflowError):
        pass
    raise BadRecord("an outcome is not true, false or a number; put text under tags")


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
