"""Rebuilds a conversation from model calls, each of which may resend what came before."""

from pipeline.ingest.assemble.likeness import is_alike, text_of, words
from pipeline.ingest.assemble.overlap import Transcript, after_last_reply
from pipeline.ingest.assemble.tool_spans import with_tool_spans
from pipeline.ingest.assemble.traits import question_of, reply_of
from pipeline.ingest.assemble.turns import Turn
from pipeline.ingest.items import Piece
from pipeline.model.conversation import Message


def merge_calls(turns: list[Turn]) -> list[Message]:
    transcript = Transcript()
    instructions = _instructions_sent_as_user(turns)
    for turn in turns:
        start, summary = len(transcript.messages), turn.summary
        has_question = any(map(question_of, turn.calls))
        if summary and not has_question:
            _add(transcript, summary, [], instructions, is_same_turn=False)
        for call in turn.calls:
            is_same_turn = len(transcript.messages) > start
            _add(transcript, call, call.output, instructions, is_same_turn=is_same_turn)
        if summary and not turn.calls:
            transcript.extend(summary.output)
        elif summary and reply_of(summary) and not reply_of(turn.calls[-1]):
            latest = transcript.last_turn()
            if not any(is_alike(summary.output[-1], message) for message in latest):
                transcript.extend(summary.output[-1:])
        if turn.tools and (added := transcript.messages[start:]):
            # Resent history is no part of this trace, and has no time.
            start += next((i for i, message in enumerate(added) if "at" in message), 0)
            if transcript.messages[start]["role"] != "tool":
                transcript.replace_from(
                    start, with_tool_spans(transcript.messages[start:], turn.tools)
                )
    if not transcript.messages:
        return []
    return [*_system_prompt(turns, instructions), *transcript.messages]


def _add(
    transcript: Transcript,
    call: Piece,
    output: list[Message],
    instructions: list[Message],
    *,
    is_same_turn: bool,
) -> None:
    sent = [message for message in call.part.messages if message["role"] != "system"]
    if instructions and sent[: len(instructions)] == instructions:
        sent = sent[len(instructions) :]
    new = sent if call.is_all_new else transcript.new_in(sent, is_same_turn=is_same_turn)
    if is_same_turn and not new:  # a second span for the same call adds nothing
        known = set(map(words, transcript.messages[-len(output) :])) if output else set()
        output = [message for message in output if words(message) not in known]
    if call.at:
        # What precedes a resent reply was said at some earlier time, which the call does not give.
        fresh = 0 if call.is_all_new else after_last_reply(new)
        new = new[:fresh] + [message | {"at": call.at} for message in new[fresh:]]
    transcript.extend(new + output)


def _system_prompt(turns: list[Turn], instructions: list[Message]) -> list[Message]:
    spans = (span for turn in turns for span in (*turn.calls, turn.summary) if span)
    prompts = ([m for m in span.part.messages if m["role"] == "system"] for span in spans)
    found = [*next(filter(None, prompts), []), *instructions]
    return [{"role": "system", "content": message["content"]} for message in found]


def _instructions_sent_as_user(turns: list[Turn]) -> list[Message]:
    """User messages that the model got ahead of the first question, and the application did not."""
    if not turns or not turns[0].calls or not (summary := turns[0].summary):
        return []
    sent = [message for message in turns[0].calls[0].part.messages if message["role"] != "system"]
    given = set(map(words, summary.part.messages))
    for count, message in enumerate(sent):
        if message["role"] != "user":
            break
        if words(message) in given:
            return sent[:count] if text_of(message) else []
    return []
