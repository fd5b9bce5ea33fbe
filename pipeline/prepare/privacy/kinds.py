import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """What a masked value was. Its placeholder carries the name."""

    PERSON = "PERSON"
    EMAIL = "EMAIL"
    PHONE = "PHONE"
    ADDRESS = "ADDRESS"
    CARD = "CARD"
    CVV = "CVV"
    IBAN = "IBAN"
    GOV_ID = "GOV_ID"
    BIRTH_DATE = "BIRTH_DATE"
    IP = "IP"
    USERNAME = "USERNAME"
    ACCOUNT = "ACCOUNT"
    ORDER = "ORDER"
    SECRET = "SECRET"
    NUMBER = "NUMBER"  # long enough to identify someone, with nothing to say what it is


CREDENTIALS = frozenset({Kind.USERNAME, Kind.SECRET})
REFERENCES = frozenset({Kind.ACCOUNT, Kind.ORDER})

# A user's pattern may bring any name, but [AB_1234567] is more likely an id in brackets.
PLACEHOLDER = re.compile(
    rf"\[({'|'.join(Kind)}|[A-Z][A-Z_]{{0,29}}(?=_[1-9][0-9]{{0,3}}\]))_([0-9]{{1,9}})\]"
)


class Finding(NamedTuple):
    """A personal value, by its position in a transcript."""

    start: int
    end: int
    kind: str  # a Kind, or the name of one of the user's patterns


@dataclass(slots=True)
class Label:
    """Words that announce a value, by their position in a transcript."""

    phrase: str
    start: int
    end: int
    kind: Kind
    sure: bool


Reply = tuple[int, int, list[Kind]]  # where a user message starts and ends, and what was asked for


def kind_named(name: str) -> str:
    return Kind.__members__.get(name, name)


def kind_of(placeholder: str) -> str:
    return kind_named(placeholder[1:].rpartition("_")[0])
