"""When two messages are the same one, recorded twice."""

from pipeline.model.conversation import Message

_SHORTEST_QUOTE = 12  # characters; shorter text turns up inside other text by chance


def words(message: Message) -> tuple[str, ...]:
    """Times, call ids and the spacing of JSON are left out: they differ between records."""
    said = (message["role"], text_of(message))
    if "tool_calls" not in message:
        return said
    functions = (call["function"] for call in message["tool_calls"])
    return (*said, *(f["name"] + "".join(f["arguments"].split()) for f in functions))


def text_of(message: Message) -> str:
    return (message["content"] or "").strip()


def quotes(text: str, other: str) -> bool:
    return bool(other) and (text == other or (len(other) >= _SHORTEST_QUOTE and other in text))


def is_alike(one: Message, other: Message) -> bool:
    """Applications wrap a question in a template, and tidy or split a reply before they resend."""
    if one["role"] != other["role"]:
        return False
    if one["role"] == "tool" and "tool_call_id" in one and "tool_call_id" in other:
        return one["tool_call_id"] == other["tool_call_id"]
    if "tool_calls" in one and "tool_calls" in other:
        ids, others = ({c["id"] for c in m["tool_calls"] if "id" in c} for m in (one, other))
        if ids and others:
            return not ids.isdisjoint(others)
        return not set(words(one)[2:]).isdisjoint(words(other)[2:])
    return quotes(text_of(one), text_of(other)) or quotes(text_of(other), text_of(one))
