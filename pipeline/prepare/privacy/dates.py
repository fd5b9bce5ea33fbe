"""Dates as people write them. Only its context makes one a birth date."""

import re

from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import BLANK, BREAK, Transcript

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
DATE = rf"""(?<![\w./-]) (?<![0-9],) (?:
      {_YEAR} [./-] [01]?[0-9] [./-] [0-3]?[0-9]
    | [0-3]?[0-9] [ ./-] [0-3]?[0-9] [ ./-] (?: {_YEAR} | [0-9]{{2}} )
    | {_DAY} [ -]? (?: of[ ] | de[ ] )? {_MONTH}
        (?: \.?,?[ -] (?: de[ ] )? (?: {_YEAR} | '?[0-9]{{2}} ) )?
    | [0-3]?[0-9] (?: {"|".join(name for name in MONTH_NUMBERS if len(name) == 3)} ) [0-9]{{2,4}}
    | {_MONTH} \.?[ ] {_DAY} (?: ,?[ ] (?: {_YEAR} | '?[0-9]{{2}} (?![:\w]) ) )?
    ) (?! [0-9] | [./-][0-9] )"""

_NUMBER_WORD = r"""(?: first | second | third | oh | hundred | thousand
    | (?: one | two | three | four | fi[vf]e? | six | seven | eight? | nine? | ten | eleven
        | twel[vf]e? | thir | twen | for ) (?: teen | ty | tie )? (?: t?h )? ) \b"""
NUMBER_WORDS = rf"{_NUMBER_WORD} (?: (?: ,?[ ] | - | [ ]and[ ] ) {_NUMBER_WORD} ){{0,6}}"
SPOKEN_DATE = rf"""\b (?: {_MONTH} [ ] (?: the[ ] )? {NUMBER_WORDS} (?: ,?[ ]{_YEAR} )?
                       | {_MONTH} [ ] {_YEAR} \b
                       | {NUMBER_WORDS} [ ] (?: of[ ] )? {_MONTH}
                         (?: ,?[ ] (?: {NUMBER_WORDS} | {_YEAR} ) )? )"""

_DATE = re.compile(DATE, re.VERBOSE)
_BIRTH_YEARS = frozenset(map(str, range(1920, 2010)))  # a later date may be a purchase
_SHORT_YEAR = re.compile(r"/(?:(?<=/[0-9]/)|(?<=/[0-9]{2}/))[4-9][0-9]\b")
_EVENT = re.compile(r"\b(?:since|from|until|on|opened|joined|issued)\b")
_PART = re.compile(r"[0-9]+|[a-z]{3,}")


def find_birth_dates(transcript: Transcript) -> None:
    """A full date long past, given as a bare answer or beside other personal values."""
    years = transcript.occurrences(_BIRTH_YEARS)
    if "/" in transcript.folded:
        years += [("", *year.span()) for year in _SHORT_YEAR.finditer(transcript.folded)]
    text = transcript.unclaimed() if years else ""
    # A name that was found elsewhere, as in a tool call, is not blanked here.
    names = {
        word
        for start, end, kind in (transcript.findings if years else ())
        if kind is Kind.PERSON
        for word in WORD.findall(transcript.folded[start:end])
        if len(word) > 3
    }
    for _, year_start, year_end in years:
        passage = transcript.passage_at(year_start)
        for date in _DATE.finditer(text, max(0, year_start - 24), year_end + 8):
            start, end = date.span()
            if not start <= year_start < end:
                continue
            nearby = text[max(0, start - 24) : start].rpartition(BREAK)[2]
            nearby += text[end : end + 8].partition(BREAK)[0]
            is_beside = BLANK in nearby or not names.isdisjoint(WORD.findall(nearby))
            is_answer = passage.role == "user" and len(passage.text) <= len(date[0]) + 8
            if is_answer or (is_beside and not _EVENT.search(nearby)):
                transcript.claim(start, end, Kind.BIRTH_DATE)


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
