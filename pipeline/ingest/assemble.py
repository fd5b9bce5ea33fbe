"""Puts the pieces of one conversation together."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.ingest.items import Piece, SetAside
from pipeline.model.conversation import Conversation, Rejected


def assemble(pieces: Sequence[Piece]) -> list[Conversation | Rejected | SetAside]:
    ordered = sorted(pieces, key=lambda p: (p.sequence or 0, p.at.timestamp() if p.at else 0))
    return [replace(ordered[0].part, messages=[m for p in ordered for m in p.part.messages])]
