"""OpenTelemetry spans with GenAI or OpenInference attributes, as OTLP JSON or from Phoenix."""

from datetime import datetime

from pipeline.ingest.documents.attributes import numbered, read_attributes
from pipeline.ingest.documents.facts import add_rating, facts_in, name_in
from pipeline.ingest.documents.place import Place
from pipeline.ingest.documents.spans import Span, Step, read_span
from pipeline.ingest.documents.values import Record, as_record, first, records_in
from pipeline.ingest.items import Item, SetAside
from pipeline.model.conversation import Conversation

_STEPS: dict[str, Step] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "llm", "generation"), "model"),
    **dict.fromkeys(("execute_tool", "tool"), "tool"),
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "agent"), "agent"),
}
_KIND_KEYS = ("openinference.span.kind", "gen_ai.operation.name", "llm.request.type")
_MODEL_KEYS = ("gen_ai.response.model", "llm.model_name", "gen_ai.request.model")
_INPUT_KEYS = ("gen_ai.input.messages", "ai.prompt.messages", "gen_ai.tool.call.arguments")
_OUTPUT_KEYS = ("gen_ai.output.messages", "gen_ai.tool.call.result", "ai.response.text")
_PLAIN = {"message.role", "message.content"}
_PREFIXES_IN_USE = ("gen_ai.", "llm.", "openinference.", "session.", "user.", "input.", "annot")


def read(record: Record, place: Place) -> list[Item] | None:
    ids = as_record(record.get("context")) or record
    span_id = name_in(ids, "spanId", "span_id", "context.span_id")
    trace = span_id and name_in(ids, "traceId", "trace_id", "context.trace_id")
    if not trace or not any(key.startswith(("attributes", "start")) for key in record):
        return None
    attributes = read_attributes(record)
    events = {str(e.get("name")): read_attributes(e) for e in records_in(record.get("events"))}
    attributes |= events.get("gen_ai.client.inference.operation.details", {})
    if not any(key.startswith(_PREFIXES_IN_USE) for key in attributes):
        return [SetAside("spans that are not about a model")]
    asked, answered = _spelt_out(attributes, "input"), _spelt_out(attributes, "output")
    kind = str(first(attributes, *_KIND_KEYS) or record.get("span_kind") or "").strip().lower()
    has_call = asked or "ai.prompt.messages" in attributes or "gen_ai.input.messages" in attributes
    step = _STEPS.get(kind, "model" if has_call and kind != "chain" else "other")
    status = first(as_record(record.get("status")) or record, "code", "status_code")
    span = Span(
        step=step,
        id=span_id,
        trace=trace.lower().removeprefix("0x"),
        parent=name_in(record, "parentSpanId", "parent_span_id", "parent_id"),
        start=_time(record, "start", place),
        end=_time(record, "end", place),
        input=asked or first(attributes, *_INPUT_KEYS, "input.value", "gen_ai.prompt"),
        output=answered
        or first(
            attributes, *_OUTPUT_KEYS, "ai.response.toolCalls", "output.value", "gen_ai.completion"
        ),
        facts=_facts(attributes, record, step),
        system=attributes.get("gen_ai.system_instructions"),
        tool_name=name_in(attributes, "gen_ai.tool.name", "tool.name") or name_in(record, "name"),
        tool_call_id=name_in(attributes, "gen_ai.tool.call.id", "tool_call.id"),
        failed=str(status) in ("2", "ERROR", "STATUS_CODE_ERROR") or "error.type" in attributes,
    )
    return read_span(span, place)


def _facts(attributes: Record, span: Record, step: Step) -> Conversation:
    metadata = {key[9:]: value for key, value in attributes.items() if key.startswith("metadata.")}
    facts = facts_in(metadata, attributes.get("tag.tags"))
    facts.id = name_in(attributes, "gen_ai.conversation.id", "session.id") or facts.id
    facts.user_id = name_in(attributes, "user.id", "enduser.id") or facts.user_id
    facts.agent = name_in(attributes, "gen_ai.agent.name", "agent.name") or facts.agent
    facts.model = name_in(attributes, *_MODEL_KEYS) if step == "model" else None
    for found in (attributes, *map(read_attributes, records_in(span.get("events")))):
        if name := found.get("gen_ai.evaluation.name"):
            score = first(found, "gen_ai.evaluation.score.value", "gen_ai.evaluation.score.label")
            add_rating(facts, str(name), score, by_model=True)
        if name := found.get("annotation.name"):
            score = first(found, "annotation.score", "annotation.label")
            by_model = found.get("annotation.annotator_kind") == "LLM"
            add_rating(facts, str(name), score, by_model=by_model)
    return facts


def _time(span: Record, edge: str, place: Place) -> datetime | None:
    key = f"{edge}TimeUnixNano"
    nanoseconds = first(span, key, f"{edge}_time_unix_nano")
    if nanoseconds is None:
        return place.utc_time(span, f"{edge}_time", f"{edge}Time")
    # Cut to microseconds as text: a float cannot hold nanoseconds. 0 means that it is not set.
    digits = str(nanoseconds)
    return place.utc_time({key: digits[:-3] if digits.isdecimal() else digits}, key)


def _spelt_out(attributes: Record, side: str) -> list[Record]:
    """Messages that have an attribute for each field, as OpenAI chat messages."""
    older = "gen_ai.prompt" if side == "input" else "gen_ai.completion"
    messages = numbered(attributes, f"llm.{side}_messages") or numbered(attributes, older)
    return [_chat_message(message, side) for message in messages]


def _chat_message(spelt: Record, side: str) -> Record:
    if spelt.keys() == _PLAIN:
        return {"role": spelt["message.role"], "content": spelt["message.content"]}
    fields = {key.removeprefix("message."): value for key, value in spelt.items()}
    fields.setdefault("role", "user" if side == "input" else "assistant")
    if len(fields) == 2 and "content" in fields:
        return fields
    parts = [
        {"type": part.get("message_content.type", "text"), "text": part.get("message_content.text")}
        for part in numbered(fields, "contents")
        if part.get("message_content.type") != "tool_use"  # it is among the calls too
    ]
    calls = [
        {key.rpartition(".")[2]: value for key, value in call.items()}
        for call in numbered(fields, "tool_calls")
    ]
    return {
        "role": fields["role"],
        "content": fields.get("content") or parts or None,
        "tool_calls": calls,
        "tool_call_id": fields.get("tool_call_id"),
    }
