"""Puts the pieces of one conversation together."""

import heapq
from collections.abc import Sequence

from pipeline.ingest.assemble.calls import merge_calls
from pipeline.ingest.assemble.likeness import words
from pipeline.ingest.assemble.said import said_once
from pipeline.ingest.assemble.turns import find_turns
from pipeline.ingest.canonical import MAX_MESSAGES
from pipeline.ingest.items import Piece, SetAside, in_order
from pipeline.model.conversation import Conversation, Message, Rejected

_NO_TEXT = (
    "its model calls hold no message text. Turn on the tracer's capture of inputs and outputs, "
    "and include them in the export"
)
_NO_REQUESTER = "cannot tell who asked without the ticket; read tickets and comments in one run"


def assemble(pieces: Sequence[Piece]) -> list[Conversation | Rejected | SetAside]:
    """The conversation has no messages if only facts about it have arrived."""
    if any(piece.kind == "test" for piece in pieces):
        return [SetAside("test conversations")]
    said = in_order([piece for piece in pieces if piece.kind == "said"])
    others = in_order([piece for piece in pieces if piece.kind != "said"])
    turns, side_calls = find_turns(others)
    main_calls = [call for turn in turns for call in turn.calls]
    whole = _facts([*others, *said], main_calls)
    whole.messages = _together(merge_calls(turns), said_once(said, whole.user_id))

    where = pieces[0].file, pieces[0].line
    if not whole.messages and any(piece.kind == "call" for piece in others):
        return [Rejected(*where, _NO_TEXT)]
    if not whole.user_id and any(piece.author for piece in said):
        return [Rejected(*where, _NO_REQUESTER)]
    if len(whole.messages) > MAX_MESSAGES:
        return [Rejected(*where, f"its conversation has more than {MAX_MESSAGES:,} messages")]
    return [whole, *[SetAside("side calls, such as routing and guardrails")] * side_calls]


def _facts(pieces: list[Piece], main_calls: list[Piece]) -> Conversation:
    """The first piece to say who and what it was is believed, and the last to say how it went."""
    whole = Conversation(messages=[])
    # A cheap model that routes or writes titles is not the one that the user talked to.
    whole.model = next((call.part.model for call in main_calls if call.part.model), None)
    starts = []
    for piece in pieces:
        part = piece.part
        whole.id = whole.id or part.id
        whole.user_id = whole.user_id or part.user_id
        whole.agent = whole.agent or part.agent
        whole.model = whole.model or part.model
        whole.task_id = whole.task_id or part.task_id
        # A table repeats its conversation's tags on every row, but a trace updates them.
        kept = whole.tags if piece.kind == "said" else {}
        whole.tags |= {name: value for name, value in part.tags.items() if name not in kept}
        whole.outcomes |= part.outcomes
        if start := part.started_at or (piece.at if piece.kind == "said" else None):
            starts.append(start)
    whole.started_at = min(starts, default=None)
    return whole


def _together(traced: list[Message], said: list[Message]) -> list[Message]:
    """Where a tracer and a support tool both recorded it, the latter adds what a person wrote."""
    if not traced or not said:
        return traced or said
    known = set(map(words, traced))
    unknown = [message for message in said if words(message) not in known]
    return list(heapq.merge(traced, unknown, key=lambda m: m["at"].timestamp() if "at" in m else 0))
