"""Finds what is new in the history that a call was sent. Equal text alone never decides."""

from itertools import pairwise

from pipeline.ingest.assemble.likeness import is_alike, text_of, words
from pipeline.model.conversation import Message

_SHORTEST_UNIQUE_REPLY = 80  # characters; a shorter one may be canned


class Transcript:
    """The conversation so far, without its system prompt."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self._words: list[tuple[str, ...]] = []

    def replace_from(self, start: int, messages: list[Message]) -> None:
        self.messages[start:] = messages
        self._words[start:] = map(words, messages)

    def extend(self, messages: list[Message]) -> None:
        self.replace_from(len(self.messages), messages)

    def last_turn(self) -> list[Message]:
        places = range(len(self.messages) - 1, -1, -1)
        return self.messages[next((i for i in places if self.messages[i]["role"] == "user"), 0) :]

    def new_in(self, sent: list[Message], *, is_same_turn: bool) -> list[Message]:
        if not self.messages or not sent:
            return sent
        known, head = self._words, list(map(words, sent))
        for size in range(min(len(known), len(head)), 0, -1):
            # A lone question in a new turn is asked again, even if it got no answer before.
            is_asked_again = len(head) == 1 and not is_same_turn
            if known[-size] == head[0] and known[-size:] == head[:size] and not is_asked_again:
                return sent[size:]
        return self._new_in_rewritten(sent, is_same_turn)

    def _new_in_rewritten(self, sent: list[Message], is_same_turn: bool) -> list[Message]:
        """The application dropped, reworded or reordered some of the history."""
        latest = self.last_turn()
        asked_at = [i for i, message in enumerate(sent) if message["role"] == "user"]
        edges = sorted({0, *asked_at, len(sent)})
        for start, end in reversed(list(pairwise(edges))):
            if _is_resent_turn(sent[start:end], latest, is_same_turn):
                if not is_same_turn and _is_answered(latest):
                    return sent[end:]
                rest = [m for m in sent[start:end] if m["role"] != "user"]
                return [m for m in rest if not any(is_alike(m, k) for k in latest)] + sent[end:]

        history = sent[: after_last_reply(sent)]
        remaining = reversed(self._words)
        if all(words(m) in remaining for m in reversed(history)):  # an edit, or asked again
            return sent[len(history) :]
        # The last known question is there, but its reply was reworded.
        for asked, following in reversed(list(pairwise(asked_at))):
            if is_alike(sent[asked], latest[0]):
                return sent[following:]
        return sent


def after_last_reply(messages: list[Message]) -> int:
    places = range(len(messages), 0, -1)
    return next((i for i in places if messages[i - 1]["role"] == "assistant"), 0)


def _is_answered(turn: list[Message]) -> bool:
    return turn[-1]["role"] == "assistant" and "tool_calls" not in turn[-1]


def _is_resent_turn(turn: list[Message], latest: list[Message], is_same_turn: bool) -> bool:
    has_question = turn[0]["role"] == "user"
    is_same_question = has_question and is_alike(turn[0], latest[0])
    if is_same_question and is_same_turn:
        return True
    return any(
        (is_same_question or not has_question or len(text_of(reply)) >= _SHORTEST_UNIQUE_REPLY)
        and any(is_alike(reply, known) for known in latest)
        for reply in turn
        if reply["role"] == "assistant"
    )
