from statistics import median

from pipeline.model.conversation import Conversation
from pipeline.model.measures import Measures, Shown
from pipeline.prepare.signals.corrections import correction
from pipeline.prepare.signals.echoes import echoing_turns
from pipeline.prepare.signals.handoff import hand_off
from pipeline.prepare.signals.human import requests_for_a_human
from pipeline.prepare.signals.opening import opening
from pipeline.prepare.signals.repetition import repeated_request
from pipeline.prepare.signals.sentiment import sentiment
from pipeline.prepare.signals.timing import reply_waits
from pipeline.prepare.signals.tool_errors import reports_failure
from pipeline.prepare.signals.turns import split_turns


def measure(conversation: Conversation) -> Measures:
    """Measure a conversation that has been masked."""
    messages = conversation.messages
    user = [m["content"] or "" for m in messages if m["role"] == "user"]
    assistant = [text for m in messages if m["role"] == "assistant" and (text := m["content"])]
    results = {index: m for index, m in enumerate(messages) if m["role"] == "tool"}
    errors = [index for index, m in results.items() if reports_failure(m["content"] or "")]
    called = [call["function"]["name"] for m in messages for call in m.get("tool_calls", ())]
    times = [m["at"] for m in messages if "at" in m]
    waits = reply_waits(messages)

    turns = split_turns(messages)
    echoes = echoing_turns(turns)
    asked = requests_for_a_human(turns)
    repeats = [at for at in (repeated_request(turns, echoes), *asked[1:2]) if at is not None]
    mood = sentiment(turns, echoes, repeated=bool(repeats))
    shown: dict[Shown, int | None] = {
        "repeated_request": min(repeats, default=None),
        "asked_for_human": min(asked, default=None),
        "handed_off": hand_off(messages, turns, min(asked, default=None)),
        "corrected_assistant": correction(turns),
        "assistant_repeated": min(echoes.values(), default=None),
        "mood_worsened" if mood.shift == "worse" else "mood_improved": mood.shown_by,
        "tool_error": min(errors, default=None),
        "slowest_reply": max(waits, key=waits.__getitem__, default=None),
    }
    evidence = {signal: index for signal, index in shown.items() if index is not None}

    return Measures(
        turns=len(turns),
        user_messages=len(user),
        assistant_messages=len(assistant),
        user_chars=sum(map(len, user)),
        assistant_chars=sum(map(len, assistant)),
        duration_seconds=(max(times) - min(times)).total_seconds() if len(times) > 1 else None,
        # Some exports keep the results and not the calls.
        tool_calls=max(len(called), len(results)),
        tool_errors=len(errors),
        tools=",".join(sorted({*called, *(m.get("name", "") for m in results.values())} - {""})),
        repeated_request="repeated_request" in evidence,
        asked_for_human="asked_for_human" in evidence,
        sentiment_shift=mood.shift,
        opening=opening(user),
        handed_off="handed_off" in evidence,
        corrected_assistant="corrected_assistant" in evidence,
        assistant_repeated="assistant_repeated" in evidence,
        sentiment_start=mood.start,
        sentiment_end=mood.end,
        reply_seconds=median(waits.values()) if waits else None,
        evidence=evidence,
    )
