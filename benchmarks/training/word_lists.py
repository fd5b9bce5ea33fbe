"""Faker's names and places, and pyspellchecker's dictionaries."""

import gzip
import json
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.resources import files
from pkgutil import iter_modules
from typing import NamedTuple

from pipeline.prepare.privacy.folding import fold
from pipeline.prepare.privacy.vocabulary.given_names import MORE_GIVEN_NAMES, NICKNAMES
from pipeline.prepare.privacy.vocabulary.well_known import PLACES

_GIVEN_LISTS = (
    "first_names",
    "first_names_female",
    "first_names_male",
    "first_romanized_names",
    "first_names_unisex",
)
_SURNAME_LISTS = (
    "last_names",
    "last_names_female",
    "last_names_male",
    "last_romanized_names",
    "male_last_names",
    "unisex_last_names",
)
_LOCALES_OF_PLACES = ("en", "en_US", "en_GB", "en_IE", "en_CA", "en_AU", "en_IN", "de_DE", "es_ES")
_REGIONS = ("countries", "states", "provinces", "counties", "cities")


def _words_of(provider: str, locales: tuple[str, ...], lists: tuple[str, ...]) -> frozenset[str]:
    return frozenset(fold("\n".join(_entries(provider, locales, lists))).split("\n"))


def _entries(provider: str, locales: tuple[str, ...], lists: tuple[str, ...]) -> Iterator[str]:
    for locale in locales:
        source = import_module(f"faker.providers.{provider}.{locale}").Provider
        for name in lists:
            entries = getattr(source, name, ())
            if isinstance(entries, list | tuple | dict):  # a few locales compute theirs
                yield from (entry for entry in entries if isinstance(entry, str))


class Lists(NamedTuple):
    given: frozenset[str]
    surnames: frozenset[str]
    places: frozenset[str]


@cache
def from_faker() -> Lists:
    locales = tuple(m.name for m in iter_modules(import_module("faker.providers.person").__path__))
    cities = {fold(city[2]) for city in import_module("faker.providers.geo").Provider.land_coords}
    return Lists(
        given=_words_of("person", locales, _GIVEN_LISTS),
        surnames=_words_of("person", locales, _SURNAME_LISTS),
        places=_words_of("address", _LOCALES_OF_PLACES, _REGIONS) | cities,
    )


@cache
def word_lists() -> Lists:
    """Faker's lists with our own."""
    given, surnames, places = from_faker()
    return Lists(given | MORE_GIVEN_NAMES | NICKNAMES, surnames, places | PLACES)


def street_words() -> frozenset[str]:
    return _words_of("address", ("en_US", "en_AU"), ("street_suffixes",))


@cache
def dictionary(language: str) -> dict[str, int]:
    """How often each word was met."""
    packed = (files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
    return json.loads(gzip.decompress(packed))
