from pipeline.model.conversation import Conversation
from pipeline.model.measures import Measures
from pipeline.prepare.signals.human import requests_for_a_human
from pipeline.prepare.signals.opening import opening
from pipeline.prepare.signals.repetition import repeated_request
from pipeline.prepare.signals.sentiment import sentiment_shift
from pipeline.prepare.signals.tool_errors import reports_failure
from pipeline.prepare.signals.turns import split_turns


def measure(conversation: Conversation) -> Measures:
    """Measure a conversation that has been masked."""
    messages = conversation.messages
    turns = split_turns(messages)
    user = [m["content"] or "" for m in messages if m["role"] == "user"]
    assistant = [text for m in messages if m["role"] == "assistant" and (text := m["content"])]
    results = [m for m in messages if m["role"] == "tool"]
    called = [call["function"]["name"] for m in messages for call in m.get("tool_calls", ())]
    times = [m["at"] for m in messages if "at" in m]
    times_asked = requests_for_a_human(turns)
    return Measures(
        turns=len(turns),
        user_messages=len(user),
        assistant_messages=len(assistant),
        user_chars=sum(map(len, user)),
        assistant_chars=sum(map(len, assistant)),
        duration_seconds=(max(times) - min(times)).total_seconds() if len(times) > 1 else None,
        # Some exports keep the results and not the calls.
        tool_calls=max(len(called), len(results)),
        tool_errors=sum(reports_failure(m["content"] or "") for m in results),
        tools=",".join(sorted({*called, *(m.get("name", "") for m in results)} - {""})),
        repeated_request=times_asked > 1 or repeated_request(turns),
        asked_for_human=times_asked > 0,
        sentiment_shift=sentiment_shift(turns),
        opening=opening(user),
    )
