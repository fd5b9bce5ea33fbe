"""Logs of calls to OpenAI's Chat Completions and Responses APIs, and to Anthropic's and Gemini's.

The wrapper is up to whoever wrote the log, so request and response are found by their content.
"""

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.documents.facts import CONVERSATION_KEYS, RATING_KEYS, facts_in, name_in
from pipeline.ingest.documents.place import Place, WrongExport, timed
from pipeline.ingest.documents.shapes.payloads import read_input, read_output, system_message
from pipeline.ingest.documents.spans import FAILED_CALL
from pipeline.ingest.documents.values import Record, as_record, first
from pipeline.ingest.histories import history_links
from pipeline.ingest.items import Item
from pipeline.model.conversation import Conversation

_TIME_KEYS = ("timestamp", "started_at", "start_time", "startTime", "created_at", "time", "ts")
_OWN_KEYS = (*CONVERSATION_KEYS, *RATING_KEYS, "user_id", "userId", "agent", "task_id")
_REPLY_KEYS = ("response", "completion", "output", "reply")


def read(record: Record, place: Place) -> list[Item] | None:
    inside = [as_record(value) for value in record.values()]
    inside = [as_record(one.get("body")) or one for one in inside if one]
    response = next(filter(_is_response, [*inside, record]), None)
    request = next((r for r in [*inside, record] if r is not response and _is_request(r)), None)
    if request is None and response is not None:
        if not _is_request(response):
            raise WrongExport(
                place,
                "a log of responses without their requests, so it lacks what users said. "
                "Log each request beside its response.",
            )
        request = response
    if request is None:
        return None
    if response is None or response.get("status") == "failed":
        is_log = request is not record or "response" in record
        if is_log and any(one.get("error") for one in [record, *inside]):
            return [FAILED_CALL]
        if "request" not in record and not ("messages" in record and first(record, *_REPLY_KEYS)):
            return None
    return [_call(record, request, response or {}, place)]


def _is_response(value: Record) -> bool:
    return (
        "choices" in value
        or "candidates" in value
        or value.get("object") == "response"
        or (value.get("type") == "message" and "stop_reason" in value)
    )


def _is_request(value: Record) -> bool:
    has_input = "input" in value and ("model" in value or "response" in value)
    return has_input or "messages" in value or "contents" in value


def _call(record: Record, request: Record, response: Record, place: Place) -> Item:
    facts = _facts(record, request, response)
    facts.started_at = place.time(record, *_TIME_KEYS) or place.time(
        response, "created", "created_at", "createTime"
    )
    facts.messages = read_input(request, by_model=True)
    if not facts.messages:
        raise BadRecord("the request holds no messages")
    if facts.messages[0]["role"] != "system":
        facts.messages[:0] = system_message(response.get("instructions"))
    piece = place.piece("call", facts)
    ended_at = place.time(response, "completed_at") or place.time(record, "end_time", "endTime")
    reply = response or first(record, *_REPLY_KEYS)
    piece.output = timed(read_output(reply, by_model=True), ended_at)
    piece.record_id = name_in(response, "id")
    previous = name_in(request, "previous_response_id") or name_in(response, "previous_response_id")
    if response.get("object") == "response":
        # The server keeps the history, so such a request holds only what is new.
        piece.is_all_new = bool(previous or first(request | response, "conversation"))
        piece.links = tuple(filter(None, (previous, piece.record_id)))
    if not facts.id and not piece.is_all_new:
        piece.links += history_links(piece)
    return piece


def _facts(record: Record, request: Record, response: Record) -> Conversation:
    metadata = {key: record[key] for key in _OWN_KEYS if key in record}
    for source in (response, request, record):
        metadata = as_record(source.get("metadata")) | metadata
    facts = facts_in(as_record(record.get("tags")) | metadata, record.get("tags"))
    conversation = first(response, "conversation") or request.get("conversation")
    held_by_server = conversation if isinstance(conversation, dict) else {"id": conversation}
    facts.id = name_in(held_by_server, "id") or facts.id
    for source in (request, response):
        facts.user_id = facts.user_id or name_in(source, "safety_identifier", "user")
    # The request may name an alias.
    facts.model = name_in(response, "model", "modelVersion") or name_in(request, "model")
    return facts
