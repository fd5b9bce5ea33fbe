"""References that no known label explains. They are masked unless the chat shows them public."""

import re
from functools import lru_cache

from pipeline.prepare.privacy.fields import THINGS, words_of_key
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.numbers import PUBLIC_CODE, is_impersonal
from pipeline.prepare.privacy.transcript import Passage, Transcript
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS, word_set

_CODE = re.compile(
    r"""(?<![\w$€£./=^*+%\\-]) (?<![0-9][,:])
        (?: (?: [0-9]{1,6} | [0-9]{2}-[0-9]{2}-[0-9]{2} | [A-Z]{2,3} (?=[ ][0-9]{3,8}[ ][0-9]) )
            (?: [ ][0-9]{2,8} ){1,5}
          | [A-Z]{2,3} [ ] [0-9]{6,10}
          | [A-Z0-9]{1,20}+ (?: [/-][A-Z0-9]{1,16}+ ){0,4}+
          | [a-z]{1,6} [_-] [A-Za-z0-9]{5,32}+ )
        (?! [\w/(=] | [.:][0-9A-Za-z] | ,[0-9]{1,3}\b )""",
    re.VERBOSE,
)
_PLATE = re.compile(
    r"""\b (?: [A-Z]{2}[0-9]{2} [ ] [A-Z]{3} | [0-9]{4} [ ] [B-DF-HJ-NP-TV-Z]{3}
             | [A-Z]{2} [ -]? [0-9]{3} [ -]? [A-Z]{2} ) \b""",
    re.VERBOSE,
)
_END_OF_A_PLATE = re.compile(r"[0-9][0-9][ -]?[A-Z]{2}")
_VEHICLES = word_set("""
    car van vehicle reg registration plate parking parked mot coche matricula auto voiture carro""")
_FIVE_DIGITS = re.compile(r"[0-9]{5}(?<!00)(?:[.,?)]?[\n\0]|[.,?)] | (?:is|was|has|and|here)\b)")
_ONE_WORD_CLAUSE = re.compile(r"(?:^|[,.(\n] ?)([a-z]{2,20}):? $")
_LOWER_CASE_WORD = re.compile(r"\b([a-z]{2,20}):? $")
_NOT_A_LABEL = word_set("get got gives give see use using buy form procedure running gets owns")
_ASKED_AFTER = re.compile(r"\b(?:where(?:'?s| is)|status of|(?:update|news) on|mine is) $")
_PREFIX_AND_NUMBER = re.compile(r"[A-Z]{1,4}-?[0-9]{4}")
_RUNS = re.compile(r"[0-9]+|[A-Za-z]+")
_ONE_OR_TWO_DIGITS = re.compile(r"[a-z]*[0-9]{1,2}[a-z]+")
_DATE_OR_AMOUNT = re.compile(
    r"""(?:19|20)[0-9]{2} (?: -?[01][0-9] (?: -?[0-3][0-9] (?:T.*)? )? | (?:[ ][12][0-9]{3})+ )
      | (?! .* [0-9]{3} - ) .* [ -] (?:19|20)[0-9]{2} | [0-9]{1,4} - [0-9]{1,4} | .*000
      | \w{1,4} (?: / \w{1,4} ){1,3}
      | (?: [0-9]{1,2} [ ] ){2,} [0-9]{1,3}
      | [0-9]{1,2} [A-Z]{3} [0-9]{2,4} | [0-9X-]+ -? (?: [KMGT]B | [MG]HZ | MAH | [KWP] )""",
    re.VERBOSE,
)
_CALLED_A_NUMBER = re.compile(
    r"(?:\b(?:number|num|no|nr|id|ref|code|\w*nummer|numero|codigo|codice|customer|patient|employee)|n\.?°)\b\.?"
    r"(?: is| ist| es| est| e)?[ :#]{1,3}$|n\.?° ?$"
)
_A_CODE_TO_TYPE = re.compile(r"\b(?:the|my|le|el|der|il|o) cod\w+ (?:is |ist |est? |e )?$")
_PRODUCT_BEFORE = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?|[Mm]y|new|your)|[a-z,] [A-Z][A-Za-z]+) $")
_PUBLIC_CONTEXT = re.compile(
    r"""\b (?: errors? | err | fault | exception | status | exit | promo\w* | coupon | discount
             | voucher | model | sku | part | item | product | article | firmware | version | build
             | flight | commit | hash | hex | isbn | port | pid | calculate | prime | divi\w+ | sum
             | population | convert | solve | round | factor\w* | sequence | fehler\w* | erreur
             | reading | mileage | income | salary | total | balance | budget | score | amount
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
    asin mpn catalog ticker symbol firmware release route train balance bytes issue reason key
    test seat gate room stand bay""")
_ID_ENDINGS = word_set("id uid no number num nr ref")
_LONG_MESSAGE = 400
_LEAD = 48  # characters before a code that can say what it is


def find_codes(transcript: Transcript) -> None:
    if not _VEHICLES.isdisjoint(transcript.vocabulary) and _END_OF_A_PLATE.search(transcript.text):
        for plate in _PLATE.finditer(transcript.text):
            transcript.claim(*plate.span(), Kind.NUMBER)
    text = transcript.unclaimed()
    for start, end in _places_to_look(transcript):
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
                is_public = PUBLIC_CODE.match(value) or _DATE_OR_AMOUNT.fullmatch(value)
                if not (is_public or is_impersonal(transcript, *code.span())):
                    transcript.claim(*code.span(), Kind.NUMBER)


def _places_to_look(transcript: Transcript) -> list[tuple[int, int]]:
    """A booking code may have a single digit, too few to make a stretch of them."""
    words = transcript.with_digits
    sparse = {word for word in words if len(word) >= 6 and _ONE_OR_TWO_DIGITS.fullmatch(word)}
    lone = [(start, end + 2) for _, start, end in transcript.occurrences(sparse)]
    return [
        (start, end)
        for start, end in transcript.stretches_with_digits() + lone
        if not _is_an_explanation(transcript.passage_at(start + 1))
        or transcript.folded.find("your", max(0, start - _LEAD), end) >= 0
    ]


def _is_an_explanation(passage: Passage) -> bool:
    """There a code is personal only after "your"."""
    return len(passage.text) > _LONG_MESSAGE and passage.role != "user"


def _is_distinctive(value: str) -> bool:
    """Whether it is too long to be an everyday number, or too jumbled to be a model's name."""
    digits = sum(map(str.isdigit, value))
    is_scrambled = len(value) >= 6 and digits >= 2 and len(_RUNS.findall(value)) >= 4
    return is_scrambled or digits >= (5 if value[0].isalpha() else 6)


def _is_short_id(before: str, code: re.Match[str]) -> bool:
    """A user's short code counts if it follows an ordinary noun, which is then its label."""
    if code[0].isdigit():
        is_whole = _FIVE_DIGITS.match(code.string, code.start())
        label = _ONE_WORD_CLAUSE.search(before) if is_whole else None
        return bool(label and label[1] not in FUNCTION_WORDS)
    label = _LOWER_CASE_WORD.search(code.string, max(0, code.start() - 24), code.start())
    is_labelled = label and label[1] not in FUNCTION_WORDS and label[1] not in _NOT_A_LABEL
    is_asked = _ASKED_AFTER.search(before) or (code[0][-1].isalpha() and before.endswith(" for "))
    return _is_code_like(code[0]) and bool(is_labelled or is_asked or not before)


def _is_code_like(value: str) -> bool:
    """Capitals and digits, but no word with a number, as a discount or a standard would be."""
    is_jumbled = len(value) >= 6 and len(_RUNS.findall(value)) >= 3
    return value.isupper() and (is_jumbled or bool(_PREFIX_AND_NUMBER.fullmatch(value)))


def _fits_its_key(field: Passage) -> bool:
    is_an_id = _is_an_id_key(field.path) if field.path else None
    if is_an_id is None or (field.is_number and not is_an_id):
        return False
    is_bare_id = _ID_ENDINGS.issuperset(words_of_key(field.path[-1]))  # of a plan, as likely
    is_short_id = _is_code_like(field.text) or (is_an_id and len(field.text) >= 5)
    return _is_distinctive(field.text) or (is_short_id and not is_bare_id)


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
    before = transcript.before(start, _LEAD)
    called = _CALLED_A_NUMBER.search(before)
    is_long = _is_an_explanation(passage)
    if called:
        has_digits = sum(map(str.isdigit, value)) >= (5 if value.isdigit() else 3)
        has_digits |= value.isdigit() and bool(_A_CODE_TO_TYPE.search(before))
        # "Code" alone is as often an error's or a discount's, and those begin with letters.
        is_code = called[0].startswith("cod")
        fits = _is_distinctive(value) or (has_digits and not (is_code and value[0].isalpha()))
        fits = fits and not (is_code and _SHOWN_ON_SCREEN.search(before))
        fits = fits and (not is_long or "your" in before)
    else:
        is_serial = sum(map(str.isdigit, value)) >= 7  # too long for a model
        fits = (
            (_is_distinctive(value) or (passage.role == "user" and _is_short_id(before, code)))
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
