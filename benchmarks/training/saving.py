"""The files in pipeline/prepare/privacy/learned/."""

import gzip
import json
from bisect import bisect
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.training.word_lists import dictionary, from_faker, street_words
from pipeline.prepare.privacy.vocabulary.usage import (
    COMMON,
    LEARNED,
    Table,
    Usage,
    numbered_usage,
    word_table,
)

# The least count of each frequency. The dictionary gives 50 to a word that it knows but never met.
FREQUENCY_STEPS = (1, 51, 801, 1_500, 6_000, 20_000)
BLOCK = 32  # words


def _as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def save(name: str, value: Any) -> None:
    packed = gzip.compress(_as_json(value).encode(), mtime=0)
    Path(str(LEARNED / f"{name}.json.gz")).write_bytes(packed)


def save_words(learned: dict[str, Usage]) -> None:
    """With what the dictionary and Faker say of each word, so that one look-up tells it all."""
    counts, (given, surnames, places) = dictionary("en"), from_faker()
    table = {
        word: learned.get(word, Usage())._replace(
            frequency=bisect(FREQUENCY_STEPS, counts.get(word, 0)),
            is_given=word in given,
            is_surname=word in surnames,
            is_place=word in places,
        )
        for word in sorted({*learned, *counts, *given, *surnames, *places})
    }
    numbers = {usage: number for number, usage in enumerate(sorted(set(table.values())))}
    entries = [f"|{word}={numbers[usage]}" for word, usage in table.items()]
    saved = Table(
        blocks=["".join(entries[at : at + BLOCK]) for at in range(0, len(entries), BLOCK)],
        firsts=list(table)[BLOCK::BLOCK],
        usages=list(map(_as_json, numbers)),
        common=" ".join(word for word, usage in table.items() if usage.frequency >= COMMON),
        streets="\n".join(sorted(street_words())),
    )
    save("words", saved)


@cache
def saved_words() -> dict[str, Usage]:
    entries = (entry.split("=") for entry in "".join(word_table().blocks).split("|")[1:])
    return {word: numbered_usage(number) for word, number in entries}
