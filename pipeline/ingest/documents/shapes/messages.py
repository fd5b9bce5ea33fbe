"""One message of OpenAI, Anthropic, Gemini, LangChain, OpenTelemetry or the AI SDK, as ours."""

from typing import Any

from pipeline.ingest.documents.shapes.parts import (
    Content,
    is_part,
    read_call,
    read_parts,
    tool_result,
)
from pipeline.ingest.documents.values import Record, as_list, as_record, as_text, first, records_in
from pipeline.ingest.items import BadRecord
from pipeline.model.conversation import Message, Role

_NAMES_OF_ROLES: dict[Role, str] = {
    "user": "user human customer visitor",
    "assistant": "assistant ai model bot chatbot agent gpt chatgpt bing bard",
    "system": "system developer",
    "tool": "tool function observation ipython function_response",
}
ROLES: dict[str, Role] = {
    name: role for role, names in _NAMES_OF_ROLES.items() for name in names.split()
}
_SPEAKERS = ("user", "assistant", "system")
_TEXT_TYPES = ("text", "input_text", "output_text")
UNKNOWN_ROLE = "role is not user, assistant, system or tool"
_ROLE_KEYS = ("role", "from", "sender", "speaker", "author", "type")
_BODY_KEYS = ("content", "parts", "text", "value", "message", "body", "blocks")


def role_of(raw: Record) -> Role | None:
    """None unless this is a message by one of the four speakers."""
    name = raw.get("role")
    if type(name) is str and name in ROLES:
        return ROLES[name]
    if raw.keys().isdisjoint(_ROLE_KEYS):
        return None
    raw = _unwrapped(raw)
    name = str(first(raw, *_ROLE_KEYS)).strip().lower()
    if name == "function" and "role" not in raw:  # the type of a tool call
        return None
    return ROLES.get(name.removesuffix("chunk").removesuffix("message"))


def is_message(value: object) -> bool:
    return isinstance(value, dict) and ("role" in value or role_of(value) is not None)


def has_body(raw: Record) -> bool:
    return not _unwrapped(raw).keys().isdisjoint((*_BODY_KEYS, "tool_calls"))


def read_message(raw: Record, role: Role) -> list[Message]:
    """Tool results travel inside other messages, so one may turn out to be several, or none."""
    raw = _unwrapped(raw)
    body = first(raw, *_BODY_KEYS, "refusal")
    content = _content(body, role)
    if role == "tool" and not content.calls and not content.results:
        if _is_tool_definition(body):
            return []
        call_id, failed = first(raw, "tool_call_id", "toolCallId"), raw.get("status") == "error"
        return [tool_result(body, call_id, failed=failed)]
    if not content.calls:  # LangChain lists again the calls that are among the content
        extra = as_record(raw.get("additional_kwargs"))
        calls = raw.get("tool_calls") or raw.get("toolCalls") or extra.get("tool_calls")
        call = raw.get("function_call") or extra.get("function_call")
        if calls or call:
            content.calls = [read_call(one) for one in records_in(calls or [call])]
    return _messages(content, role)


def read_messages(items: list[Any], default: Role) -> list[Message]:
    """A list of messages, among which may stand bare parts, as in the Responses API."""
    messages: list[Message] = []
    parts: list[Any] = []
    for raw in items:
        # Histories are resent again and again, and are mostly plain text.
        if not parts and (text := _plain_text(raw)):
            messages.append({"role": raw["role"], "content": text})
            continue
        raw = _from_pair(raw)
        role = role_of(raw) if isinstance(raw, dict) else None
        if not role and not is_message(raw):
            parts.append(raw)
            continue
        if parts:
            messages, parts = messages + _messages(read_parts(parts), default), []
        messages += read_message(raw, role or _named_role(raw, messages, default))
    return messages + _messages(read_parts(parts), default) if parts else messages


def _plain_text(raw: Any) -> str | None:
    """The text of a message that has a role, one piece of text, and nothing else."""
    if type(raw) is not dict or len(raw) != 2 or raw.get("role") not in _SPEAKERS:
        return None
    text = raw.get("content") or raw.get("parts")
    if type(text) is list and len(text) == 1 and type(part := text[0]) is dict:
        is_text = len(part) == 2 and part.get("type") in _TEXT_TYPES
        text = is_text and (part["text"] if "text" in part else part.get("content"))
    return text if type(text) is str and not text.startswith("[") else None


def _content(body: Any, role: Role) -> Content:
    if isinstance(body, str):
        # Some tracers write a message's tool calls as JSON text in place of its content.
        listed = as_list(body) if body.startswith("[{") and role != "user" else None
        if listed and all("arguments" in as_record(as_record(c).get("function")) for c in listed):
            return Content(calls=[read_call(as_record(call)) for call in listed])
        return Content([body])
    if isinstance(body, list) and (role != "tool" or all(map(is_part, body))):
        return read_parts(body)
    if role != "tool" and is_part(body):
        return read_parts([body])
    return Content(texts=[] if body is None else [as_text(body)])


def _messages(content: Content, role: Role) -> list[Message]:
    text = "\n".join(content.texts)
    if content.calls:
        asking: Message = {"role": "assistant", "content": text or None}
        return [asking | {"tool_calls": content.calls}, *content.results]
    return [*content.results, {"role": role, "content": text}] if text else content.results


def _unwrapped(raw: Record) -> Record:
    """LangChain serialises a message as a constructor call, or as its type and data."""
    if isinstance(kwargs := raw.get("kwargs"), dict) and (path := as_list(raw.get("id"))):
        return {"type": path[-1], **kwargs}
    if isinstance(data := raw.get("data"), dict) and "type" in raw and "content" in data:
        return {"type": raw["type"], **data}
    return raw


def _from_pair(item: Any) -> Any:
    """LangChain also takes ["user", "Hello"]."""
    if isinstance(item, list) and len(item) == 2 and str(item[0]) in ROLES:
        return {"role": item[0], "content": item[1]}
    return item


def _named_role(raw: Record, before: list[Message], default: Role) -> Role:
    """Some frameworks put the tool's or the agent's own name where the role belongs."""
    asking = next((m for m in reversed(before) if m["role"] != "tool"), None)
    called = [call["function"]["name"] for call in asking.get("tool_calls", ())] if asking else []
    if raw["role"] in called or "tool_call_id" in raw:
        return "tool"
    if default == "user" and not any(message["role"] == "user" for message in before):
        raise BadRecord(UNKNOWN_ROLE)  # it could as well be the user
    return "assistant"


def _is_tool_definition(body: object) -> bool:
    """Langfuse's LangChain tracer appends the tools on offer to the messages."""
    if not isinstance(body, dict):
        return False
    definition = as_record(body.get("function")) or body
    return "name" in definition and ("parameters" in definition or "input_schema" in definition)
