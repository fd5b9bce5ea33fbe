"""What an export's free-form metadata and ratings say about a conversation."""

import re
from contextlib import suppress

from pipeline.ingest.canonical import MAX_NAME_CHARS, BadRecord, read_name, read_outcome
from pipeline.ingest.documents.values import Record, as_list, as_text
from pipeline.model.conversation import Conversation

CONVERSATION_KEYS = (
    "thread_id",
    "session_id",
    "conversation_id",
    "threadId",
    "sessionId",
    "conversationId",
    "chat_id",
    "chatId",
)
RATING_KEYS = ("csat", "nps", "ces", "rating", "resolved", "escalated")

_FIELDS = {
    **dict.fromkeys(CONVERSATION_KEYS, "id"),
    **dict.fromkeys(("user_id", "userId"), "user_id"),
    **dict.fromkeys(("agent", "agent_name"), "agent"),
    **dict.fromkeys(("task_id", "taskId"), "task_id"),
}
# What tracers note for their own use would bury the user's tags.
_TRACERS_OWN = ("ls_", "lc_", "langgraph_", "langfuse_", "checkpoint_", "LANGSMITH_", "LANGCHAIN_")
_NOT_A_WORD = re.compile(r"\W+")


def name_in(record: Record, *keys: str) -> str | None:
    for key in keys:
        if key in record and (name := read_name(record, key)):
            return name
    return None


def facts_in(metadata: Record, labels: object = None) -> Conversation:
    """Usual names fill the conversation's fields, and other short values become its tags."""
    facts = Conversation(messages=[])
    for key, value in metadata.items():
        if value is None or value == "" or isinstance(value, dict | list):
            continue
        if field := _FIELDS.get(key):
            setattr(facts, field, name_in(metadata, key))
        elif key in RATING_KEYS:
            add_rating(facts, key, value)
        elif not key.startswith(_TRACERS_OWN) and len(text := as_text(value)) <= MAX_NAME_CHARS:
            facts.tags[key] = text
    facts.id = name_in(metadata, *CONVERSATION_KEYS) or "" if facts.id else ""
    if labels:
        facts.tags |= {label: "true" for label in as_list(labels) if isinstance(label, str)}
    return facts


def add_rating(facts: Conversation, name: str, value: object, *, by_model: bool = False) -> None:
    """A number or a truth is an outcome, and a category is a tag."""
    if value is None or value == "" or value != value:
        return
    name = _NOT_A_WORD.sub("_", name.strip().lower())
    name = f"eval_{name}" if by_model else name
    with suppress(BadRecord):
        facts.outcomes[name] = read_outcome(value)
        return
    if isinstance(value, str) and len(value) <= MAX_NAME_CHARS:
        facts.tags[name] = value
