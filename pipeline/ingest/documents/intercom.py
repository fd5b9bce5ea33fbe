"""Intercom conversations, each retrieved with its parts."""

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.documents.facts import add_rating, facts_in, name_in
from pipeline.ingest.documents.html_text import html_text
from pipeline.ingest.documents.place import Place, WrongExport, timed
from pipeline.ingest.documents.shapes.parts import tool_call, tool_result
from pipeline.ingest.documents.values import Record, as_record, first, records_in
from pipeline.ingest.items import Item, SetAside
from pipeline.model.conversation import Conversation, Message

_USERS = ("user", "lead", "contact")


def read(record: Record, place: Place) -> list[Item] | None:
    if record.get("type") != "conversation" or "source" not in record:
        return None
    if not first(record, "conversation_parts"):
        raise WrongExport(
            place,
            "an Intercom list of conversations, which holds only their first messages. "
            "Retrieve each one from /conversations/{id} and save those, one a line.",
        )
    listing = as_record(record["conversation_parts"])
    parts = records_in(listing.get("conversation_parts") or record["conversation_parts"])
    chat, items = _facts(record), list[Item]()
    chat.started_at = place.utc_time(record, "created_at")
    opening = {**as_record(record["source"]), "created_at": record.get("created_at")}
    for part in [opening, *parts]:
        if str(part.get("part_type")).startswith("note"):
            items.append(SetAside("internal notes"))
        elif part.get("redacted"):
            items.append(SetAside("deleted messages"))
        elif message := _message(part):
            chat.messages += timed([message], place.utc_time(part, "created_at"))
            if message["role"] == "assistant" and "human" not in message:
                chat.agent = chat.agent or name_in(as_record(part.get("author")), "name")
    if not chat.messages:
        raise BadRecord("has no message with text")
    total = listing.get("total_count")
    if isinstance(total, int) and total > len(parts):
        # Intercom returns only the latest 500 parts, which must not replace those stored earlier.
        return [place.piece("said", chat), *items]
    return [chat, *items]


def _message(part: Record) -> Message | None:
    action = as_record(as_record(part.get("event_details")).get("action"))
    if part.get("part_type") == "custom_action_started":
        call = tool_call(name_in(action, "name") or "action", None)
        return {"role": "assistant", "content": None, "tool_calls": [call]}
    if part.get("part_type") == "custom_action_finished":
        return tool_result(action.get("result"))
    text = html_text(part.get("body")) or ("[file]" if part.get("attachments") else "")
    author = as_record(part.get("author"))
    if not text:
        return None
    if author.get("from_ai_agent") or author.get("type") == "bot":
        return {"role": "assistant", "content": text}
    if author.get("type") in _USERS:
        return {"role": "user", "content": text}
    return {"role": "assistant", "content": text, "human": True}


def _facts(record: Record) -> Conversation:
    labels = [tag.get("name") for tag in records_in(as_record(record.get("tags")).get("tags"))]
    chat = facts_in(as_record(record.get("custom_attributes")), labels)
    chat.id = name_in(record, "id") or ""
    for contact in records_in(as_record(record.get("contacts")).get("contacts"))[:1]:
        chat.user_id = name_in(contact, "external_id", "id")
    ai_agent = as_record(record.get("ai_agent"))
    # Where both were given, the rating of the AI is the one that is about the assistant.
    add_rating(chat, "csat", as_record(record.get("conversation_rating")).get("rating"))
    add_rating(chat, "csat", ai_agent.get("rating"))
    # A tag, since "assumed_resolution" means only that the user left.
    if state := name_in(ai_agent, "resolution_state"):
        chat.tags["resolution_state"] = state
    return chat
