from pipeline.model.conversation import Conversation
from pipeline.model.measures import Measures


def measure(conversation: Conversation) -> Measures:
    messages = conversation.messages
    user = [m["content"] or "" for m in messages if m["role"] == "user"]
    assistant = [m["content"] for m in messages if m["role"] == "assistant" and m["content"]]
    roles = [m["role"] for m in messages if m["role"] in ("user", "assistant")]
    calls = [call["function"]["name"] for m in messages for call in m.get("tool_calls", ())]
    times = [m["at"] for m in messages if "at" in m]
    return Measures(
        turns=sum(r == "user" and (i == 0 or roles[i - 1] != r) for i, r in enumerate(roles)),
        user_messages=len(user),
        assistant_messages=len(assistant),
        user_chars=sum(map(len, user)),
        assistant_chars=sum(map(len, assistant)),
        duration_seconds=(max(times) - min(times)).total_seconds() if len(times) > 1 else None,
        tool_calls=len(calls) or sum(m["role"] == "tool" for m in messages),
        tool_errors=0,
        tools=",".join(sorted(set(calls))),
        repeated_request=False,
        asked_for_human=False,
        sentiment_shift="none",
        opening=" ".join(user[:2])[:400],
    )
