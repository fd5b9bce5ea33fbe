"""A conversation as the judge sees it: no times, no ids, and no word of which model spoke."""

import json
from collections.abc import Sequence
from typing import Any

from pipeline.model.conversation import Message

Entry = dict[str, Any]

MAX_TRANSCRIPT_CHARS = 400_000
_OPENING_SHARE = 0.4  # of a shortened conversation; the ending says more about the result


def transcript_of(messages: Sequence[Message]) -> list[Entry]:
    """The speaker is the key of the text, which takes a third of the tokens of role and content."""
    entries = []
    for number, message in enumerate(messages, 1):
        speaker = "human_agent" if message.get("human") else message["role"]
        entry: Entry = {"n": number, speaker: message["content"] or ""}
        if calls := message.get("tool_calls"):
            entry["tool_calls"] = [call["function"] for call in calls]
        entries.append(entry)
    return entries


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size_of(value: object) -> int:
    return len(as_json(value))


def shorten(transcript: Sequence[Entry], limit: int) -> list[Entry]:
    """Cut to about `limit` characters, keeping the start and the end, and say what was left out."""
    if size_of(transcript) <= limit:
        return list(transcript)
    entries = [_clip_entry(entry, limit // 4) for entry in transcript]
    head = _fitting(entries, limit * _OPENING_SHARE)
    tail = _fitting(entries[len(head) :][::-1], limit - size_of(head))[::-1]
    left_out = len(entries) - len(head) - len(tail)
    return [*head, *([{"messages_left_out": left_out}] if left_out else []), *tail]


def _fitting(entries: Sequence[Entry], room: float) -> list[Entry]:
    kept = []
    for entry in entries:
        room -= size_of(entry) + len(",")
        if room < 0:
            break
        kept.append(entry)
    return kept


def _clip_entry(entry: Entry, limit: int) -> Entry:
    if size_of(entry) <= limit:
        return entry
    _, (speaker, text), *calls = entry.items()
    text += as_json(dict(calls)) if calls else ""
    half = limit // 2
    if len(text) > limit:
        text = f"{text[:half]} [{len(text) - 2 * half} characters left out] {text[-half:]}"
    return {"n": entry["n"], speaker: text}
