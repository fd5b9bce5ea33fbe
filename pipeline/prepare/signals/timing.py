"""How long the user waited."""

from collections.abc import Sequence
from datetime import datetime

from pipeline.model.conversation import Message


def reply_waits(messages: Sequence[Message]) -> dict[int, float]:
    """Seconds from the user's last message to the first reply with text, by that reply's index."""
    waits = {}
    asked_at: datetime | None = None
    for index, message in enumerate(messages):
        if message["role"] == "user":
            asked_at = message.get("at")
        elif asked_at and message["role"] == "assistant" and (message["content"] or "").strip():
            replied_at = message.get("at")
            # A reply before its question means two clocks, and says nothing about the wait.
            if replied_at and replied_at >= asked_at and not message.get("human"):
                waits[index] = (replied_at - asked_at).total_seconds()
            asked_at = None
    return waits
