"""Sorts model calls into turns, and tells those that spoke to the user from side calls."""

from dataclasses import dataclass

from pipeline.ingest.assemble.likeness import quotes, words
from pipeline.ingest.assemble.traces import steps_by_trace
from pipeline.ingest.assemble.traits import (
    is_chore,
    is_resent,
    is_terse,
    question_of,
    reply_of,
    resends,
    voice_of,
)
from pipeline.ingest.items import Piece

_LONGEST_TURN_SECONDS = 60
_CALLS_COMPARED = 20  # the latest; with all of them, a long turn would take quadratic time


@dataclass(slots=True)
class Turn:
    calls: list[Piece]
    summary: Piece | None
    tools: list[Piece]


def find_turns(pieces: list[Piece]) -> tuple[list[Turn], int]:
    """The turns with only their main calls, and the number of side calls that were left out."""
    turns: list[Turn] = []
    for steps in steps_by_trace(pieces):
        calls = [step for step in steps if step.kind == "call"]
        parents = {call.parent for call in calls if call.parent and call.output}
        calls = [call for call in calls if call.record_id not in parents]
        turn = Turn(calls, _summary(steps), [step for step in steps if step.kind == "tool"])
        if calls and turns and _is_about(calls[0], turns[-1].calls[-_CALLS_COMPARED:]):
            turns[-1].calls += calls
            turns[-1].tools += turn.tools
        elif calls or turn.summary:
            turns.append(turn)
    calls = [call for turn in turns for call in turn.calls]
    if len(calls) > 1 and any(len(t.calls) > 1 or is_terse(t.calls[0]) for t in turns if t.calls):
        resent = {words(m) for c in calls for m in c.part.messages if m["role"] == "assistant"}
        speaking = {voice_of(c) for c in calls if not is_chore(c) or is_resent(c, resent)}
        chores = [t for t in turns if t.calls and speaking.isdisjoint(map(voice_of, t.calls))]
        # A trace of nothing but a chore is no turn, unless it gave the user some other answer.
        dropped = {id(turn) for turn in chores if speaking and not _was_overruled(turn)}
        turns = [turn for turn in turns if id(turn) not in dropped]
        for turn in turns:
            turn.calls = _main_thread(turn, resent)
    for turn in turns:
        if _was_overruled(turn):
            turn.calls = []
    return turns, len(calls) - sum(len(turn.calls) for turn in turns)


def _summary(steps: list[Piece]) -> Piece | None:
    """The outermost span with text. Of two that agree, the one that says when it ended."""
    spans = [step for step in steps if step.kind == "summary"]
    if len(spans) < 2:
        return spans[0] if spans else None
    outer = max(spans, key=lambda span: (bool(span.part.messages), bool(span.output)))
    same = (
        s for s in spans if (question_of(s), reply_of(s)) == (question_of(outer), reply_of(outer))
    )
    return next((span for span in same if span.output and "at" in span.output[-1]), outer)


def _is_about(call: Piece, turn: list[Piece]) -> bool:
    """Whether a call that shares no trace with a turn's calls serves that turn all the same."""
    if not turn:
        return False
    last = turn[-1]
    if not call.trace and call.part.messages and call.part.messages[-1]["role"] == "tool":
        return not question_of(call) or any(resends(call, other) for other in reversed(turn))
    if call.is_all_new or resends(call, last):
        return False
    if call.at and last.at and (call.at - last.at).total_seconds() > _LONGEST_TURN_SECONDS:
        return False
    prompt, question = question_of(call), question_of(last)
    if any(voice_of(call) == voice_of(other) for other in turn):
        return not voice_of(call) and quotes(prompt, question) and quotes(prompt, reply_of(last))
    if prompt == question:
        return not call.trace
    return quotes(prompt, reply_of(last)) or quotes(prompt, question) or quotes(question, prompt)


def _main_thread(turn: Turn, resent: set[tuple[str, ...]]) -> list[Piece]:
    if len(turn.calls) < 2:
        return turn.calls
    threads: list[list[Piece]] = []
    for call in turn.calls:
        thread = next(
            (t for t in reversed(threads[-_CALLS_COMPARED:]) if _continues(call, t[-1])), None
        )
        if thread is None:
            threads.append(thread := [])
        thread.append(call)
    question = question_of(turn.summary) if turn.summary else None

    def evidence(thread: list[Piece]) -> tuple[int, ...]:
        return (
            any(_gave_answer(call, turn) for call in thread),
            is_resent(thread[-1], resent),
            not is_terse(thread[-1]),
            question_of(thread[0]) == question,
            len(thread),
            len(reply_of(thread[-1])),
        )

    main = max(reversed(threads), key=evidence)
    answers = [i for i, call in enumerate(main) if _gave_answer(call, turn)]
    return main[: answers[-1] + 1] if answers else main


def _continues(call: Piece, last: Piece) -> bool:
    if not question_of(call):
        return True
    if voice_of(call) == voice_of(last):
        return bool(voice_of(call)) or question_of(call) == question_of(last) or resends(call, last)
    is_asked = call.part.messages[-1]["role"] != "assistant"
    return is_asked and resends(call, last) and not is_chore(call)  # a hand-off between agents


def _was_overruled(turn: Turn) -> bool:
    """The calls gave only verdicts, as when a guardrail blocks, and the user got other words."""
    if not (turn.calls and turn.summary and reply_of(turn.summary) and question_of(turn.summary)):
        return False
    return all(reply_of(c) and is_terse(c) and not _gave_answer(c, turn) for c in turn.calls)


def _gave_answer(call: Piece, turn: Turn) -> bool:
    answer = reply_of(turn.summary) if turn.summary else ""
    return quotes(answer, reply_of(call)) or quotes(reply_of(call), answer)
