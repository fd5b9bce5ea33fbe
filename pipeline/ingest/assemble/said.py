"""Messages that were recorded one by one, perhaps in exports that overlap."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from pipeline.ingest.assemble.likeness import words
from pipeline.ingest.items import Piece
from pipeline.model.conversation import Message


def said_once(pieces: list[Piece], user_id: str | None) -> list[Message]:
    messages: list[Message] = []
    for piece in _without_copies(pieces):
        for message in piece.part.messages:
            if piece.author and piece.author == user_id:
                message = message | {"role": "user"}
                message.pop("human", None)
            messages.append(message)
    return messages


def _without_copies(pieces: list[Piece]) -> list[Piece]:
    """Equal records in one file are a repeated turn, unless they have the same id too."""
    if len({piece.file for piece in pieces}) < 2 and not any(p.record_id for p in pieces):
        return pieces
    kept = []
    copies: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
    rows_so_far, exported = Counter[str](), set[Hashable]()
    for piece in pieces:
        said = tuple(map(words, piece.part.messages))
        if piece.record_id and (piece.record_id, piece.at, said) in exported:
            continue
        exported.add((piece.record_id, piece.at, said))
        rows_so_far[piece.file] += 1
        place = piece.at or piece.sequence or piece.record_id or rows_so_far[piece.file]
        by_file = copies[place, said]
        most = max(by_file.values(), default=0)
        by_file[piece.file] += 1
        if by_file[piece.file] > most:
            kept.append(piece)
    return kept
