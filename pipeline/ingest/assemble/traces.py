"""Sorts steps into traces. Each is kept once, though exports overlap or two tools recorded it."""

from collections.abc import Hashable

from pipeline.ingest.assemble.likeness import words
from pipeline.ingest.items import Piece


def steps_by_trace(pieces: list[Piece]) -> list[list[Piece]]:
    """A call that is in no trace counts as one."""
    traces: dict[Hashable, list[Piece]] = {}
    same_as: dict[Hashable, Hashable] = {}
    moments: dict[Hashable, tuple[str, Hashable]] = {}  # the first file and trace to have each
    files: dict[Hashable, str] = {}
    exported = set[Hashable]()
    for number, piece in enumerate(pieces):
        asked, output = tuple(map(words, piece.part.messages[-1:])), tuple(map(words, piece.output))
        record = (piece.record_id, piece.at, len(piece.part.messages), output)
        if not (asked or output) or record in exported:
            continue
        if piece.record_id or piece.at:
            exported.add(record)
        trace: Hashable = piece.trace or number
        if piece.at and asked:
            moment = (int(piece.at.timestamp()), asked)
            file, first_trace = moments.setdefault(moment, (piece.file, same_as.get(trace, trace)))
            if file != piece.file and trace not in traces:
                same_as.setdefault(trace, first_trace)
            if files.setdefault((moment, piece.kind, output), piece.file) != piece.file:
                continue
        traces.setdefault(same_as.get(trace, trace), []).append(piece)
    return list(traces.values())
