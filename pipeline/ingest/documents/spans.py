"""One step of a trace as a piece, whichever tracer recorded it."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pipeline.ingest.documents.place import Place, timed
from pipeline.ingest.documents.shapes.messages import is_message
from pipeline.ingest.documents.shapes.parts import tool_call, tool_result
from pipeline.ingest.documents.shapes.payloads import read_input, read_output, system_message
from pipeline.ingest.documents.values import as_record, decoded
from pipeline.ingest.items import Item, SetAside
from pipeline.model.conversation import Conversation, Message

FAILED_CALL = SetAside("failed model calls")
INNER_STEP = SetAside("inner steps of traces")

# Some frameworks name a trace after its run, which would make each conversation its own agent.
_RUN_ID = re.compile(r"\W*[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

Step = Literal["model", "tool", "agent", "other"]


@dataclass(slots=True, kw_only=True)
class Span:
    step: Step
    id: str | None
    trace: str | None
    parent: str | None
    start: datetime | None
    end: datetime | None
    input: object
    output: object
    facts: Conversation
    system: object = None
    tool_name: str | None = None
    tool_call_id: str | None = None
    failed: bool = False


def read_span(span: Span, place: Place) -> list[Item]:
    facts = span.facts
    facts.started_at = span.start
    facts.agent = facts.agent and (_RUN_ID.sub("", facts.agent) or None)
    if span.parent and span.step in ("tool", "other"):
        facts.tags = {}  # they describe the step
    piece = place.piece("facts", facts, span.trace or span.id)
    piece.trace, piece.record_id, piece.parent = span.trace, span.id, span.parent
    if span.step == "model" and span.failed:
        facts.model = None
        return [FAILED_CALL, piece] if facts.id else [FAILED_CALL]
    if span.step == "tool":
        piece.kind, facts.messages = "tool", _tool_use(span)
    elif span.step != "other" or not span.parent:
        by_model = span.step == "model"
        piece.kind = "call" if by_model else "summary"
        facts.messages = read_input(span.input, by_model=by_model)
        if facts.messages and facts.messages[0]["role"] != "system":
            facts.messages[:0] = system_message(span.system)
        piece.output = timed(read_output(span.output, by_model=by_model), span.end)
    elif not (facts.id or facts.user_id or facts.outcomes):
        return [INNER_STEP]
    return [piece]


def _tool_use(span: Span) -> list[Message]:
    output, call_id = span.output, span.tool_call_id
    wrapper = as_record(output)
    if wrapper.keys() == {"output"}:
        output = wrapper["output"]
    if is_message(message := decoded(output)):  # LangChain's tools return a whole message
        fields = as_record(message.get("kwargs")) or message
        output, call_id = fields.get("content"), fields.get("tool_call_id")
    elif isinstance(message, str):
        output = message
    call = tool_call(span.tool_name or "tool", span.input, call_id)
    asking: Message = {"role": "assistant", "content": None, "tool_calls": [call]}
    result = tool_result(output, call_id, failed=span.failed)
    return [*timed([asking], span.start), *timed([result], span.end)]
