"""Addresses with no known word for a street: a number, a name, and something to prove it."""

import re

from pipeline.prepare.privacy.address_ends import UNIT, address_end, could_be_places
from pipeline.prepare.privacy.dates import MONTH_NUMBERS
from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.lexicon import Spelling, spelling_of, street_words
from pipeline.prepare.privacy.transcript import Transcript

_CAPITALISED = r"(?=[^a-z])[^\W\d_][\w'-]{1,24}+\.?"
_JOINER = r"(?:y|de|del|la|le|du|des|da|do|dos|di|della|van|von|der|den|of|the)"
_NAME = rf"{_CAPITALISED}(?:(?: {_JOINER}){{0,2}} {_CAPITALISED}){{0,3}}"
_HOUSE = re.compile(
    r"[0-9](?<![^\s\0(>].)[0-9]{0,4}[a-zA-Z]?(?:/[0-9]{1,4})?(?=[ ,.\n\0])(?!.[0-9])"
)
_NAME_AFTER = re.compile(rf",? {_NAME}(?<!\.)")
_NAME_BEFORE = re.compile(rf"(?<![\w'-])(?:[0-9]{{1,5}} )?{_NAME}(?: [^\W\d_]{{1,8}}\.?)?,? $")
_LEADS_TO_ADDRESS = re.compile(
    r"""\b (?: (?: lives? | living | located | staying | based | property | house | home | flat
                 | office | me | us | up | off ) [ ] (?: at | on )
             | (?: ship | shipped | deliver\w* | sen[dt] | post | mail | go | goes | going | move[ds]?
                 | moving | come | ride | taxi ) (?: [ ]\w{2,8} ){0,2} [ ] to
             | address (?: [ ]is | [ ]to | : ) | wohne (?: [ ]in[ ]der | [ ]im )? | vivo[ ]en
             | moro[ ]n[ao] | habite (?: [ ]au )? | abito[ ]in ) \s{1,3} $""",
    re.VERBOSE,
)
_LEADS_TO_PLACE = re.compile(r"\b(?:at|to|from|for|is) $")
_UNIT = re.compile(rf"\b(?!\#){UNIT}", re.VERBOSE)
_HOMES = frozenset({"apt", "apartment", "flat", "unit", "suite"})
_LONGEST_NAME = 60


def find_address_shapes(transcript: Transcript) -> None:
    text, typed = transcript.unclaimed(), transcript.text
    for house in _HOUSE.finditer(typed):
        start, end = house.span()
        if not text[start].isdigit():
            continue
        name = _NAME_AFTER.match(typed, end)
        if name and _claim(transcript, text, start, name.end(), house_first=True):
            continue
        if typed[start - 1] == " " and not typed[start - 2].isdigit():
            line = typed[max(0, start - _LONGEST_NAME) : start].rpartition("\0")[2]
            if not line[-30:].islower() and (name := _NAME_BEFORE.search(line)):
                _claim(transcript, text, start - len(name[0]), end, house_first=False)
    _find_lone_units(transcript)


def _claim(transcript: Transcript, text: str, start: int, end: int, *, house_first: bool) -> bool:
    address_stop, is_proven = address_end(transcript, text, end)
    before = transcript.before(start)
    is_announced = bool(_LEADS_TO_ADDRESS.search(before))
    is_a_place = house_first and bool(_LEADS_TO_PLACE.search(before))
    words = [word for word in WORD.findall(text[start:end]) if word.isalpha() and len(word) > 2]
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
        fits = names_a_street or (is_unusual and has_town)
    return fits and transcript.claim(start, address_stop, Kind.ADDRESS)


def _find_lone_units(transcript: Transcript) -> None:
    """A unit may also be a lesson, so "unit 21" counts only where the chat has an address."""
    homes = transcript.occurrences(_HOMES)
    has_address = homes and any(kind is Kind.ADDRESS for *_, kind in transcript.findings)
    text = transcript.unclaimed()
    for word, start, _ in homes:
        if (has_address or word in ("apt", "apartment")) and (unit := _UNIT.match(text, start)):
            transcript.claim(*unit.span(), Kind.ADDRESS)
