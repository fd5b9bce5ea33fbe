"""Collect Faker's names and places in one file, which loads far sooner than its modules do.

uv run python -m benchmarks.training.name_lists
"""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from benchmarks.training.word_table import save
from pipeline.prepare.privacy.folding import fold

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


def main() -> None:
    locales = tuple(m.name for m in iter_modules(import_module("faker.providers.person").__path__))
    cities = {fold(city[2]) for city in import_module("faker.providers.geo").Provider.land_coords}
    lists = {
        "given": _words_of("person", locales, _GIVEN_LISTS),
        "surnames": _words_of("person", locales, _SURNAME_LISTS),
        "places": _words_of("address", _LOCALES_OF_PLACES, _REGIONS) | cities,
        "streets": _words_of("address", ("en_US", "en_AU"), ("street_suffixes",)),
    }
    save("names", {name: "\n".join(sorted(words)) for name, words in lists.items()})


if __name__ == "__main__":
    main()
