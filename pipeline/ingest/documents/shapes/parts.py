"""The parts of a message's content: text, attachments, tool calls and their results."""

import re
from dataclasses import dataclass, field
from typing import Any

from pipeline.ingest.documents.values import Record, as_record, as_text, decoded, first
from pipeline.model.conversation import Message, ToolCall

_TEXT = {"text", "input_text", "output_text", "refusal"}
_CALL = re.compile(r"function|\w*tool[_-]?(use|call)|\w+_call")
_RESULT = re.compile(r"\w*tool[_-](result|return|call_response)|function_result|\w+_call_output")
_ATTACHMENT = re.compile(r"(input_|output_)?(image|audio|video|file|document|blob|uri)(_url)?")
_UNSAID = re.compile(r"thinking|reasoning|step-start|item_reference", re.IGNORECASE)

# Gemini and Bedrock name a part's kind by its only key.
_CALL_KEYS = ("function_call", "functionCall", "toolUse")
_RESULT_KEYS = ("function_response", "functionResponse", "toolResult")
_FILE_KEYS = ("inline_data", "inlineData", "file_data", "fileData", "image")
_MARKS_OF_PARTS = {"toolName", *_CALL_KEYS, *_RESULT_KEYS}
_CALL_ID_KEYS = ("call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "id")


@dataclass(slots=True)
class Content:
    texts: list[str] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    results: list[Message] = field(default_factory=list)


def read_parts(parts: list[Any]) -> Content:
    content = Content()
    for part in parts:
        if isinstance(part, dict):
            _add(part, content)
        elif part not in (None, ""):
            content.texts.append(as_text(part))
    return content


def is_part(value: object) -> bool:
    """Whether this is a piece of a message, as opposed to an application's own data."""
    if not isinstance(value, dict):
        return False
    kind = value.get("type")
    if not isinstance(kind, str):
        return value.keys() == {"text"} or not _MARKS_OF_PARTS.isdisjoint(value)
    return kind in _TEXT or bool(
        _CALL.fullmatch(kind)
        or _RESULT.fullmatch(kind)
        or _ATTACHMENT.fullmatch(kind)
        or _UNSAID.search(kind)
    )


def read_call(raw: Record) -> ToolCall:
    function = as_record(first(raw, "function", "custom")) or raw
    name = first(function, "name", "toolName", "tool_name") or raw.get("type") or "tool"
    arguments = first(function, "arguments", "args", "input", "action")
    return tool_call(str(name), arguments, first(raw, *_CALL_ID_KEYS))


def tool_call(name: str, arguments: object, id_: object = None) -> ToolCall:
    text = "" if arguments is None else as_text(arguments)
    call: ToolCall = {"type": "function", "function": {"name": name, "arguments": text}}
    if id_:
        call["id"] = str(id_)
    return call


def tool_result(result: object, call_id: object = None, *, failed: bool = False) -> Message:
    text = _result_text(result)
    # A chat message has no field for this, and the text alone may not look like a failure.
    if failed and not text.lower().startswith("error"):
        text = f"Error: {text}"
    message: Message = {"role": "tool", "content": text}
    if call_id:
        message["tool_call_id"] = str(call_id)
    return message


def _add(part: Record, content: Content) -> None:
    kind = str(part.get("type") or "")
    if part.get("thought") or _UNSAID.search(kind):
        return
    if kind in _TEXT or (not kind and part.get("text") is not None):
        if (text := first(part, "text", "content", "refusal")) is not None:
            # The Assistants API has {"text": {"value": …}}.
            content.texts.append(as_text(text.get("value", text) if type(text) is dict else text))
    elif result := part if _RESULT.fullmatch(kind) else as_record(first(part, *_RESULT_KEYS)):
        value = first(result, "output", "response", "result", "content")
        failed = result.get("is_error") is True or result.get("isError") is True
        content.results.append(tool_result(value, first(result, *_CALL_ID_KEYS), failed=failed))
    elif _CALL.fullmatch(kind) or "toolName" in part:
        content.calls.append(read_call(part))
    elif call := as_record(first(part, *_CALL_KEYS)):
        content.calls.append(read_call(call))
    elif kind.startswith("tool-"):  # the AI SDK's UI messages hold a call and its result in one
        call_id = part.get("toolCallId")
        content.calls.append(tool_call(kind.removeprefix("tool-"), part.get("input"), call_id))
    elif _ATTACHMENT.fullmatch(kind) or first(part, *_FILE_KEYS):
        content.texts.append(f"[{kind or 'file'}]")
    else:
        content.texts.append(as_text(first(part, "text") or part))


def _result_text(result: Any) -> str:
    is_wrapped = isinstance(result, str) and result.startswith('{"type"')
    wrapper = decoded(result) if is_wrapped else result
    if isinstance(wrapper, dict) and wrapper.get("type") in ("function_result", "json", "text"):
        result = first(wrapper, "result", "value", "text") or result
    if isinstance(result, list) and result and all(map(is_part, result)):
        return "\n".join(read_parts(result).texts)
    return "" if result is None else as_text(result)
