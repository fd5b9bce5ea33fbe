from dataclasses import dataclass
from typing import Literal

SentimentShift = Literal["worse", "better", "none"]


@dataclass(frozen=True, slots=True)
class Measures:
    """What can be read from a de-identified conversation without an LLM."""

    turns: int
    user_messages: int
    assistant_messages: int  # those with text
    user_chars: int
    assistant_chars: int
    duration_seconds: float | None  # None unless two messages have times
    tool_calls: int
    tool_errors: int
    tools: str  # distinct names, sorted and joined by commas
    repeated_request: bool
    asked_for_human: bool
    sentiment_shift: SentimentShift
    opening: str  # the user's first words that say what they came for
