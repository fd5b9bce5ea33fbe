"""Ada's Data Export API: conversations and messages, which are joined by the conversation's id."""

from pipeline.ingest.documents.facts import add_rating, facts_in, name_in
from pipeline.ingest.documents.place import Place, timed
from pipeline.ingest.documents.values import Record, as_record, first, is_true
from pipeline.ingest.items import Item, SetAside
from pipeline.model.conversation import Conversation, Message

_SURVEY = {
    "score": "csat",
    "net_promoter_score": "nps",
    "customer_effort_score": "ces",
    "resolved": "resolved",
}
_RESOLVED = {"Resolved": True, "Not Resolved": False}
_BOT_SENDERS = ("ada", "bot", "ai_agent", "")


def read(record: Record, place: Place) -> list[Item] | None:
    if "_id" not in record or "chatter_id" not in record:
        return None
    return [(_message if "message_data" in record else _conversation)(record, place)]


def _conversation(record: Record, place: Place) -> Item:
    settings = {name: record.get(name) for name in ("platform", "language")}
    variables = as_record(record.get("metavariables")) | as_record(record.get("variables"))
    facts = facts_in(variables | settings)
    facts.id = name_in(record, "_id") or ""
    facts.user_id = name_in(record, "end_user_id", "chatter_id")
    facts.started_at = place.utc_time(record, "date_created")
    survey = as_record(record.get("csat"))
    for key, name in _SURVEY.items():
        add_rating(facts, name, survey.get(key))
    add_rating(facts, "escalated", record.get("is_escalated"))
    verdict = _RESOLVED.get(str(record.get("automated_resolution_classification")))
    add_rating(facts, "resolved", verdict, by_model=True)
    return place.piece("test" if is_true(record.get("is_test_user")) else "facts", facts)


def _message(record: Record, place: Place) -> Item:
    body = first(as_record(record["message_data"]), "body")
    if body is None:
        return SetAside("events that are not messages")
    sender = name_in(record, "sender") or ""
    message: Message = {"role": "assistant", "content": str(body)}
    if sender in (name_in(record, "chatter_id"), "user", "chatter", "end_user"):
        message["role"] = "user"
    elif sender.lower() not in _BOT_SENDERS and not first(record, "answer_id"):
        message["human"] = True
    timed([message], place.utc_time(record, "date_created"))
    facts = Conversation(id=name_in(record, "conversation_id") or "", messages=[])
    add_rating(facts, "answer_review", record.get("review"))
    return place.said(facts, message, name_in(record, "_id"))
