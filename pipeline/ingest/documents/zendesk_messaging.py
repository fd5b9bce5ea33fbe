"""Zendesk messaging (Sunshine Conversations): pages of messages, and webhook events."""

import re

from pipeline.ingest.documents.facts import CONVERSATION_KEYS, facts_in, name_in
from pipeline.ingest.documents.html_text import html_text
from pipeline.ingest.documents.place import Place, timed
from pipeline.ingest.documents.values import Record, as_list, as_record, as_text, first, records_in
from pipeline.ingest.items import Item, Piece, SetAside
from pipeline.model.conversation import Message

_ID_IN_URL = re.compile(r"/conversations/([\w-]+)/messages")


def read(record: Record, place: Place) -> list[Item] | None:
    if str(record.get("type")).startswith("conversation:") and "payload" in record:
        payload = as_record(record["payload"])
        if record["type"] != "conversation:message":
            return [SetAside("events that are not messages")]
        return _messages([as_record(payload.get("message"))], payload, place)
    if _is_message(record) and first(record, "conversation", *CONVERSATION_KEYS):
        return _messages([record], record, place)
    listed = record.get("messages")
    if isinstance(listed, list) and listed and _is_message(listed[0]):
        return _messages(records_in(listed), record, place)
    return None


def _is_message(value: object) -> bool:
    return isinstance(value, dict) and "received" in value and "author" in value


def _messages(messages: list[Record], page: Record, place: Place) -> list[Item]:
    conversation = as_record(page.get("conversation"))
    id_ = name_in(conversation, "id") or name_in(page, *CONVERSATION_KEYS)
    if not id_ and (found := _ID_IN_URL.search(as_text(page.get("links")))):
        id_ = found[1]
    items = [_item(raw, conversation, id_, place) for raw in messages]
    if not id_:
        # The id was only in the request. The page takes its first message's, and joins any
        # other page that has a message in common with it.
        pieces = [item for item in items if isinstance(item, Piece)]
        for piece in pieces:
            opening = pieces[0].record_id or f"{place.file}:{place.line}"
            piece.links = (opening, piece.record_id or opening)
    return items


def _item(raw: Record, conversation: Record, id_: str | None, place: Place) -> Item:
    author, content = as_record(raw.get("author")), as_record(raw.get("content"))
    subtypes = as_list(author.get("subtypes"))
    if raw.get("deleted"):
        return SetAside("deleted messages")
    if "activity" in subtypes:
        return SetAside("events that are not messages")
    text = first(content, "text", "markdownText", "textFallback") or html_text(
        content.get("htmlText")
    )
    if not text and content.get("type") in ("text", None):
        return SetAside("messages with no text")
    facts = facts_in(as_record(conversation.get("metadata")))
    facts.id = id_ or ""
    message: Message = {"role": "assistant", "content": str(text or f"[{content.get('type')}]")}
    if author.get("type") == "user":
        message["role"], facts.user_id = "user", name_in(author, "userId")
    elif "agent" in subtypes and "AI" not in subtypes:
        message["human"] = True
    else:
        facts.agent = name_in(author, "displayName") or facts.agent
    timed([message], place.utc_time(raw, "received"))
    return place.said(facts, message, name_in(raw, "id"))
