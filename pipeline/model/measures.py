from dataclasses import dataclass
from typing import Literal

SentimentShift = Literal["worse", "better", "none"]
Mood = Literal["negative", "neutral", "positive"]
Shown = Literal[
    "repeated_request",
    "asked_for_human",
    "handed_off",
    "corrected_assistant",
    "assistant_repeated",
    "mood_worsened",
    "mood_improved",
    "tool_error",
    "slowest_reply",
]


@dataclass(frozen=True)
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
    handed_off: bool
    corrected_assistant: bool
    assistant_repeated: bool
    sentiment_start: Mood
    sentiment_end: Mood
    reply_seconds: float | None  # the median wait for a reply; None without times
    evidence: dict[Shown, int]  # the index of the message that shows each signal that is set
