"""Street addresses, with the flat, town and postcode that go with them."""

import re

from pipeline.prepare.privacy.addresses.ends import (
    HOUSE,
    UNIT,
    WORD,
    address_end,
    address_start,
    could_be_places,
)
from pipeline.prepare.privacy.dates import NUMBER_WORDS
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS, word_set

_STREETS = word_set("street st road rd avenue ave lane ln boulevard blvd terrace crescent pkwy hwy")
# "A 2 TB hard drive" is no address: these need capitals, or a postcode after them.
_DOUBTFUL_STREETS = word_set("""
    drive dr way court ct place pl row close square sq circle cir trail parkway highway gardens
    grove hill park walk mews plaza loop alley parade green view rise quay heights broadway
    cres gdns tce pde cl marg nagar""")
_ROMANCE_STREETS = word_set("""
    calle avenida avda av paseo plaza carrera camino rua travessa praca alameda estrada via
    viale piazza corso vicolo largo rue avenue boulevard bd chemin impasse allee quai place
    strada c cra carrer rambla ronda glorieta calzada travesia rodovia ulica ul aleja jalan jl""")
# German joins the word for a street to its name, as do Dutch and the Nordic languages.
_GERMAN_ENDINGS = tuple(
    word_set("""
    strasse straße str weg platz allee gasse damm ufer straat laan gracht gatan vagen veien vej
    katu gade gata vegen plein kade dreef utca""")
)
_ENGLISH_STREETS = _STREETS | _DOUBTFUL_STREETS
_ALL_STREETS = _ENGLISH_STREETS | _ROMANCE_STREETS

_SPOKEN_HOUSE = rf"(?<=\b(?:at|to|is)[ ]) {NUMBER_WORDS}"
_NUMBER_AND_NAME = re.compile(
    rf"""(?<![\w$€£.:/-]) (?: {UNIT} ,?[ ] )? (?P<house> {HOUSE} | {_SPOKEN_HOUSE} ) ,?[ ]
         (?P<name> (?: (?: {WORD} | [0-9]{{1,3}}(?:st|nd|rd|th) ) [ ] ){{0,4}} ) $""",
    re.VERBOSE,
)
_NAME_AND_NUMBER = re.compile(
    rf"[./]? (?P<name> (?: [ ]{WORD} ){{1,5}}? ) ,?[ ] (?: n[°o.]{{1,2}}[ ]? | \#[ ]? )? {HOUSE}",
    re.VERBOSE,
)
_COLOMBIAN_NUMBER = re.compile(r" [0-9]{1,3}[a-z]? ?(?:#|no\.?) ?[0-9]{1,3}[a-z]? ?- ?[0-9]{1,3}")
_FRENCH_NUMBER = re.compile(r"\b[0-9]{1,4}(?: ?(?:bis|ter))?,? $")
_FRENCH_NAME = re.compile(
    rf"(?: [ ](?: de | du | des | la ) \b ){{0,2}} [ ]{WORD} (?<!\.)", re.VERBOSE
)
_GERMAN_NAME = re.compile(r"(?:[^\W\d_]{2,20}-){1,3}$|[^\W\d_]{2,20} $")
_GERMAN_NUMBER = re.compile(rf"\.?[ ]{HOUSE}", re.VERBOSE)
_STREET_LINE = re.compile(
    rf"\b[0-9]\S{{0,9}}(?: [^\s,]{{1,24}}){{1,4}} (?:{'|'.join(sorted(_ENGLISH_STREETS))})\b"
)
_BOX = re.compile(
    r"\b(?:p\.? ?o\.? box|postfach|(?:psc|unit) [0-9]{1,5},? box) [0-9]{1,6}\b"
    r"|\b[adf]po a[aep] [0-9]{5}\b"  # the US forces' post
)
_BOX_WORDS = word_set("box postfach apo fpo dpo")

_LEADS_TO_STREET = re.compile(r"\b(?:at|address is|address:|to|its|it's) $")
_MEASURES = word_set("""
    minute minutes min mile miles km hour hours day days year years gb tb am pm wheel star inch""")


def find_addresses(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    german = {word for word in transcript.unusual if word.endswith(_GERMAN_ENDINGS)}
    german |= transcript.vocabulary & {"str"}
    for word, start, end in transcript.occurrences(
        _ALL_STREETS | german if german else _ALL_STREETS
    ):
        street = (
            _english(transcript, text, word, start, end)
            or _romance(text, word, start, end)
            or (_german(transcript, text, start, end) if word in german else None)
        )
        if street:
            _claim_with_town(
                transcript,
                text,
                *street,
                doubtful=word in _DOUBTFUL_STREETS or word in ("via", "largo", "corso"),
            )
    has_box = not _BOX_WORDS.isdisjoint(transcript.vocabulary)
    if has_box and any(part in transcript.zeroed for part in ("box 0", "postfach 0", "po a")):
        for box in _BOX.finditer(text):
            _claim_with_town(transcript, text, *box.span(), doubtful=False)


def street_line(address: str) -> str:
    """The number and street of a folded address, which is how people refer back to it."""
    match = _STREET_LINE.search(address)
    return match[0] if match else address.partition(",")[0]


def _english(
    transcript: Transcript, text: str, word: str, start: int, end: int
) -> tuple[int, int] | None:
    if word not in _ENGLISH_STREETS:
        return None
    position = max(0, start - 70)
    while match := _NUMBER_AND_NAME.search(text, position, start):
        name = match["name"].replace(". ", " ").split()
        if (name or word == "broadway") and all(
            (part not in FUNCTION_WORDS and part not in _MEASURES) or len(part) == 1
            for part in name
        ):
            # "12 Park Hill Road" is claimed at "Road".
            following = text[end : end + 14].replace(",", " , ").replace(".", " . ").split()
            if (
                following
                and text[end] == " "
                and following[0] in _ENGLISH_STREETS
                and following[0] != "st"
            ):
                return None
            return match.start(), end
        position = match.end("house")
    return None


def _romance(text: str, word: str, start: int, end: int) -> tuple[int, int] | None:
    if word not in _ROMANCE_STREETS or (word == "c" and not text.startswith("/ ", end)):
        return None
    if grid := _COLOMBIAN_NUMBER.match(text, end):
        return start, grid.end()
    number = _FRENCH_NUMBER.search(text, max(0, start - 12), start)
    if number and (name := _FRENCH_NAME.match(text, end)):
        return number.start(), name.end()
    match = _NAME_AND_NUMBER.match(text, end)
    if match and word not in ("place", "avenue") and could_be_places(match["name"]):
        return start, match.end()
    return None


def _german(transcript: Transcript, text: str, start: int, end: int) -> tuple[int, int] | None:
    number = _GERMAN_NUMBER.match(text, end)
    name = _GERMAN_NAME.search(text, max(0, start - 64), start)
    if text[start:end] not in _GERMAN_ENDINGS:
        return (start, number.end()) if number else None
    is_named = name and transcript.text[name.start()].isupper()
    return (name.start(), number.end()) if number and name and is_named else None


def _claim_with_town(
    transcript: Transcript, text: str, start: int, street_end: int, *, doubtful: bool
) -> None:
    end, is_proven = address_end(transcript, text, street_end)
    if doubtful and not (
        is_proven
        or _is_capitalised(transcript.text[start:street_end])
        or (text[start].isdigit() and _LEADS_TO_STREET.search(transcript.before(start, 12)))
    ):
        return
    if not transcript.claim(address_start(text, start), end, Kind.ADDRESS):
        transcript.claim(start, street_end, Kind.ADDRESS)


def _is_capitalised(street: str) -> bool:
    words = [word for word in street.split() if word.isalpha() and len(word) > 3]
    return bool(words) and all(word[0].isupper() for word in words)
