"""Langfuse: traces, observations and scores, from the UI, the API or blob storage."""

from pipeline.ingest.documents.facts import add_rating, facts_in, name_in
from pipeline.ingest.documents.place import Place, WrongExport
from pipeline.ingest.documents.spans import Span, Step, read_span
from pipeline.ingest.documents.values import Record, as_list, as_record, first, records_in
from pipeline.ingest.items import Item, SetAside
from pipeline.model.conversation import Conversation

_STEPS: dict[str, Step] = {
    "GENERATION": "model",
    "TOOL": "tool",
    "AGENT": "agent",
    **dict.fromkeys(
        ("SPAN", "EVENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL"), "other"
    ),
}
# Any other list in a trace from the UI holds the scores of that name.
_NOT_SCORES = {"tags", "comments", "scores", "observations", "corrections", "input", "output"}


def read(record: Record, place: Place) -> list[Item] | None:
    if "countTraces" in record and "userIds" in record:
        raise WrongExport(
            place, "a Langfuse Sessions export, which holds no messages. Export Traces instead."
        )
    if isinstance(record.get("trace"), dict) and "observations" in record:
        return _trace({**record["trace"], "observations": record["observations"]}, place)
    has_trace = "traceId" in record or "trace_id" in record
    if has_trace and str(record.get("type")) in _STEPS:
        return _observation(record, place)
    if has_trace and "name" in record and ("dataType" in record or "data_type" in record):
        return _score(record, place)
    if "bookmarked" in record and "timestamp" in record:
        return _trace(record, place)
    if "traces" in record and "projectId" in record:  # one session, from the API
        return [item for trace in records_in(record["traces"]) for item in _trace(trace, place)]
    return None


def _trace(trace: Record, place: Place) -> list[Item]:
    trace_id = name_in(trace, "id")
    facts = _facts(trace)
    facts.agent = facts.agent or name_in(trace, "name")
    for name, value in trace.items():
        if name not in _NOT_SCORES and (scores := as_list(value)):
            add_rating(facts, name, scores[-1])
    span = Span(
        step="agent",
        id=f"trace {trace_id}",  # its root observation may have the same id
        trace=trace_id,
        parent=None,
        start=place.utc_time(trace, "timestamp"),
        end=None,
        input=trace.get("input"),
        output=trace.get("output"),
        facts=facts,
    )
    items = read_span(span, place)
    for observation in records_in(trace.get("observations")):
        items += _observation({"traceId": trace_id, **observation}, place)
    for score in records_in(trace.get("scores")):
        items += _score({"traceId": trace_id, **score}, place)
    return items


def _observation(record: Record, place: Place) -> list[Item]:
    step = _STEPS.get(str(record.get("type")), "other")
    facts = _facts(record)
    facts.agent = facts.agent or name_in(record, "traceName", "trace_name")
    if step == "model":
        facts.model = name_in(record, "model", "provided_model_name", "providedModelName")
    span = Span(
        step=step,
        id=name_in(record, "id"),
        trace=name_in(record, "traceId", "trace_id"),
        parent=name_in(record, "parentObservationId", "parent_observation_id"),
        start=place.utc_time(record, "startTime", "start_time"),
        end=place.utc_time(record, "endTime", "end_time"),
        input=record.get("input"),
        output=record.get("output"),
        facts=facts,
        # Tracers put words before the tool's name, as in "running tool: get_weather".
        tool_name=str(record.get("name") or "").rpartition(" ")[2],
        failed=record.get("level") == "ERROR",
    )
    return read_span(span, place)


def _facts(record: Record) -> Conversation:
    facts = facts_in(as_record(record.get("metadata")), first(record, "tags", "traceTags"))
    facts.id = name_in(record, "sessionId", "session_id") or facts.id
    facts.user_id = name_in(record, "userId", "user_id") or facts.user_id
    if (environment := name_in(record, "environment")) and environment.lower() != "default":
        facts.tags["environment"] = environment
    return facts


def _score(score: Record, place: Place) -> list[Item]:
    facts = Conversation(id=name_in(score, "sessionId", "session_id") or "", messages=[])
    piece = place.piece("facts", facts, name_in(score, "traceId", "trace_id"))
    piece.at = place.utc_time(score, "timestamp")
    kind, value = first(score, "dataType", "data_type"), score.get("value")
    if kind in ("TEXT", "CORRECTION") or not (facts.id or piece.links):
        return [SetAside("Langfuse scores that are comments or rate no conversation")]
    if kind == "CATEGORICAL":
        value = first(score, "stringValue", "string_value")
    elif kind == "BOOLEAN":
        value = str(value).lower() in ("1", "1.0", "true")
    add_rating(facts, str(score.get("name")), value, by_model=score.get("source") == "EVAL")
    return [piece]
