"""Reads situations/*.toml. The README.md in that folder describes the format."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

SHORTFALLS = ("partial", "vague", "misread", "ignored", "invented", "botched")


class Reply(NamedTuple):
    text: str
    reason: str  # what a judge would say about it


class Exchange(NamedTuple):
    question: str
    answer: str


class Call(NamedTuple):
    tool: str
    arguments: str  # a template of JSON text


@dataclass(frozen=True, slots=True)
class Situation:
    """One specific thing that a user comes for, with the ways in which it can end."""

    name: str
    goal: str  # completes "The user wanted to …"
    asks: tuple[str, ...]
    clarify: Exchange | None  # the assistant asks
    lookup: Call
    facts: str  # what the lookup returns: a template of JSON text
    action: Call | None
    wrong_action: Call | None
    good: Reply
    follow_up: Exchange  # the user asks
    shortfalls: dict[str, Reply]


@dataclass(frozen=True, slots=True)
class Intent:
    name: str
    agent: str
    share: int  # percent of the traffic
    shortfall_rate: float
    identify_by: str | None  # the slot that the lookup needs from the user
    mistaken_for: tuple[Reply, ...]  # here `reason` names the topic that it was mistaken for
    situations: tuple[Situation, ...]


@cache
def load_intents() -> tuple[Intent, ...]:
    files = sorted((Path(__file__).parent / "situations").glob("*.toml"))
    return tuple(_read_intent(file) for file in files)


def _read_intent(file: Path) -> Intent:
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    header = tables.pop("intent")
    return Intent(
        name=file.stem,
        agent=header["agent"],
        share=header["share"],
        shortfall_rate=header["shortfall_rate"],
        identify_by=header.get("identify_by"),
        mistaken_for=tuple(Reply(*pair) for pair in header["mistaken_for"]),
        situations=tuple(_read_situation(name, table, header) for name, table in tables.items()),
    )


def _read_situation(name: str, table: dict[str, Any], header: dict[str, Any]) -> Situation:
    slot = header.get("identify_by")
    whose = {slot: f"{{{slot}}}"} if slot else {}

    def call(fields: dict[str, Any]) -> Call:
        return Call(fields.pop("tool"), _json_template(whose | fields))

    action = table.get("action")
    return Situation(
        name=name,
        goal=table["goal"],
        asks=tuple(table["ask"]),
        clarify=Exchange(*table["clarify"]) if "clarify" in table else None,
        lookup=Call(header["lookup"], _json_template(whose or {"query": name.replace("_", " ")})),
        facts=_json_template(table["facts"]),
        action=call(dict(action)) if action else None,
        wrong_action=call(action | table["botch"]) if "botched" in table else None,
        good=Reply(*table["good"]),
        follow_up=Exchange(*table["follow_up"]),
        shortfalls={kind: Reply(*table[kind]) for kind in SHORTFALLS if kind in table},
    )


def _json_template(flat: dict[str, Any]) -> str:
    # Doubling the outer braces leaves only the slots for `str.format_map` to fill.
    return "{" + json.dumps(flat, ensure_ascii=False) + "}"
