"""References that no known label explains. They are masked unless the chat shows them public."""

import re
from functools import lru_cache

from pipeline.prepare.privacy.fields import THINGS, words_of_key
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.numbers import PUBLIC_CODE, is_impersonal
from pipeline.prepare.privacy.transcript import Passage, Transcript
from pipeline.prepare.privacy.words import word_set

_CODE = re.compile(
    r"""(?<![\w$€£./=^*+%\\-]) (?<![0-9][,:])
        (?: (?: [0-9]{1,6} | [0-9]{2}-[0-9]{2}-[0-9]{2} | [A-Z]{2,3} (?=[ ][0-9]{3,8}[ ][0-9]) )
            (?: [ ][0-9]{2,8} ){1,5}
          | [A-Z0-9]{1,20}+ (?: [/-][A-Z0-9]{1,16}+ ){0,4}+
          | [a-z]{1,6} [_-] [A-Za-z0-9]{5,32}+ )
        (?! [\w/(=] | [.:][0-9A-Za-z] | ,[0-9]{1,3}\b )""",
    re.VERBOSE,
)
_RUNS = re.compile(r"[0-9]+|[A-Za-z]+")
_DATE_OR_AMOUNT = re.compile(
    r"""(?:19|20)[0-9]{2} (?: -?[01][0-9] (?: -?[0-3][0-9] (?:T.*)? )? | (?:[ ][12][0-9]{3})+ )
      | .* [ -] (?:19|20)[0-9]{2} | [0-9]{1,4} - [0-9]{1,4} | .*000
      | \w{1,4} (?: / \w{1,4} ){1,3}
      | (?: [0-9]{1,2} [ ] ){2,} [0-9]{1,3}
      | [0-9]{1,2} [A-Z]{3} [0-9]{2,4} | [0-9X-]+ -? (?: [KMGT]B | [MG]HZ | MAH | [KWP] )""",
    re.VERBOSE,
)
_CALLED_A_NUMBER = re.compile(
    r"(?:\b(?:number|num|no|nr|id|ref|code|\w*nummer|numero|codigo|codice)|n\.?°)\b\.?"
    r"(?: is| ist| es| est| e)?[ :#]{1,3}$|n\.?° ?$"
)
_PRODUCT_BEFORE = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?|[Mm]y|new|your)|[a-z,] [A-Z][A-Za-z]+) $")
_PUBLIC_CONTEXT = re.compile(
    r"""\b (?: errors? | err | fault | exception | status | exit | promo\w* | coupon | discount
             | voucher | model | sku | part | item | product | article | firmware | version | build
             | flight | commit | hash | hex | isbn | port | pid | calculate | prime | divi\w+ | sum
             | population | convert | solve | round | factor\w* | sequence | fehler\w* | erreur
             | erro | errore | articulo | artikel\w* | cupon | gutschein\w* ) \b""",
    re.VERBOSE,
)
_LAST_CLAUSE = re.compile(r"\. |, (?=[a-z]+ $)")
_SHOWN_ON_SCREEN = re.compile(r"\b(?:says|shows?|showing|fails?|failed|getting|flashing|throws)\b")
_UNIT_AFTER = re.compile(
    r" ?(?:k[mgr]|m[ib]|miles|points|pts|steps|rows|records|views|users|people|words|units|tokens"
    r"|lines|items|files|dollars|pounds|usd|eur|gbp|inr|rupees|yen|pesos|reais|off)\b"
)
_NOT_AN_ID_KEY = THINGS | word_set("""
    amount total price cents count size limit time timestamp date at ts value result expression
    code status hash sha commit request trace span job color colour part isbn ean upc barcode gtin
    asin mpn catalog ticker symbol firmware release route train balance bytes issue""")
_ID_ENDINGS = word_set("id uid no number num nr ref")
_LONG_MESSAGE = 400


def find_codes(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    for start, end in transcript.stretches_with_digits():
        for code in _CODE.finditer(transcript.text, start, end):
            value = code[0]
            if len(value) < 4 or value.isalpha() or not text[code.start()].isalnum():
                continue
            passage = transcript.passage_at(code.start())
            is_field = passage.role == "data" and len(passage.text) == len(value)
            if (
                _fits_its_key(passage)
                if is_field
                else _fits_its_sentence(transcript, code, passage)
            ):
                is_public = PUBLIC_CODE.match(value.lower()) or _DATE_OR_AMOUNT.fullmatch(value)
                if not (is_public or is_impersonal(transcript, code)):
                    transcript.claim(*code.span(), Kind.NUMBER)


def _is_distinctive(value: str) -> bool:
    """Whether it is too long to be an everyday number, or too jumbled to be a model's name."""
    digits = sum(map(str.isdigit, value))
    is_scrambled = len(value) >= 6 and digits >= 2 and len(_RUNS.findall(value)) >= 4
    return is_scrambled or digits >= (5 if value[0].isalpha() else 6)


def _fits_its_key(field: Passage) -> bool:
    is_an_id = _is_an_id_key(field.path) if field.path else None
    if is_an_id is None or (field.is_number and not is_an_id):
        return False
    return _is_distinctive(field.text)


@lru_cache(maxsize=4096)
def _is_an_id_key(path: tuple[str, ...]) -> bool | None:
    """None if the key, or the parent of a bare "id", says that the value is not personal."""
    words = words_of_key(path[-1])
    if len(path) > 1 and _ID_ENDINGS.issuperset(words):
        words = words_of_key(path[-2]) + words
    if any(word in _NOT_AN_ID_KEY or word.removesuffix("s") in _NOT_AN_ID_KEY for word in words):
        return None
    if not _ID_ENDINGS.isdisjoint(words[-1:]):
        return True
    return False if path[-1][:1].islower() else None  # "Desk Lamp" is an entry, and not a field


def _fits_its_sentence(transcript: Transcript, code: re.Match[str], passage: Passage) -> bool:
    (start, end), value = code.span(), code[0]
    before = transcript.before(start, 48)
    called = _CALLED_A_NUMBER.search(before)
    is_long = len(passage.text) > _LONG_MESSAGE and passage.role != "user"
    if called:
        has_digits = sum(map(str.isdigit, value)) >= (5 if value.isdigit() else 3)
        # "Code" alone is as often an error's or a discount's, and those begin with letters.
        is_code = called[0].startswith("cod")
        fits = _is_distinctive(value) or (has_digits and not (is_code and value[0].isalpha()))
        fits = fits and not (is_code and _SHOWN_ON_SCREEN.search(before))
        fits = fits and (not is_long or "your" in before)
    else:
        is_serial = sum(map(str.isdigit, value)) >= 7  # too long for a model
        fits = (
            _is_distinctive(value)
            and not is_long
            and not _SHOWN_ON_SCREEN.search(before[-20:])
            and (
                is_serial or not _PRODUCT_BEFORE.search(transcript.text, max(0, start - 24), start)
            )
        )
    nearby = f"{_LAST_CLAUSE.split(before[-32:])[-1]} {transcript.after(end, 12)}"
    return fits and not (
        _PUBLIC_CONTEXT.search(nearby) or _UNIT_AFTER.match(transcript.folded, end)
    )
