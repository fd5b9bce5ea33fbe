"""Labelled chats for the tagger: the cases and the templates, with their values swapped."""

import argparse
import dataclasses
import inspect
import json
import logging.config
import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from benchmarks.training.values import KIND_OF_SLOT, Values
from pipeline.model.conversation import Conversation
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.passages import EditableCopy
from pipeline.prepare.privacy.transcript import Passage
from pipeline.prepare.privacy.vocabulary.words import NEVER_IN_A_NAME

_KIND_OF_TYPE = {
    **{kind.value: kind for kind in (Kind.PERSON, Kind.USERNAME, Kind.SECRET, Kind.ADDRESS)},
    **{"DATE_OF_BIRTH": Kind.BIRTH_DATE, "EMAIL": Kind.USERNAME},
}
_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w)\}")
_STANDS_FOR = {
    **dict.fromkeys(("i", "me", "he", "she", "him", "we", "someone", "ich", "je", "eu"), "{g}|{p}"),
    **dict.fromkeys(("my", "his", "our"), "{g}'s|my {B}|my {x}"),
    **dict.fromkeys(("it", "this", "one"), "{B}|the {B}|the {x}|{x}|the {X}|{V}"),
    **dict.fromkeys(("here", "there"), "in {L}|at {O}"),
}
_PRONOUN = re.compile(rf"(?i)\b(?:{'|'.join(_STANDS_FOR)})\b(?!['’]| am)")
_ROLES = {"A:": "assistant", "T:": "tool"}


class Example(NamedTuple):
    passages: list[Passage]
    personal: dict[str, Kind]
    keep: list[str]


def read_cases(path: Path) -> Iterator[Example]:
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        personal = {one["value"]: _KIND_OF_TYPE.get(one["type"], Kind.NUMBER) for one in row["pii"]}
        for name in [value for value, kind in personal.items() if kind is Kind.PERSON]:
            parts = (p for p in name.split() if len(p) > 2 and p.lower() not in NEVER_IN_A_NAME)
            personal |= dict.fromkeys(parts, Kind.PERSON)
        passages = EditableCopy(Conversation(messages=row["messages"])).passages()
        yield Example(passages, personal, row["keep"])


def with_other_values(example: Example, values: Values) -> Example:
    swaps = {}
    for value, kind in example.personal.items():
        if kind is Kind.PERSON and " " not in value:
            is_surname = any(name.endswith(f" {value}") for name in example.personal)
            name = values.of("s" if is_surname else "g")
            swaps[value] = name.lower() if value.islower() else name
        elif kind in (Kind.NUMBER, Kind.USERNAME) and values.random.random() < 0.5:
            swaps[value] = values.of("c" if kind is Kind.NUMBER else "h")
    for thing in example.keep:
        if thing.isalpha() and thing.istitle() and values.random.random() < 0.5:
            swaps[thing] = values.of("B")
    if not swaps:
        return example
    old = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, swaps))})(?!\w)")

    def swap(text: str) -> str:
        return old.sub(lambda found: swaps[found[0]], text)

    return Example(
        [passage._replace(text=swap(passage.text)) for passage in example.passages],
        {swap(value): kind for value, kind in example.personal.items()},
        [swap(thing) for thing in example.keep],
    )


def with_pronouns_replaced(example: Example, values: Values) -> Example:
    """Where "me" stands a name could, and where "it" stands a brand: many contexts for nothing."""
    personal = dict(example.personal)

    def replace(pronoun: re.Match[str]) -> str:
        if values.random.random() > 0.3:
            return pronoun[0]
        form = values.random.choice(_STANDS_FOR[pronoun[0].lower()].split("|"))
        slot = _SLOT.search(form)[1]
        value = values.of(slot)
        if slot in KIND_OF_SLOT:
            personal[value] = Kind.PERSON
        return _SLOT.sub(value, form)

    passages = [
        p._replace(text=_PRONOUN.sub(replace, p.text)) if p.role == "user" else p
        for p in example.passages
    ]
    return Example(passages, personal, example.keep)


def technical_texts() -> Iterator[Example]:
    """Pieces of Python's manual and library, which name nobody."""
    modules = (argparse, dataclasses, json.decoder, logging.config, statistics, subprocess)
    for text in (*topics.values(), *map(inspect.getsource, modules)):
        for number, piece in enumerate(text.split("\n\n")[3::4]):
            yield Example([Passage(piece[:400], "user" if number % 3 else "assistant")], {}, [])


def templates() -> list[str]:
    lines = (Path(__file__).parent / "sentences.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line and not line.startswith("#")]


def from_template(template: str, values: Values, filler: list[str]) -> Example:
    """`filler` has harmless sentences, one of which may come before or after."""
    random, personal, keep = values.random, {}, []

    def fill(slot: re.Match[str]) -> str:
        value = values.of(slot[1])
        if slot[1] in KIND_OF_SLOT:
            personal[value] = KIND_OF_SLOT[slot[1]]
        else:
            keep.append(value)
        return value

    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)
    template = template.replace("»", ">")  # which the choices use
    role = _ROLES.get(template[:2], "user")
    text = template if role == "user" else template[2:]
    question, _, text = text.rpartition(" @ ")
    if text[0].islower() and random.random() < 0.6:
        text = text[0].upper() + text[1:]
    text = _SLOT.sub(fill, text).replace(" ,", ",").strip()
    if role != "tool" and not question:
        stop = "." * text[-1].isalnum()
        other = random.choice(filler)
        text = random.choice([text, text + stop, f"{other} {text}{stop}", f"{text}{stop} {other}"])
    messages = [{"role": "assistant", "content": question}, {"role": role, "content": text}]
    return Example(EditableCopy(Conversation(messages=messages)).passages(), personal, keep)


def carelessly_typed(example: Example, random: Random) -> Example:
    """The user's messages in lower case or in capitals, or with slips of the fingers."""

    def slip(word: re.Match[str]) -> str:
        if random.random() > 0.12 or any(word[0] in value for value in example.personal):
            return word[0]
        at = random.randrange(1, len(word[0]) - 1)
        head, (one, two), tail = word[0][:at], word[0][at : at + 2], word[0][at + 2 :]
        extra = random.choice(ascii_lowercase)
        return (
            head
            + random.choice([two + one, two, one + one + two, extra + two, one + extra + two])
            + tail
        )

    case = random.choices([str, str.lower, str.upper], [68, 30, 2])[0]
    has_slips = random.random() < 0.25
    passages = [
        p._replace(
            text=case(
                re.sub(r"(?:^[A-Z]|\b[a-z])[a-z]{3,}\b", slip, p.text) if has_slips else p.text
            )
        )
        if p.role == "user"
        else p
        for p in example.passages
    ]
    return example._replace(passages=passages)
