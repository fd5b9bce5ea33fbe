"""How a word is used at large, from the table that benchmarks/training/word_table.py builds."""

import json
import lzma
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

LEARNED = files("pipeline.prepare.privacy") / "learned"


class Usage(NamedTuple):
    sort: str = "unknown"  # or given, surname, famous, place, thing, word or foreign
    personal: int = 0  # from 0 to 4: how surely it is someone's name
    capitals: int = 0  # from 0 to 4: how often it has a capital
    rarity: int = 5  # from 0, for the commonest
    is_foreign: bool = False  # common in Spanish, German, French, Portuguese or Italian
    group: int = -1  # shared by common words of like meaning, such as trades; close ones are akin
    theme: str = ""  # what it says of its neighbours, such as "kin" or "fault"


_UNKNOWN = Usage()


def usage_of(word: str) -> Usage:
    return usage_table().get(word, _UNKNOWN)


def read_learned(name: str) -> Any:
    """One of the files that the scripts in benchmarks/training/ write."""
    return json.loads(lzma.decompress((LEARNED / f"{name}.json.xz").read_bytes()))


@cache
def usage_table() -> dict[str, Usage]:
    table: dict[str, Usage] = {}
    for fields, words in read_learned("words"):
        table.update(dict.fromkeys(words.split(), Usage(*fields)))
    return table
