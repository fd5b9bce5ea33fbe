"""Addresses with no known word for a street: a number, a name, and something to prove it."""

import re

from pipeline.prepare.privacy.addresses.ends import (
    UNIT,
    address_end,
    address_start,
    could_be_places,
)
from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.folding import WORD, fold
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, spelling_of, street_words
from pipeline.prepare.privacy.vocabulary.words import word_set

_CAPITALISED = r"(?=[^a-z])[^\W\d_][\w'-]{1,24}+\.?"
_JOINER = r"(?:y|de|del|la|le|du|des|da|do|dos|di|della|van|von|der|den|of|the)"
_NAME = rf"{_CAPITALISED}(?:(?: {_JOINER}){{0,2}} {_CAPITALISED}){{0,3}}"
_HOUSE_WORD = re.compile(r"[0-9]{1,5}[a-z]?")
_HOUSE = re.compile(
    r"[0-9](?<![^\s\0(>].)[0-9]{0,4}[a-zA-Z]?(?:[/-][0-9]{1,3}){0,2}(?=[ ,.\n\0])(?!.[0-9])"
)
_NAME_AFTER = re.compile(rf",? {_NAME}(?<!\.)")
_NAME_BEFORE = re.compile(rf"(?<![\w'-])(?:[0-9]{{1,5}} )?{_NAME}(?: [^\W\d_]{{1,8}}\.?)?,? $")
_LEADS_TO_ADDRESS = re.compile(
    r"""\b (?: (?: lives? | living | located | staying | based | property | house | home | flat
                 | office | me | us | up | off | we'?re | i'?m ) [ ] (?: at | on )
             | (?: ship | shipped | deliver\w* | sen[dt] | post | mail | go | goes | going
                 | mov\w+ | come | ride | taxi ) (?: [ ]\w{2,8} ){0,2} [ ] to
             | address (?: [ ]is | [ ]to | : ) | wohne (?: [ ]in[ ]der | [ ]im )? | vivo[ ]en
             | moro[ ]n[ao] | habite (?: [ ]au )? | abito[ ]in ) \s{1,3} $""",
    re.VERBOSE,
)
_STATES = "|".join(
    word_set("""
    AL AK AZ AR CA CO CT DC DE FL GA HI IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY
    NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY""")
)
_POSTCODE = re.compile(
    rf"""(?=[A-Z]) \b (?: [A-Z]{{1,2}}[0-9][A-Z0-9]? [ ] [0-9][ABD-HJLNP-UW-Z]{{2}} (?<![GT]B)
                        | [A-Z][0-9][A-Z] [ ] [0-9][A-Z][0-9]
                        | (?<=[a-z,][ ]) (?: {_STATES} ) ,?[ ] [0-9]{{5}} (?:-[0-9]{{4}})? ) \b""",
    re.VERBOSE,
)
_LOWER_CASE_POSTCODE = re.compile(
    r"\b(?:[a-z]{2}|[begl-nsw])[0-9]{1,2} [0-9][abd-hjlnp-uw-z]{2}\b(?<![gt]b|st|nd|rd|th|hr|lb|ft)"
)
_END_OF_POSTCODE = re.compile(r"[0-9](?:[a-z][a-z0-9]|[0-9]{4})")
_SECOND_HALF = re.compile(r" [0-9](?:[A-Za-z][A-Za-z0-9]|[0-9]{4})")  # of each of those
_PLACES_BEFORE = re.compile(
    r"(?<![^ \n(])(?:(?:[A-Z][a-z'-]{1,20}|[NSEW]|[0-9]{1,5}[a-z]?),? ){1,10}$"
)
_LEADS_TO_PLACE = re.compile(r"\b(?:at|to|from|for|is) $")
_OPENS_CLAUSE = re.compile(r"(?:^|[.,?!:] |\bit'?s )$")
_UNIT = re.compile(rf"\b(?!\#){UNIT}", re.VERBOSE)
_STREET_BEFORE_UNIT = re.compile(r"(?<![^\s\0])[0-9]{1,5}(?: [^\W\d_]{3,24}){1,3},? $")
_DOOR = re.compile(r"(?<=\b(?:in|at) )(?!suite|unit)\w+ [0-9]{1,3}[a-z]?\b(?![ .:/-]?[0-9])")
_MEASURE = re.compile(r"[0-9]+ (?:[kmg]hz|[kmgt]b(?:ps)?|mah|[ap]m)\b")
_HOMES = word_set("apt apartment flat unit suite plot")
_DOORS = _HOMES | {"number"}
_LONGEST_NAME = 60


def find_address_shapes(transcript: Transcript) -> None:
    text, typed = transcript.unclaimed(), transcript.text
    numbers = set(filter(_HOUSE_WORD.fullmatch, transcript.with_digits))
    for _, start, _ in transcript.occurrences(numbers):
        house = text[start].isdigit() and _HOUSE.match(typed, start)
        if not house:
            continue
        end = house.end()
        name = _NAME_AFTER.match(typed, end)
        if name and _claim(transcript, text, start, name.end(), house_first=True):
            continue
        last = typed[start - 2]
        if typed[start - 1] == " " and (last.isalnum() or last in "_'.,-") and not last.isdigit():
            line = typed[max(0, start - _LONGEST_NAME) : start].rpartition("\0")[2]
            if not line[-30:].islower() and (name := _NAME_BEFORE.search(line)):
                _claim(transcript, text, start - len(name[0]), end, house_first=False)
    _find_by_postcode(transcript)
    if transcript.with_digits:
        for _, start, _ in transcript.occurrences(_DOORS):
            if door := _DOOR.match(text, start):
                transcript.claim(*door.span(), Kind.ADDRESS)
    _find_lone_units(transcript)


def _claim(transcript: Transcript, text: str, start: int, end: int, *, house_first: bool) -> bool:
    address_stop, is_proven = address_end(transcript, text, end)
    before = transcript.before(start)
    is_announced = bool(_LEADS_TO_ADDRESS.search(before))
    is_typed = transcript.passage_at(start).role in ("user", "data") and _OPENS_CLAUSE.search(
        before
    )
    is_a_place = house_first and bool(is_typed or _LEADS_TO_PLACE.search(before))
    words = [word for word in WORD.findall(text[start:end]) if word.isalpha() and len(word) > 2]
    if _MEASURE.match(text, start):
        return False
    if not (words and (is_proven or is_announced or is_a_place)):
        return False
    if words[0] in MONTH_NUMBERS or words[-1] in MONTH_NUMBERS or not could_be_places(words[-1]):
        return False
    spellings = list(map(spelling_of, words))
    is_unusual = max(spellings) > Spelling.THING
    names_a_street = house_first and len(words) > 1 and words[-1] in street_words()
    has_town = text.startswith(",", end) and address_stop > end
    if is_proven:
        fits = is_unusual or names_a_street or is_announced
    elif is_announced:
        fits = names_a_street or (is_unusual and (house_first or has_town))
    else:
        fits = names_a_street or (is_unusual and has_town and text[start:end].count(",") == 0)
    return fits and transcript.claim(address_start(text, start), address_stop, Kind.ADDRESS)


def _find_by_postcode(transcript: Transcript) -> None:
    """A British or American postcode, with the house, street and town that lead up to it."""
    if not any(map(_END_OF_POSTCODE.fullmatch, transcript.with_digits)):
        return
    text = transcript.unclaimed()
    for stretch in transcript.stretches_with_digits():
        if not _SECOND_HALF.search(transcript.text, *stretch):
            continue
        for postcode in _LOWER_CASE_POSTCODE.finditer(transcript.text, *stretch):
            transcript.claim(*postcode.span(), Kind.ADDRESS)
        for postcode in _POSTCODE.finditer(transcript.text, *stretch):
            start, end = postcode.span()
            if not text[start].isalnum():
                continue
            line = transcript.text[max(0, start - 90) : start].rpartition("\0")[2]
            places = _PLACES_BEFORE.search(line)
            parts = places[0].split(", ") if places else []
            while parts and _begins_with_a_name(parts[0]):
                del parts[0]
            if not transcript.claim(start - len(", ".join(parts)), end, Kind.ADDRESS):
                transcript.claim(start, end, Kind.ADDRESS)


def _begins_with_a_name(text: str) -> bool:
    return spelling_of(fold(text.partition(" ")[0])) >= Spelling.GIVEN


def _find_lone_units(transcript: Transcript) -> None:
    """A unit may also be a lesson, so "unit 21" counts only where the chat has an address."""
    homes = transcript.occurrences(_HOMES)
    has_address = homes and any(kind is Kind.ADDRESS for *_, kind in transcript.findings)
    text = transcript.unclaimed()
    for word, start, _ in homes:
        if (has_address or word in ("apt", "apartment")) and (unit := _UNIT.match(text, start)):
            street = _STREET_BEFORE_UNIT.search(text, max(0, start - 48), start)
            if street and could_be_places(street[0]):
                end, _ = address_end(transcript, text, start - 1)
                transcript.claim(street.start(), end, Kind.ADDRESS)
            transcript.claim(*unit.span(), Kind.ADDRESS)
