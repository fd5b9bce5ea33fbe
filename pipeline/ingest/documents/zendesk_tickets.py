"""Zendesk Support: tickets, their comments and their satisfaction ratings, together or apart."""

from pipeline.ingest.documents.facts import add_rating, facts_in, name_in
from pipeline.ingest.documents.html_text import html_text
from pipeline.ingest.documents.place import Place, timed
from pipeline.ingest.documents.values import Record, as_record, first, is_true, records_in
from pipeline.ingest.items import Item, SetAside
from pipeline.model.conversation import Conversation, Message

# "offered" and "unoffered" mean that there is no rating.
_SATISFIED = {"good": True, "good_with_comment": True, "bad": False, "bad_with_comment": False}
_SYSTEM_AUTHOR = "-1"
_AUTOMATED_CHANNELS = ("api", "rule", "answer_bot", "ai_agent")


def read(record: Record, place: Place) -> list[Item] | None:
    if "ticket_id" in record and "requester_id" in record and "score" in record:
        facts = Conversation(id=name_in(record, "ticket_id") or "", messages=[])
        add_rating(facts, "satisfied", _SATISFIED.get(str(record["score"])))
        return [place.piece("facts", facts)]
    if _is_comment(record) and "ticket_id" in record:
        return [_comment(record, name_in(record, "ticket_id"), place)]
    ticket = as_record(record.get("ticket")) or record
    comments = records_in(record.get("comments") or ticket.get("comments"))
    is_ticket = ("requester_id" in ticket or "requester" in ticket) and "subject" in ticket
    if not is_ticket and not (comments and _is_comment(comments[0])):
        return None
    # A page of comments on its own begins with the requester's, and takes that comment's id.
    opening = comments[0] if comments else {}
    facts = facts_in({}, ticket.get("tags"))
    facts.id = name_in(ticket, "id", "ticket_id") or name_in(opening, "ticket_id", "id") or ""
    facts.user_id = (
        name_in(ticket, "requester_id")
        or name_in(as_record(ticket.get("requester")), "id")
        or name_in(opening, "author_id")
    )
    facts.started_at = place.utc_time(ticket, "created_at")
    score = as_record(ticket.get("satisfaction_rating")).get("score")
    add_rating(facts, "satisfied", _SATISFIED.get(str(score)))
    return [place.piece("facts", facts), *(_comment(one, facts.id, place) for one in comments)]


def _is_comment(record: Record) -> bool:
    return "author_id" in record and "public" in record


def _comment(comment: Record, ticket_id: str | None, place: Place) -> Item:
    if not is_true(comment.get("public")):
        return SetAside("internal notes")
    text = first(comment, "body", "plain_body") or html_text(comment.get("html_body"))
    message: Message = {"role": "assistant", "content": str(text or "[file]")}
    author = name_in(comment, "author_id")
    channel = as_record(comment.get("via")).get("channel")
    if author != _SYSTEM_AUTHOR and channel not in _AUTOMATED_CHANNELS:
        message["human"] = True
    timed([message], place.utc_time(comment, "created_at"))
    facts = Conversation(id=ticket_id or "", messages=[])
    piece = place.said(facts, message, name_in(comment, "id"))
    piece.author = author
    return piece
