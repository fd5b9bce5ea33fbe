"""Finds the messages in what a model or an application was given, and in what it returned."""

import re
from typing import Any

from pipeline.ingest.documents.shapes.messages import (
    ROLES,
    has_body,
    is_message,
    read_messages,
)
from pipeline.ingest.documents.shapes.parts import is_part, read_parts
from pipeline.ingest.documents.values import Record, as_record, as_text, decoded, first, key_names
from pipeline.model.conversation import Message, Role

_SYSTEM_KEYS = ("system", "instructions", "system_instruction", "systemInstruction")
_HISTORY_KEYS = ("chat_history", "history", "message_history")
# In order of preference: the APIs' own names first, then those that applications tend to choose.
_INPUT_KEYS = key_names("""
    messages contents new_message input prompt prompts question query message user_input
    user_message userMessage user_query inputs text content request kwargs""")
_OUTPUT_KEYS = key_names("""
    choices candidates generations message messages output content text completion response""")
_ANSWER_KEYS = key_names("""
    answer reply final_output final_answer output_text result outputs raw""")
_ALTERNATIVES = ("choices", "candidates", "generations")  # only the first was shown to the user
_LABEL = re.compile(r"^(system|user|human|assistant|ai): ", re.IGNORECASE | re.MULTILINE)


def read_input(payload: object, *, by_model: bool) -> list[Message]:
    """`by_model` tells a model call from an application's own function, whose keys are its own."""
    value = decoded(payload)
    if not isinstance(value, dict) or _is_whole(value):
        return _labelled(value) or _read(value, "user")
    system = first(value, *_SYSTEM_KEYS) or first(as_record(value.get("config")), *_SYSTEM_KEYS)
    earlier = first(value, *_HISTORY_KEYS)
    history = _read(earlier, "user") if _is_list_of_messages(earlier) else []
    # The arguments of an application's function need not be anything that the user said.
    for key in (*_INPUT_KEYS, "args") if by_model else _INPUT_KEYS:
        if value.get(key) and (messages := read_input(value[key], by_model=by_model)):
            break
    else:
        messages = [] if by_model else _read(_likeliest_text(value), "user")
    return [*system_message(system), *history, *messages] if messages or history else []


def read_output(payload: object, *, by_model: bool) -> list[Message]:
    messages = _find_output(decoded(payload), by_model)
    if not messages and by_model and _is_structured_answer(decoded(payload)):
        return [{"role": "assistant", "content": as_text(payload)}]
    # An agent may return its whole state, of which only the end is new.
    asked = [i for i, message in enumerate(messages) if message["role"] in ("user", "system")]
    return messages[asked[-1] + 1 :] if asked else messages


def system_message(prompt: object) -> list[Message]:
    prompt = decoded(prompt) if isinstance(prompt, str) and prompt.startswith("[{") else prompt
    if isinstance(prompt, dict):
        prompt = first(prompt, "parts", "content", "text")
    text = "\n".join(read_parts(prompt if isinstance(prompt, list) else [prompt]).texts)
    return [{"role": "system", "content": text}] if text else []


def _find_output(value: Any, by_model: bool) -> list[Message]:
    if not isinstance(value, dict) or _is_whole(value):
        return _read(value, "assistant")
    if value.get("tool_calls") or value.get("toolCalls"):
        return _read({**value, "role": "assistant"}, "assistant")
    for key in _OUTPUT_KEYS if by_model else (*_ANSWER_KEYS, *_OUTPUT_KEYS):
        inner = value.get(key)
        while key in _ALTERNATIVES and isinstance(inner, list) and inner:
            inner = inner[0]
        if inner and (messages := _find_output(inner, by_model)):
            return messages
    return [] if by_model else _read(_likeliest_text(value), "assistant")


def _read(value: Any, role: Role) -> list[Message]:
    if isinstance(value, list) and len(value) == 1 and _is_list_of_messages(value[0]):
        value = value[0]  # LangChain sends a batch of one
    items = value if isinstance(value, list) else [value]
    is_usual = items and type(items[0]) is dict and "role" in items[0]
    if not is_usual and any(isinstance(item, dict) for item in items):
        # OpenTelemetry's events, and choices, wrap each message.
        items = [as_record(as_record(item).get("message")) or item for item in items]
        # Gemini may leave the role out.
        items = [{"role": role, **i} if type(i) is dict and "parts" in i else i for i in items]
        if not any(is_message(item) or is_part(item) for item in items):
            return []
    return read_messages(items, role)


def _is_whole(value: Record) -> bool:
    return (is_message(value) and has_body(value)) or "parts" in value or is_part(value)


def _is_list_of_messages(value: object) -> bool:
    return isinstance(value, list) and any(map(is_message, value))


def _is_structured_answer(value: object) -> bool:
    """As opposed to an API's response that holds no answer."""
    if isinstance(value, dict):
        return bool(value) and value.keys().isdisjoint((*_OUTPUT_KEYS, "role", "error", "usage"))
    return isinstance(value, list) and bool(value) and not any(map(is_part, value))


def _labelled(value: object) -> list[Message]:
    """Some tracers flatten a prompt into lines that begin "system: " and "user: "."""
    if not isinstance(value, str) or not _LABEL.match(value):
        return []
    _, *pieces = _LABEL.split(value)
    return [
        {"role": ROLES[label.lower()], "content": text.strip()}
        for label, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def _likeliest_text(value: Record) -> str | None:
    """The only text, or else the longest that is more than an id or a setting."""
    texts = [v for k, v in value.items() if isinstance(v, str) and not k.endswith(("_id", "Id"))]
    sentences = texts if len(texts) == 1 else [text for text in texts if " " in text]
    return max(sentences, key=len, default=None)
