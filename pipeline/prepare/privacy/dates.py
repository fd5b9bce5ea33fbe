"""Dates as people write them. Only a cue or a name makes one a birth date."""

import re

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript

_MONTHS = (
    "january jan enero januar janvier janeiro gennaio",
    "february feb febrero februar fevrier fevereiro febbraio",
    "march mar marzo marz mars marco",
    "april apr abril avril aprile",
    "may mayo mai maio maggio",
    "june jun junio juni juin junho giugno",
    "july jul julio juli juillet julho luglio",
    "august aug agosto aout",
    "september sep sept septiembre septembre setembro settembre",
    "october oct octubre oktober octobre outubro ottobre",
    "november nov noviembre novembre novembro",
    "december dec diciembre dezember decembre dezembro dicembre",
)
MONTH_NUMBERS = {name: n for n, names in enumerate(_MONTHS, 1) for name in names.split()}

_MONTH = rf"(?: {'|'.join(MONTH_NUMBERS)} ) \b"
_DAY = r"[0-3]?[0-9] (?: st | nd | rd | th | er | \. )?"
_YEAR = r"(?: 19 | 20 ) [0-9]{2}"
DATE = rf"""(?<![\w.,/-]) (?:
      {_YEAR} [./-] [01]?[0-9] [./-] [0-3]?[0-9]
    | [0-3]?[0-9] [ ./-] [0-3]?[0-9] [ ./-] (?: {_YEAR} | [0-9]{{2}} )
    | {_DAY} [ -]? (?: of[ ] | de[ ] )? {_MONTH}
        (?: \.?,?[ -] (?: de[ ] )? (?: {_YEAR} | '?[0-9]{{2}} ) )?
    | {_MONTH} \.?[ ] {_DAY} (?: ,?[ ] {_YEAR} )?
    ) (?! [0-9] | [./-][0-9] )"""

_NUMBER_WORD = r"""(?: first | second | third | oh | thousand
    | (?: one | two | three | four | fi[vf]e? | six | seven | eight? | nine? | ten | eleven
        | twel[vf]e? | thir | twen | for ) (?: teen | ty | tie )? (?: t?h )? ) \b"""
_NUMBER_WORDS = rf"{_NUMBER_WORD} (?: (?: ,?[ ] | - | [ ]and[ ] ) {_NUMBER_WORD} ){{0,6}}"
SPOKEN_DATE = rf"""\b (?: {_MONTH} [ ] (?: the[ ] )? {_NUMBER_WORDS} (?: ,?[ ]{_YEAR} )?
                       | {_NUMBER_WORDS} [ ] (?: of[ ] )? {_MONTH}
                         (?: ,?[ ] (?: {_NUMBER_WORDS} | {_YEAR} ) )? )"""

_DATE_NEXT = re.compile(rf"[ ,;/|(\n-]{{1,4}} (?P<date> {DATE} )", re.VERBOSE)
_LONG_AGO = re.compile(r"\b(?:19[0-9]|20[01])[0-9]\b|[./-][3-9][0-9]$")
_PART = re.compile(r"[0-9]+|[a-z]{3,}")


def find_dates_beside_names(transcript: Transcript) -> None:
    """A date long past that directly follows a name, as on a form, is a birth date."""
    text = transcript.unclaimed()
    for _, end, kind in list(transcript.findings):
        date = _DATE_NEXT.match(text, end) if kind is Kind.PERSON else None
        if date and _LONG_AGO.search(date["date"]):
            transcript.claim(*date.span("date"), Kind.BIRTH_DATE)


def other_spellings(date: str) -> list[str]:
    """The normalised ways to write a folded date, so that 1990-03-07 finds "March 7, 1990"."""
    parts = _PART.findall(date)
    numbers = [int(part) for part in parts if part.isdigit() and len(part) <= 4]
    years = [number for number in numbers if number > 1900]
    named = [MONTH_NUMBERS[part] for part in parts if part in MONTH_NUMBERS]
    rest = named + [number for number in numbers if 0 < number <= 31]
    if len(years) != 1 or len(rest) != 2:
        return []
    year = years[0]
    is_ordered = named or numbers[0] == year
    spellings = []
    for month, day in [rest] if is_ordered else [rest, rest[::-1]]:
        if month <= 12:
            spellings += [f"{year}{month:02}{day:02}", f"{month}{day}{year}", f"{day}{month}{year}"]
            spellings += [f"{month:02}{day:02}{year}", f"{day:02}{month:02}{year}"]
            ordinal = {1: "st", 2: "nd", 3: "rd"}.get(day % 10 if day // 10 != 1 else 0, "th")
            for name in _MONTHS[month - 1].split():
                for written in (f"{day}", f"{day}{ordinal}"):
                    spellings += [f"{name}{written}{year}", f"{written}{name}{year}"]
    return spellings
