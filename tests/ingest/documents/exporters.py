"""Writes a story as the records of each format."""

import html
import json

from tests.ingest.documents.stories import SYSTEM

MODEL = "spoke-2"


def _sent(call):
    return [SYSTEM, *call.history, call.new]


def _texts(story):
    for turn in story.turns:
        yield f"{turn.id}q", True, turn.question, turn.calls[0].start
        yield f"{turn.id}a", False, turn.answer, turn.calls[-1].end


def _naive(moment):
    return moment.replace(tzinfo=None).isoformat()


def canonical(story):
    timed = [
        message | {"at": at.isoformat()}
        for call in story.calls
        for message, at in ((call.new, call.start), (call.reply, call.end))
    ]
    yield {"id": story.id, "user_id": story.user, "messages": [SYSTEM, *timed]}


def sharegpt(story):
    def turn(message):
        if calls := message.get("tool_calls"):
            return {"from": "function_call", "value": json.dumps(calls[0]["function"])}
        sender = {"user": "human", "assistant": "gpt", "tool": "observation"}[message["role"]]
        return {"from": sender, "value": message["content"]}

    listed = list(map(turn, story.messages))
    yield {"id": story.id, "system": SYSTEM["content"], "conversations": listed}


def chat_log(story):
    for call in story.calls:
        request = {"messages": _sent(call), "metadata": {"conversation_id": story.id}}
        response = {"id": call.id, "model": MODEL, "created": int(call.start.timestamp())}
        yield {"request": request, "response": response | {"choices": [{"message": call.reply}]}}


def chat_log_without_ids(story):
    for count, record in enumerate(chat_log(story)):
        request = {"messages": [SYSTEM, *story.messages[: 2 * count + 1]], "user": story.user}
        yield record | {"request": request}


def responses(story):
    def item(message):
        if calls := message.get("tool_calls"):
            return {"type": "function_call", "call_id": calls[0]["id"], **calls[0]["function"]}
        if message["role"] == "tool":
            result = {"call_id": message["tool_call_id"], "output": message["content"]}
            return {"type": "function_call_output", **result}
        parts = [{"type": "output_text", "text": message["content"]}]
        return {"type": "message", "role": message["role"], "content": parts}

    previous = None
    for call in story.calls:
        request = {"model": MODEL, "instructions": SYSTEM["content"], "input": [item(call.new)]}
        response = {
            "id": call.id,
            "object": "response",
            "previous_response_id": previous,
            "created_at": call.start.timestamp(),
            "completed_at": call.end.timestamp(),
            "output": [{"type": "reasoning", "summary": []}, item(call.reply)],
        }
        yield {"request": request, "response": response}
        previous = call.id


def anthropic(story):
    def blocks(message):
        if calls := message.get("tool_calls"):
            name, arguments = calls[0]["function"].values()
            use = {"id": calls[0]["id"], "name": name, "input": json.loads(arguments)}
            thought = {"type": "thinking", "thinking": "Look it up."}
            return {"role": "assistant", "content": [thought, {"type": "tool_use", **use}]}
        if message["role"] == "tool":
            result = {"tool_use_id": message["tool_call_id"], "content": message["content"]}
            return {"role": "user", "content": [{"type": "tool_result", **result}]}
        return {"role": message["role"], "content": [{"type": "text", "text": message["content"]}]}

    for call in story.calls:
        yield {
            "conversation_id": story.id,
            "timestamp": call.start.isoformat(),
            "request": {"system": SYSTEM["content"], "messages": [*map(blocks, _sent(call)[1:])]},
            "response": {"type": "message", "stop_reason": "end_turn", **blocks(call.reply)},
        }


def langfuse(story):
    """As blob storage has it: only the trace knows the session."""
    for turn in story.turns:
        trace = {"id": turn.id, "timestamp": _naive(turn.start), "bookmarked": False}
        text = {"input": json.dumps(json.dumps(turn.question)), "output": turn.answer}
        yield trace | text | {"session_id": story.id, "user_id": story.user, "name": "mechanic"}
        for call in turn.calls:
            yield {
                **{"id": call.id, "trace_id": turn.id, "type": "GENERATION"},
                **{"start_time": _naive(call.start), "end_time": _naive(call.end)},
                **{"input": json.dumps(_sent(call)), "output": json.dumps(call.reply)},
                "provided_model_name": MODEL,
            }
    yield {"trace_id": turn.id, "name": "csat", "value": story.csat, "data_type": "NUMERIC"}


def langsmith(story):
    def constructed(message):
        kind = {"user": "Human", "assistant": "AI"}.get(message["role"], message["role"].title())
        fields = {key: value or "" for key, value in message.items() if key != "role"}
        return {"lc": 1, "type": "constructor", "id": ["lc", f"{kind}Message"], "kwargs": fields}

    def run(step, kind, inputs, outputs, metadata):
        times = {"start_time": _naive(step.start), "end_time": _naive(step.end)}
        ids = {"id": step.id, "trace_id": turn.id, "session_id": "the-project", "run_type": kind}
        return ids | times | {"inputs": inputs, "outputs": outputs, "extra": {"metadata": metadata}}

    for turn in story.turns:
        own = {"thread_id": story.id}
        yield run(turn, "chain", {"frage": turn.question}, {"antwort": turn.answer}, own)
        for call in turn.calls:
            inputs = {"messages": [list(map(constructed, _sent(call)))]}
            outputs = {"generations": [[{"text": "", "message": constructed(call.reply)}]]}
            child = run(call, "llm", inputs, outputs, {"ls_model_name": MODEL})
            yield child | {"parent_run_id": turn.id}


def _span(step, turn, attributes):
    return {
        **{"traceId": turn.id, "spanId": step.id, "parentSpanId": "" if step is turn else turn.id},
        "startTimeUnixNano": f"{round(step.start.timestamp() * 1000)}000000",
        "endTimeUnixNano": f"{round(step.end.timestamp() * 1000)}000000",
        "attributes": [{"key": k, "value": {"stringValue": v}} for k, v in attributes.items()],
    }


def genai(story):
    def parts(message):
        part = {"type": "text", "content": message["content"]}
        if calls := message.get("tool_calls"):
            part = {"type": "tool_call", "id": calls[0]["id"], **calls[0]["function"]}
        elif call_id := message.get("tool_call_id"):
            part = {"type": "tool_call_response", "id": call_id, "response": message["content"]}
        return {"role": message["role"], "parts": [part]}

    for turn in story.turns:
        root = {"gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": story.id}
        yield _span(turn, turn, root)
        for call in turn.calls:
            attributes = {
                "gen_ai.operation.name": "chat",
                "gen_ai.input.messages": json.dumps(list(map(parts, _sent(call)))),
                "gen_ai.output.messages": json.dumps([parts(call.reply)]),
            }
            yield _span(call, turn, attributes)


def openinference(story):
    def spelt_out(side, messages):
        for number, message in enumerate(messages):
            fields = {key: value for key, value in message.items() if isinstance(value, str)}
            for call in message.get("tool_calls", ()):
                fields["tool_calls.0.tool_call.id"] = call["id"]
                for key, value in call["function"].items():
                    fields[f"tool_calls.0.tool_call.function.{key}"] = value
            for key, value in fields.items():
                yield f"llm.{side}_messages.{number}.message.{key}", value

    for turn in story.turns:
        text = {"input.value": turn.question, "output.value": turn.answer}
        yield _span(turn, turn, {"openinference.span.kind": "AGENT", "session.id": story.id} | text)
        for call in turn.calls:
            pairs = sorted([*spelt_out("input", _sent(call)), *spelt_out("output", [call.reply])])
            yield _span(call, turn, {"openinference.span.kind": "LLM", **dict(pairs)})


def intercom(story):
    source, *parts = [
        {
            "part_type": "comment",
            "body": "<p>" + html.escape(text).replace("\n", "<br>") + "</p>",
            "created_at": int(at.timestamp()),
            "author": {"type": "user" if by_user else "bot"},
        }
        for _, by_user, text, at in _texts(story)
    ]
    yield {
        **{"type": "conversation", "id": story.id, "created_at": source["created_at"]},
        **{"source": source, "conversation_parts": {"conversation_parts": parts}},
    }


def zendesk(story):
    for id_, by_user, text, at in _texts(story):
        author = {"type": "user"} if by_user else {"type": "business", "subtypes": ["AI"]}
        message = {"id": id_, "received": at.isoformat(), "author": author}
        payload = {
            "conversation": {"id": story.id},
            "message": message | {"content": {"text": text}},
        }
        yield {"events": [{"type": "conversation:message", "payload": payload}]}


def ada(story):
    yield {"_id": story.id, "chatter_id": story.user, "csat": {"score": story.csat}}
    for id_, by_user, text, at in _texts(story):
        yield {
            **{"_id": id_, "conversation_id": story.id, "chatter_id": story.user},
            **{"sender": story.user if by_user else "ada", "date_created": _naive(at)},
            "message_data": {"body": text},
        }


WITH_TOOLS = [canonical, sharegpt, chat_log, chat_log_without_ids, responses, anthropic]
WITH_TOOLS += [langfuse, langsmith, genai, openinference]
TEXT_ONLY = [intercom, zendesk, ada]
