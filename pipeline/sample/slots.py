"""The values that vary between tellings of one situation. Every person here is made up."""

from collections.abc import Callable
from datetime import date, timedelta

from pipeline.sample.dice import Dice

PERSONAL = ("name", "first_name", "email", "phone", "order", "address", "new_email", "friend")

# The lengths share no factor, so user numbers run through every pairing before one repeats.
_FIRST_NAMES = (
    "Amara", "Ben", "Carmen", "Dmitri", "Elena", "Farid", "Greta", "Hassan", "Ingrid", "Jamal",
    "Keiko", "Liam", "Marta", "Nikhil", "Olivia", "Pablo", "Priya", "Rosa", "Samuel", "Tomas",
    "Uma", "Victor", "Wendy", "Ximena", "Yusuf", "Zoe", "Aisha", "Connor", "Denise", "Mei",
    "Oscar",
)  # fmt: skip
_LAST_NAMES = (
    "Abara", "Bergstrom", "Castillo", "Dubois", "Eriksen", "Fontaine", "Gallagher", "Haddad",
    "Ivanov", "Jansen", "Kowalski", "Lindqvist", "Moreno", "Nakamura", "Okafor", "Petrov",
    "Quigley", "Rahman", "Silva", "Thackeray", "Underhill", "Varga", "Whitlock", "Yamada",
    "Zielinski", "Mehta", "Novak", "Tran", "Osei",
)  # fmt: skip
_AREA_CODES = (206, 212, 303, 312, 415, 503, 617)
_STREETS = ("Puffin Lane", "Marmalade Street", "Teacup Road", "Walrus Avenue", "Thimble Court")
_TOWNS = ("Eastwhistle", "Port Pebble", "North Noddle", "Fennow Falls", "Little Dunlin")
_COFFEES = ("Reef Roast", "Low Tide", "Kelp Forest", "Coral Sunrise")
_OTHER_COFFEES = ("Deep Dive", "Lagoon Blend", "Night Swim", "Sandbar")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Slots(dict[str, str]):
    """Draws each value when a text first needs it, so it holds just what the chat contains."""

    def __init__(self, dice: Dice, user: int, day: date) -> None:
        self.dice = dice
        self.user = user
        self.day = day

    def __missing__(self, slot: str) -> str:
        value = self[slot] = _DRAW[slot](self)
        return value

    def personal(self) -> dict[str, str]:
        return {slot: self[slot] for slot in PERSONAL if slot in self}


def _first_name(user: int) -> str:
    return _FIRST_NAMES[user % len(_FIRST_NAMES)]


def _name(user: int) -> str:
    return f"{_first_name(user)} {_LAST_NAMES[user % len(_LAST_NAMES)]}"


def _email(user: int, domain: str) -> str:
    return f"{_name(user).lower().replace(' ', '.')}{user % 97}@{domain}"


def _phone(user: int) -> str:
    # 555-0100 to 555-0199 are set aside for fiction.
    shape = ("{}-555-01{:02}", "({}) 555-01{:02}", "+1 {} 555 01{:02}")[user % 3]
    return shape.format(_AREA_CODES[user % len(_AREA_CODES)], user % 100)


def _date(slots: Slots, earliest: int, latest: int) -> str:
    day = slots.day + timedelta(slots.dice.between(earliest, latest))
    return f"{_MONTHS[day.month - 1]} {day.day}"


def _dollars(slots: Slots, low: int, high: int) -> str:
    return f"${slots.dice.between(low, high)}.{slots.dice.pick(('00', '25', '50', '80'))}"


_DRAW: dict[str, Callable[[Slots], str]] = {
    "name": lambda s: _name(s.user),
    "first_name": lambda s: _first_name(s.user),
    "email": lambda s: _email(s.user, "example.com"),
    "new_email": lambda s: _email(s.user, "example.org"),
    "phone": lambda s: _phone(s.user),
    "friend": lambda s: _name(s.user + s.dice.between(1, 28)),
    "order": lambda s: f"SB-{s.dice.between(1_000_000, 9_999_999)}",
    "address": lambda s: f"{s.dice.between(10, 980)} {s.dice.pick(_STREETS)}",
    "town": lambda s: s.dice.pick(_TOWNS),
    "carrier": lambda s: s.dice.pick(("Pelican Post", "ZipSnail", "Albatross Freight")),
    "coffee": lambda s: s.dice.pick(_COFFEES),
    "other_coffee": lambda s: s.dice.pick(_OTHER_COFFEES),
    "brewer": lambda s: s.dice.pick(("Bubbler One", "Bubbler Max", "Bubbler Mini")),
    "fee": lambda s: _dollars(s, 4, 8),
    "amount": lambda s: _dollars(s, 22, 48),
    "price": lambda s: _dollars(s, 129, 249),
    "old_date": lambda s: _date(s, -26, -16),
    "past_date": lambda s: _date(s, -8, -4),
    "next_date": lambda s: _date(s, 3, 6),
    "later_date": lambda s: _date(s, 31, 36),
}
