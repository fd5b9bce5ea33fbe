"""What a reader yields."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pipeline.model.conversation import Conversation, Message, Rejected

# A `call` to a model holds the history that it was sent. A `summary` is a parent span's input and
# output, which its calls repeat. `said` messages occur once. `facts` have no messages.
PieceKind = Literal["call", "summary", "said", "facts"]


@dataclass(slots=True, kw_only=True)
class Piece:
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


@dataclass(frozen=True, slots=True)
class SetAside:
    """A record that was understood and is no part of what was said, such as an internal note."""

    what: str  # a plural noun phrase, to be counted


Item = Conversation | Piece | Rejected | SetAside
