"""Adds the tool calls and results that only the tools' own spans recorded."""

from collections import defaultdict, deque

from pipeline.ingest.items import Piece
from pipeline.model.conversation import Message, ToolCall


def with_tool_spans(turn: list[Message], spans: list[Piece]) -> list[Message]:
    if not any("tool_calls" in message for message in turn):
        end = len(turn) - (turn[-1]["role"] == "assistant")
        return [*turn[:end], *(m for span in spans for m in span.part.messages), *turn[end:]]
    answered = {message.get("tool_call_id") for message in turn if message["role"] == "tool"}
    if None in answered:  # there is no telling which calls those answer
        return turn
    results = _Results(spans)
    filled = []
    for message in turn:
        filled.append(message)
        for call in message.get("tool_calls", ()):
            if (result := results.take(call)) and call.get("id") not in answered:
                filled.append(result | {"tool_call_id": call["id"]} if "id" in call else result)
    return filled


class _Results:
    def __init__(self, spans: list[Piece]) -> None:
        self._unused = {number: span.part.messages[1] for number, span in enumerate(spans)}
        self._by_mark = defaultdict[tuple[str, ...], deque[int]](deque)
        for number, span in enumerate(spans):
            for mark in _marks(span.part.messages[0]["tool_calls"][0]):
                self._by_mark[mark].append(number)

    def take(self, call: ToolCall) -> Message | None:
        for mark in _marks(call):
            while self._by_mark[mark]:
                if result := self._unused.pop(self._by_mark[mark].popleft(), None):
                    return result
        return None


def _marks(call: ToolCall) -> list[tuple[str, ...]]:
    """What a span may have in common with the call that it ran, the surest first."""
    name, arguments = call["function"]["name"], "".join(call["function"]["arguments"].split())
    return [*([("", call["id"])] if "id" in call else []), (name, arguments), (name,)]
