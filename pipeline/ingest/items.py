"""What a reader yields."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from typing import Literal

from pipeline.model.conversation import Conversation, Message, Rejected
from pipeline.model.pickling import PickledAsArguments

# A `call` to a model holds the history that it was sent. A `summary` is a parent span's input and
# output, which its calls repeat. A `tool` span holds one tool call and its result. `said` messages
# occur once. `facts` have no messages, nor has `test`, which says that no real user was there.
PieceKind = Literal["call", "summary", "tool", "said", "facts", "test"]


class BadRecord(ValueError):
    """Names the field and the fault. It never quotes a value: that is not de-identified yet."""


@dataclass(slots=True)
class Piece(PickledAsArguments):
    """A part of a conversation. Its other parts may be anywhere, in any file of any run."""

    file: str
    line: int
    kind: PieceKind
    # What this record says of its conversation. `id` is empty unless the record names it, and
    # `messages` are what was said, or a call's input.
    part: Conversation
    output: list[Message] = field(default_factory=list)
    # Ids that tie records together, such as a trace's. Pieces that share one share a conversation,
    # which, if no piece names it, takes the first link of its first piece as its id.
    links: tuple[str, ...] = ()
    at: datetime | None = None
    sequence: float | None = None  # orders the pieces ahead of `at`, where the source has one
    record_id: str | None = None  # tells a record that was exported twice from a repeated turn
    trace: str | None = None  # the steps of one trace serve one turn
    parent: str | None = None  # the `record_id` of the step that it is a part of
    is_all_new: bool = False  # a call that was sent no history, because the server keeps it
    author: str | None = None  # if this is the conversation's user, so is the message's role


@dataclass(frozen=True, slots=True)
class SetAside:
    """A record that was understood and is no part of what was said, such as an internal note."""

    what: str  # a plural noun phrase, to be counted


Item = Conversation | Piece | Rejected | SetAside


def in_order(pieces: list[Piece]) -> list[Piece]:
    """By sequence, else by time. A piece with no time stays behind the one that it followed."""
    if all(piece.sequence is not None for piece in pieces):
        # A question and its answer may share a turn's number.
        are_timed = all(piece.at for piece in pieces)
        return sorted(pieces, key=lambda piece: (piece.sequence, are_timed and piece.at))
    keyed, at = [], -math.inf
    for piece in pieces:
        at = piece.at.timestamp() if piece.at else at
        # Of two calls in the same second, the later was sent the longer history.
        length = len(piece.part.messages) if piece.kind == "call" and piece.at else 0
        keyed.append(((at, math.inf if piece.is_all_new else length, piece.sequence or 0), piece))
    return [piece for _, piece in sorted(keyed, key=itemgetter(0))]
