"""The flat, town and postcode that go with a street."""

import re

from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import is_place
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS, word_set

WORD = r"[^\W\d_][\w'.-]{0,24}+"
HOUSE = r"[0-9]{1,5}[a-z]? (?: [/-][0-9]{1,5}[a-z]? | -[a-z] )? \b"
UNIT = r"""(?: (?: apt | apartment | flat | unit | suite | ste | floor | piso | apto | bloco 
                 | app?t? | bat | depto | lot | plot | sector | block | blk | building | bldg )
               \b\.?[ ]?\#? | \#[ ]? ) (?: [a-z]?[0-9]{1,5}-?[a-z]? | [b-h] ) \b"""
POSTCODE = r"""(?: [0-9]{5} (?:-[0-9]{3,4})? | [0-9]{4}-[0-9]{3}
                 | [a-z]{1,2}[0-9][a-z0-9]?[ ]?[0-9][a-z]{2} | [a-z][0-9][a-z][ ]?[0-9][a-z][0-9]
                 | (?: nsw | vic | qld | tas | act | wa | sa | nt ) [ ][0-9]{4} ) \b"""

_FLOOR = r"""(?: [0-9]{1,2} \.?[°ªa] (?: [ ]? (?: esq | dt[oa] | izq | izda | dcha | [a-d] ) \b )?
               | [0-9]{1,2} (?: st | nd | rd | th ) [ ] floor )"""
_GAP = r"(?: ,?[ ]{0,2} (?: \n[ >,]{0,6}+ ){1,2}+ | ,[ ]{0,2} | [ ]-[ ] | [ ]{1,2} )"
# Alone these would pass for any number: India, Ireland, the Netherlands, Poland, Sweden, Japan.
_LOOSE_POSTCODE = r"""(?: [1-9][0-9]{5} | [a-z][0-9]{2}[ ][a-z][a-z0-9]{3} | [0-9]{2}-[0-9]{3}
                        | [0-9]{3}[ ][0-9]{2} | [0-9]{3}-[0-9]{4} ) \b (?![ -]?[0-9])"""
_LEAD = re.compile(
    r"(?<![^\s\0>])(?:[0-9]{1,5}|flat|apt\.?|apartment|unit|suite|plot|blk|bungalow|number|no\."
    r"|(?:flat|apt|unit) [0-9]{1,4}[a-z]?,(?: [a-z']{2,16}){1,3},) $"
)
_COMPASS = re.compile(r" (?:[ns][ew]?|[ew])\b(?!')")
_UNITS = re.compile(rf"(?: \.?{_GAP} (?: {UNIT} | {_FLOOR} ) ){{1,3}}", re.VERBOSE)
_TO_POSTCODE = re.compile(
    rf"""\.? (?P<town> (?: {_GAP} {WORD} ){{0,7}}? ) {_GAP}
         (?: {POSTCODE} | {_LOOSE_POSTCODE} )""",
    re.VERBOSE,
)
_PLACE = r"(?: [A-ZÀ-ÞĀ-Ž][^\W\d_]{1,24}(?:-[^\W\d_]{1,24}){0,3}\b){1,3}"
_TOWN = re.compile(rf"(?:,| in| )?{_PLACE}(?:,(?: Co\.)?{_PLACE}(?=[.,\n\0]))?")
_LOWER_CASE_TOWN = re.compile(r"(?:,| in)? ([a-z]{4,24})\b")
_SHORT_POSTCODE = re.compile(r",? [0-9]{4}(?: ?[A-Z]{2})?(?= [A-ZÀ-Þ][^\W\d_])")
_CLOSING_POSTCODE = re.compile(r" [0-9]{4}(?=[.,]?(?:[\n\0]| [a-zA-Z]))")
_IN_TOWN_NAMES = word_set(
    "in on upon la le el los las de do da del di am en dos das des sur zip code is"
)


def address_start(text: str, street_start: int) -> int:
    """Take in a number, or a flat and its building, that stands just before the street."""
    lead = _LEAD.search(text, max(0, street_start - 48), street_start)
    return lead.start() if lead else street_start


def address_end(transcript: Transcript, text: str, street_end: int) -> tuple[int, bool]:
    """Where the address ends, and whether a flat or a postcode proves that it is one."""
    compass = _COMPASS.match(text, street_end)
    end = compass.end() if compass else street_end
    if units := _UNITS.match(text, end):
        end = units.end()
    postcode = _TO_POSTCODE.match(text, end)
    if postcode and could_be_places(postcode["town"]):
        end = postcode.end()
        is_last = (
            "," in postcode["town"] or "\n" in postcode["town"] or not postcode[0][-1].isdigit()
        )
        if is_last and "-" not in postcode[0][-5:]:
            return end, True
    elif postcode := _SHORT_POSTCODE.match(transcript.text, end):
        end = postcode.end()
    town = _TOWN.match(transcript.text, end)
    if town and could_be_places(text[end : town.end()]):
        closing = None if postcode else _CLOSING_POSTCODE.match(text, town.end())
        end = (closing or town).end()
    elif (town := _LOWER_CASE_TOWN.match(text, end)) and is_place(town[1]):
        end = town.end()
    return end, bool(postcode or (units and "#" not in units[0]))


def could_be_places(text: str) -> bool:
    words = text.replace(",", " ").split()
    # Two letters may be a state, such as IN or OR.
    return all(len(w) < 3 or w in _IN_TOWN_NAMES or w not in FUNCTION_WORDS for w in words)
