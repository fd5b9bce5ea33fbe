"""Reads prompts and replies from any table: a row for each prompt, or one for each reply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.tables.cells import column_name, read_id, read_nested
from pipeline.ingest.tables.imported import MissingColumn, find_columns, read_tables
from pipeline.ingest.tables.names import USUAL_COLUMNS, spellings
from pipeline.ingest.tables.rows import Table, unwatched
from pipeline.ingest.tables.senders import Senders
from pipeline.ingest.tables.transcripts import read_transcript, speakers_in
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Message, Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings
from pipeline.model.study import Response
from pipeline.studies.evidence import NO_REPLY, statements

_REPLY_WORDS = ("reply", "response", "answer", "output", "completion", "model", "")
_COLUMNS = {
    "id": spellings("prompt_id case_id question_id id idx task_id case number no"),
    "conversation": spellings("conversation_id"),
    "history": spellings("messages history conversation_so_far conversation transcript context"),
    "prompt": (*spellings("prompt instruction"), *USUAL_COLUMNS["question"]),
    "input": spellings("input"),
    "facts": spellings("facts reference_facts reference ground_truth expected_answer context"),
    "intent": spellings("intent category topic"),
    "side": (*USUAL_COLUMNS["model"], *spellings("side variant system agent version")),
    "reply": USUAL_COLUMNS["answer"],
    "side_0": spellings("model_a model_1"),
}


@dataclass
class Entry:
    """All that the files say of one prompt."""

    place: str  # the file and line, for errors
    reference: str = ""
    conversation_id: str = ""
    intent: str = ""
    facts: str = ""
    context: list[Message] = field(default_factory=list)
    responses: dict[int, Response] = field(default_factory=dict)  # by side


def read_entries(paths: Sequence[Path], sides: tuple[str, str], settings: Settings) -> list[Entry]:
    """Rows are joined by their id, or else by their prompt. One bad row stops it: a study with a
    row missing is not the study that was meant."""
    columns = _COLUMNS | {str(side): _reply_names(sides, side) for side in (0, 1)}
    rows = [
        row
        for path in paths
        for row in read_tables(path, columns.values(), lambda t: _rows(t, columns, sides, settings))
        if isinstance(row, Entry)
    ]
    entries: dict[str, Entry] = {}
    for row in rows:
        prompt = repr((row.context, row.facts))
        entry = entries.setdefault(row.reference or row.conversation_id or prompt, row)
        if entry is row:
            continue
        if entry.responses.keys() & row.responses.keys():
            raise ChatgaugeError(
                f"{row.place}: repeats the prompt or id of {entry.place}, with a second reply from "
                "the same side. Remove one, or give each its own id."
            )
        if entry.context and row.context and entry.context != row.context:
            raise ChatgaugeError(
                f"{row.place}: has the id of {entry.place}, but another prompt. Both sides must "
                "answer the same one."
            )
        entry.responses |= row.responses
        for name in ("conversation_id", "intent", "facts", "context"):
            setattr(entry, name, getattr(entry, name) or getattr(row, name))
    if not entries:
        raise ChatgaugeError(f"{paths[0]} has no prompts.")
    return list(entries.values())


def _reply_names(sides: tuple[str, str], side: int) -> tuple[str, ...]:
    """A side's own name comes first, so that sides called B and A are not mixed up."""
    own, other = column_name(sides[side]), column_name(sides[1 - side])
    marks = [own, *(mark for mark in ("ab"[side], "12"[side]) if mark != other)]
    return tuple(
        name
        for mark in marks
        for word in _REPLY_WORDS
        for name in (word + mark, mark + word)
        if word != "model" or mark == own  # "model_a" holds a name
    )


def _rows(
    table: Table, columns: dict[str, tuple[str, ...]], sides: tuple[str, str], settings: Settings
) -> Iterator[Entry]:
    places = find_columns(table, columns)
    has_replies = {"0", "1"} & places.keys() or {"side", "reply"} <= places.keys()
    if not places.keys() & {"prompt", "history", "conversation"} and not (
        "id" in places and has_replies
    ):
        raise MissingColumn(table, ["prompt"], ["prompt", "reply_a", "reply_b"])
    if places.get("input") == places.get("prompt"):
        places.pop("input", None)
    if (
        "0" in places
        and column_name(sides[0]) in column_name(table.header[places["0"]])
        and len(sides[0]) > 1
    ):
        places.pop("side_0", None)  # columns that are named after the sides never change places
    if "history" in places and places["history"] == places.get("facts"):
        # "Context" is the conversation so far in some files, and reference text in others.
        del places["history" if "prompt" in places else "facts"]
    senders, clock = Senders(settings.source), Clock(settings, table.file, list)
    for row in table.rows(unwatched):
        if isinstance(row, Rejected):
            raise ChatgaugeError(f"{row}.")
        cells = {name: row[1][place] for name, place in places.items()}
        try:
            yield _entry(f"{table.file}, line {row[0]}", cells, sides, senders, clock)
        except BadRecord as error:
            raise ChatgaugeError(f"{table.rejected(row[0], error)}.") from None


def _entry(
    place: str, cells: dict[str, str], sides: tuple[str, str], senders: Senders, clock: Clock
) -> Entry:
    def messages(cell: str) -> list[Message]:
        speakers = speakers_in(cell, senders)
        is_listed = cell.startswith(("[", "{"))
        if speakers and (is_listed or any(senders.role(name) == "user" for name in speakers)):
            return read_transcript(cell, senders, clock)[0]
        return [{"role": "user", "content": cell}] if cell else []

    prompt = "\n\n".join(filter(None, [cells.get("prompt"), cells.get("input")]))
    listed = read_nested(facts := cells.get("facts", ""))
    replies = {side: cells.get(str(side), "") for side in (0, 1)}
    if column_name(cells.get("side_0", "")) == column_name(sides[1]) != "":
        replies = {0: replies[1], 1: replies[0]}  # the file says that its A is our second side
    if not any(replies.values()) and cells.get("side") and "reply" in cells:
        # Other models' rows are passed over; a side with no rows is caught later.
        named = column_name(cells["side"])
        replies = {s: cells["reply"] for s in (0, 1) if named in _reply_names(sides, s)}
    return Entry(
        place,
        read_id(cells.get("id", ""), "the id"),
        read_id(cells.get("conversation", ""), "conversation_id"),
        cells.get("intent", ""),
        "\n".join(statements("\n".join(map(str, listed)) if isinstance(listed, list) else facts)),
        [*messages(cells.get("history", "")), *messages(prompt)],
        {side: _response(text) for side, text in replies.items() if text},
    )


def _response(text: str) -> Response:
    is_empty = text.casefold() == NO_REPLY
    return Response([{"role": "assistant", "content": "" if is_empty else text}], is_empty)
