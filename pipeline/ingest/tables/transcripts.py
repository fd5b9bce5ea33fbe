"""Splits a cell that holds a whole conversation: labelled lines, or a JSON list of messages."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from pipeline.ingest.canonical import MAX_MESSAGES, BadRecord, to_conversation
from pipeline.ingest.documents.shapes.messages import has_body, role_of
from pipeline.ingest.tables.cells import as_cell, column_name, read_nested
from pipeline.ingest.tables.names import USUAL_COLUMNS
from pipeline.ingest.tables.senders import Senders, message_from
from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Message

LIST_SENDERS = "list it under [source.roles] in chatgauge.toml"

_TIME = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[APap][Mm])?(?:Z| UTC|[+-]\d\d:?\d\d)?"  # noqa: E501
_LABEL = re.compile(
    rf"^[ \t]{{0,8}}(?:[\[(]?(?P<before>{_TIME})[\])]?[ \t|-]{{1,3}})?[*\[]{{0,2}}"
    r"(?P<name>[^\W\d_][\w\u0300-\u036f .'’-]{0,39}(?:\([^\n():]{1,40}\) ?)?)[*\]]{0,2}"
    rf"(?: ?[\[(](?P<after>{_TIME})[\])])?[:：](?!//)(?:\*\*)?",
    re.M,
)
# What exports that keep a transcript on one line put between its messages.
_INLINE_BREAK = re.compile(r"(?: ?\|{1,2} ?|\\n|<br ?/?>|;? (?=[A-Z]))(?=(\w{1,20}): )")
_JSON_LIST = re.compile(r'\[\s*[{\]]|\{\s*["\']messages["\']')


class _Label(NamedTuple):
    name: str
    time: str | None
    start: int
    end: int


def speakers_in(cell: str, senders: Senders) -> list[str]:
    """Known or not. It is empty for a cell that is no transcript."""
    if _JSON_LIST.match(cell):
        listed = (entry for entry in _entries(cell) or () if isinstance(entry, dict))
        return [name for entry in listed if (name := _sender(entry))]
    return [label.name for label in _labels(cell, senders)]


def read_transcript(cell: str, senders: Senders, clock: Clock) -> tuple[list[Message], int]:
    """Return its messages, and the number of internal notes that were left out."""
    read = _listed if _JSON_LIST.match(cell) else _labelled
    messages = list(read(cell, senders, clock))
    return [message for message in messages if message], messages.count(None)


def _role(name: str, senders: Senders) -> str:
    if (role := senders.role(name)) is None:
        raise BadRecord(f"the transcript has a speaker whose role is not known; {LIST_SENDERS}")
    return role


def _labelled(cell: str, senders: Senders, clock: Clock) -> Iterator[Message | None]:
    if "\n" not in cell:
        cell = _with_line_breaks(cell, senders)
    labels = _labels(cell, senders)
    if not labels:
        raise BadRecord('the transcript has no line that begins with a speaker, as in "User: …"')
    if len(labels) > MAX_MESSAGES:
        raise BadRecord(f"the transcript has more than {MAX_MESSAGES:,} messages")
    if heading := cell[: labels[0].start].strip():
        yield message_from("system", heading)
    for label, end in zip(labels, [*(after.start for after in labels[1:]), None], strict=True):
        role = _role(label.name, senders)
        if role == "note":
            yield None
        elif text := cell[label.end : end].strip():
            message = message_from(role, text)
            if label.time:
                with suppress(UnreadableTime):  # a time of day alone, without its date
                    message["at"] = clock.read(label.time)
            yield message


def _with_line_breaks(cell: str, senders: Senders) -> str:
    return _INLINE_BREAK.sub(lambda gap: "\n" if senders.is_label(gap[1]) else gap[0], cell)


def _labels(cell: str, senders: Senders) -> list[_Label]:
    found = [
        _Label(match["name"].strip(), match["before"] or match["after"], *match.span())
        for match in _LABEL.finditer(cell)
    ]
    known = [label for label in found if senders.is_label(label.name)]
    if len(known) == len(found):
        return known
    strangers = _unknown_speakers(found, known, senders)
    return [label for label in found if senders.is_label(label.name) or label.name in strangers]


def _unknown_speakers(found: list[_Label], known: list[_Label], senders: Senders) -> set[str]:
    """`Address:` continues a message. `Maria:` is a speaker, as it takes turns like one."""
    if known and all(label.time for label in known):
        return {label.name for label in found if label.time}
    kinds = [senders.kind(label.name) if senders.is_label(label.name) else None for label in found]
    is_user = [kind in ("user", "person") for kind in kinds]
    if not any(is_user) or not {"assistant", "agent", "human"}.intersection(kinds):
        return {label.name for label in found}
    # Such a line answers the user when the user speaks next, or nobody does.
    sandwiched = [
        found[i].name
        for i in range(1, len(found))
        if kinds[i] is None and is_user[i - 1] and (i + 1 == len(found) or is_user[i + 1])
    ]
    after_a_turn = Counter(
        found[i].name for i, pair in enumerate(pairwise(kinds), 1) if pair[0] and not pair[1]
    )
    # A heading such as `Subject:` stands above the first speaker too, but only once.
    greets = [found[0].name] if kinds[0] is None and after_a_turn[found[0].name] else []
    return {*greets, *(name for name in sandwiched if after_a_turn[name] > 1)}


def _entries(cell: str) -> list[Any] | None:
    value = read_nested(cell)
    value = value.get("messages") if isinstance(value, dict) else value
    return value if isinstance(value, list) else None


def _field(entry: dict[str, Any], field: str) -> object:
    if (value := entry.get(USUAL_COLUMNS[field][0])) is not None:
        return value
    by_name = {column_name(key): value for key, value in entry.items() if value is not None}
    return next((by_name[name] for name in USUAL_COLUMNS[field] if name in by_name), None)


def _sender(entry: dict[str, Any]) -> str:
    return as_cell(_field(entry, "sender")) or role_of(entry) or ""


def _listed(cell: str, senders: Senders, clock: Clock) -> Iterator[Message | None]:
    entries = _entries(cell)
    if entries is None or not all(isinstance(entry, dict) for entry in entries):
        raise BadRecord("the transcript is not a valid JSON list of messages; was it cut short?")
    roles = [_role(_sender(entry), senders) for entry in entries]
    said = [_canonical(e, role) for e, role in zip(entries, roles, strict=True) if role != "note"]
    yield from [None] * (len(entries) - len(said))
    if said:
        yield from to_conversation({"messages": said}, clock).messages


def _canonical(entry: dict[str, Any], role: str) -> dict[str, Any]:
    # Parquet gives every message every key.
    message = {key: value for key, value in entry.items() if value is not None or key == "content"}
    if not has_body(message) and (text := _field(entry, "text")) is not None:
        message["content"] = text
    if len(entry) > 2 and (at := _field(entry, "at")) is not None:
        message["at"] = at
    message["role"] = "assistant" if role == "human" else role
    return message | {"human": True} if role == "human" else message
