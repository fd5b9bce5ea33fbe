"""How a word is used at large, from the table that benchmarks/training/word_table.py builds."""

import gzip
import json
from bisect import bisect
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

LEARNED = files("pipeline.prepare.privacy") / "learned"

# How often the dictionary met a word. It has names too, but they are seldom FAMILIAR.
UNLISTED, NEVER_MET, RARE, FAMILIAR, COMMON, VERY_COMMON, EVERYDAY = range(7)


class Usage(NamedTuple):
    sort: str = "unknown"  # or given, surname, famous, place, thing, word or foreign
    personal: int = 0  # from 0 to 4: how surely it is someone's name
    capitals: int = 0  # from 0 to 4: how often it has a capital
    rarity: int = 5  # from 0, for the commonest
    is_foreign: bool = False  # common in Spanish, German, French, Portuguese or Italian
    group: int = -1  # shared by common words of like meaning, such as trades; close ones are akin
    theme: str = ""  # what it says of its neighbours, such as "kin" or "fault"
    frequency: int = UNLISTED
    is_given: bool = False  # these three by Faker's lists
    is_surname: bool = False
    is_place: bool = False


class Table(NamedTuple):
    """It stays text: a dict of all its words is slow to build and large."""

    blocks: list[str]  # of words in order, each with the number of its usage, as in "|ann=7|anna=9"
    firsts: list[str]  # the first word of each block but the first
    usages: list[str]  # as JSON
    common: str  # the words that are at least COMMON
    streets: str  # the last words of English street names, such as Creek and Ridge


_UNKNOWN = Usage()
_decode = json.JSONDecoder().raw_decode


@lru_cache(maxsize=65_536)
def usage_of(word: str) -> Usage:
    table = word_table()
    block = table.blocks[bisect(table.firsts, word)]
    at = block.find(f"|{word}=")
    if at < 0:
        return _UNKNOWN
    return numbered_usage(block[at + len(word) + 2 :].partition("|")[0])


@cache
def numbered_usage(number: str) -> Usage:
    return Usage._make(_decode(word_table().usages[int(number)])[0])


@cache  # read on first use: most commands mask nothing
def word_table() -> Table:
    return Table(*read_learned("words"))


def read_learned(name: str) -> Any:
    """One of the files that the scripts in benchmarks/training/ write."""
    return json.loads(gzip.decompress((LEARNED / f"{name}.json.gz").read_bytes()))
