import re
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


PLACEHOLDER = re.compile(rf"\[({'|'.join(Kind)})_([0-9]{{1,9}})\]")


class Finding(NamedTuple):
    """A personal value, by its position in a transcript."""

    start: int
    end: int
    kind: Kind
