"""Whether the text after a label can be the value that the label promises."""

import re

from pipeline.prepare.privacy.dates import DATE
from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.kinds import CREDENTIALS, REFERENCES, Kind
from pipeline.prepare.privacy.labels import MEANINGS
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, is_misspelt, spelling_of
from pipeline.prepare.privacy.vocabulary.well_known import BRANDS
from pipeline.prepare.privacy.vocabulary.words import is_ordinary

_DIGIT_RUNS = re.compile(r"[0-9]+")
_WHOLE_DATE = re.compile(DATE, re.VERBOSE)
_QUANTITY = re.compile(
    r"""(?: 19 | 20 ) [0-9]{2} | [0-9]{1,2}00 | [0-9]+ \. [0-9]{1,2} | v? [0-9]{1,2} (?:\.[0-9]+)+
      | [0-9.-]+ -? (?: st | nd | rd | th | [kmgt]b | [kcm]?[gml] | [ap]m | [xpk] | days? | hours?
                      | digits? | characters? | bit | inch | pack | months? | years? | step )""",
    re.VERBOSE,
)
_ERROR_CODE = re.compile(r"[A-Z]{1,8}[-_]?[0-9]{1,4}|0x\w+|AADSTS\w+")
_SOURCE_CODE = re.compile(r"^[$<{%\[/]|[\w>][(\[]|://|\.\.\.|^\W+$|^x+$")


def is_plausible(value: str, typed: str, kind: Kind, *, sure: bool, stated: bool) -> bool:
    if value.isalpha():
        if kind in CREDENTIALS:
            if not (sure or stated):
                return False
            is_handle = kind is Kind.USERNAME and not (typed.istitle() or typed.isupper())
            # "The user is unlikely to": without a sure label, only a made-up word will do.
            is_made_up = is_handle and spelling_of(value) >= Spelling.WORD_OR_GIVEN
            is_promised = (stated and (sure or is_made_up)) or (
                sure
                and typed.islower()
                and spelling_of(value) >= Spelling.UNKNOWN
                and not is_misspelt(value)
            )
            is_site = kind is Kind.USERNAME and (value in BRANDS or value in MEANINGS)
            return is_promised and len(value) > 2 and not (is_site or is_ordinary(value))
        is_code = typed.isupper() and len(value) >= 6 and kind in REFERENCES
        return (
            is_code
            and not is_ordinary(value)
            and (sure or len(value) >= 8 or not _is_pronounceable(value))
        )
    digits = sum(map(str.isdigit, value))
    match kind:
        case Kind.EMAIL:
            return "@" in value or not is_ordinary(value.partition(" ")[0])
        case Kind.BIRTH_DATE:
            return (
                sure
                or stated
                or (digits >= 4 and not value.isdigit())
                or " of " in value
                or not digits
            )
        case Kind.IBAN:
            return True
        case Kind.ADDRESS:
            return len(value) > 4 or sure
        case Kind.CVV:
            return sure or not _QUANTITY.fullmatch(value)
        case Kind.CARD:
            return sure or digits > 4
        case Kind.PHONE:
            return not _WHOLE_DATE.match(value) and (sure or digits >= 9 or not value.isdigit())
    if (_WHOLE_DATE.fullmatch(value) and not sure) or len(value) < 3:
        return False
    if _QUANTITY.fullmatch(value) and not (sure and stated and value.isdigit()):
        return False
    if kind in CREDENTIALS:
        if _SOURCE_CODE.search(value) and not (digits and sure and stated):
            return False
        if not digits:
            is_phrase = all(map(is_ordinary, WORD.findall(value)))
            has_name = max(map(spelling_of, WORD.findall(value)), default=0) >= Spelling.UNKNOWN
            is_promised = sure and (stated or has_name or "-" not in value)
            return not is_phrase and (
                is_promised or (stated and kind is Kind.USERNAME and "-" not in value)
            )
        if value.isdigit():
            return sure or (4 <= digits <= 8 and kind is Kind.SECRET)
        return (sure and stated) or (len(value) >= 6 and not _ERROR_CODE.fullmatch(typed))
    if sure:
        is_lettered = typed.isupper() and typed.count("-") >= 2
        return is_lettered or digits >= 2 or (digits > 0 and len(value) >= 5)
    is_jumbled = typed.isupper() or len(_DIGIT_RUNS.findall(value)) > 1
    return digits >= 4 or (digits > 0 and len(value) >= 6 and is_jumbled and typed.isalnum())


def _is_pronounceable(word: str) -> bool:
    return not re.search(r"[^aeiouy]{4}|q[^u]", word)
