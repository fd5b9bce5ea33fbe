"""The conversation so far: where a stored one is cut, and how an endpoint is given it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from pipeline.model.conversation import Message
from pipeline.model.study import Design, Pair


def context_of(messages: Sequence[Message]) -> list[Message]:
    """Up to the first reply that had a tool's result to go by; else up to the user's longest
    message, which is seldom the greeting. Empty if the user never spoke to the assistant."""
    own = list(takewhile(lambda message: not message.get("human"), messages))
    asked = [place for place, message in enumerate(own) if message["role"] == "user"]
    if not asked:
        return []
    for place in range(asked[0] + 1, len(own)):
        is_reply = own[place]["role"] == "assistant" and "tool_calls" not in own[place]
        if is_reply and own[place - 1]["role"] == "tool":
            return own[:place]
    longest = max(asked, key=lambda place: len(own[place]["content"] or ""))
    return [*own[:longest], *takewhile(lambda m: m["role"] == "user", own[longest:])]


def request_messages(design: Design, pair: Pair) -> list[dict[str, Any]]:
    """Both sides get these. Servers refuse a tool call and a result that do not pair up by id."""
    parts = {
        "": [m["content"] or "" for m in pair.context if m["role"] == "system"],
        "Policy:\n": design.policy,
        "Facts:\n": [*design.facts, *pair.facts.splitlines()],
    }
    system = "\n\n".join(title + "\n".join(lines) for title, lines in parts.items() if lines)
    sent: list[dict[str, Any]] = [{"role": "system", "content": system}]
    messages = [message for message in pair.context if message["role"] != "system"]
    open_calls: list[str] = []
    for place, message in enumerate(messages):
        one: dict[str, Any] = {"role": message["role"], "content": message["content"] or ""}
        if message["role"] == "tool" and open_calls:
            one["tool_call_id"] = open_calls.pop(0)
        elif message["role"] == "tool":
            one = {"role": "user", "content": f"(Tool result) {one['content']}"}
        else:
            results = takewhile(lambda m: m["role"] == "tool", messages[place + 1 :])
            calls = [
                {**call, "id": f"c{place:05}{number:03}"}  # some servers want nine characters
                for number, (call, _) in enumerate(
                    zip(message.get("tool_calls", ()), results, strict=False)
                )
            ]
            open_calls = [str(call["id"]) for call in calls]
            one |= {"tool_calls": calls} if calls else {}
        sent.append(one)
    return sent
