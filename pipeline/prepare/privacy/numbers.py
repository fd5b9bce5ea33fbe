"""Phone numbers and long identifiers that nothing announces."""

import re

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.words import word_set

EXTENSION = r"(?: ,?[ ]? (?: x | ext\.? | extension ) [ ]? [0-9]{1,5} )?"
_PHONE = re.compile(
    rf"""(?= [0-9(+] ) (?<![a-z0-9$€£#=^*]) (?<![0-9][.,/-]) (?:
        \(? (?: \+[ ]? | 00 ) [1-9] (?: [ ().-]{{0,3}} [0-9] ){{7,14}}           # international
      | (?: 1[ .-]? )? (?: \([0-9]{{3}}\)[ .-]{{0,3}} | [0-9]{{3}}[ ./-]{{1,3}} )
            [0-9]{{3}} [ .-]{{0,3}} [0-9]{{4}}                                   # North America
      | \(? 0[1-9] (?: [ ()./-]{{0,3}} [0-9] ){{7,10}}                           # trunk zero
      | \([0-9]{{2}}\) [ ]? [0-9]{{4,5}} [ -]? [0-9]{{4}}                        # Brazil
      | [6-9][0-9]{{2}} (?: (?:[ ][0-9]{{3}}){{2}} | (?:[ ][0-9]{{2}}){{3}} )    # Iberia
      | [6-9][0-9]{{4}} [ -] [0-9]{{5}} | 1[3-9][0-9] (?:[ -][0-9]{{4}}){{2}}    # India, China
    ) {EXTENSION} (?! [a-z0-9] | [.,:-][0-9] )""",
    re.VERBOSE,
)
_LEAST_PHONE_DIGITS = 8
_DATE_FIRST = re.compile(r"[0-9]{2}([./-])[0-9]{2}\1(?:19|20)[0-9]{2}\b|0[1-9] 0[1-9] 0[1-9]")
_DIGIT_WORDS = word_set("zero oh one two three four five six seven eight nine double triple")
_TENS = word_set("twen thir four for fif six seven eigh nine")
_NUMBER_WORDS = _DIGIT_WORDS.union(
    ("hundred", "thousand"), (tens + ending for tens in _TENS for ending in ("teen", "ty"))
)
_SPOKEN_NUMBER = re.compile(
    rf"\b(?:{'|'.join(sorted(_DIGIT_WORDS))})"
    rf"(?:[ ,-]{{1,2}}(?:{'|'.join(sorted(_NUMBER_WORDS))})\b){{6,}}+"
)

_LONG_NUMBER = re.compile(
    r"""(?<![\w$€£.,/=^*+-]) (?:
        [0-9]{9,24} | (?<=\#) [0-9]{5,8}
      | [a-z]{1,4} -? [0-9]{6,24} [a-z]{0,2} | [a-z]{2,4} - [0-9]{4} - [0-9]{5,12}
      | [0-9]{3} - [0-9]{7} (?: -[0-9]{7} )? | 1z [a-z0-9]{16}
    ) (?! \w | [.,-][0-9] )""",
    re.VERBOSE | re.ASCII,  # Chinese and Japanese put no space before a number
)
PUBLIC_CODE = re.compile(
    r"(?i:kb|cve|ghsa|iso|rfc|err|sku|aadsts|ora-|ms-|0x)|[a-f][0-9]{6}$|[0-9]{1,3}0{5,}$"
)
_NOT_PERSONAL_BEFORE = re.compile(
    r"""(?: \b (?: item | product | sku | part | model | isbn | ean | upc | error | version | build
                 | timestamp | epoch | iat | iso | rfc | population
                 | seed | commit | issue | colou?r | factors?[ ]of | equals )
            s? (?: \W{1,4} (?: ids? | number | no | code | is ) ){0,2} \W{0,6}
          | (?: [=×÷^$€£{] | [0-9)][ ]?[+*/] | [0-9][ ][x-] ) [ ]? ) $""",
    re.VERBOSE,
)
_NOT_PERSONAL_AFTER = re.compile(
    r"[ ]?(?:[=×÷^%€]|[+*/][ ]?[0-9(]|[x-] [0-9]|\\[a-z]|(?:bytes|ms|seconds|euros?|times)\b)"
)


def find_phones(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    for start, end in transcript.stretches_with_digits():
        if transcript.zeroed.count("0", start, end) < _LEAST_PHONE_DIGITS:
            continue
        for phone in _PHONE.finditer(text, start, end):
            is_bare = phone[0].isdigit()  # as likely an order number: an answer may say which
            if not (
                is_bare or _DATE_FIRST.match(phone[0]) or is_impersonal(transcript, *phone.span())
            ):
                transcript.claim(*phone.span(), Kind.PHONE)
    if len(_DIGIT_WORDS & transcript.vocabulary) >= 3 and _has_a_row_of_numbers(transcript):
        for spoken in _SPOKEN_NUMBER.finditer(text):
            transcript.claim(*spoken.span(), Kind.PHONE)


def _has_a_row_of_numbers(transcript: Transcript) -> bool:
    """Whether five number words are close together, as those within a spoken number are."""
    starts = [start for _, start, _ in transcript.occurrences(_NUMBER_WORDS)]
    farthest = 4 * len("seventeen, ")
    return any(fifth - first <= farthest for first, fifth in zip(starts, starts[4:], strict=False))


def find_long_numbers(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    for start, end in transcript.stretches_with_digits():
        if "00000" not in transcript.zeroed[start:end] and "1z" not in text[start:end]:
            continue
        for number in _LONG_NUMBER.finditer(text, start, end):
            passage = transcript.passage_at(number.start())
            # A JSON value is judged by its key: most long numbers there are times and products.
            is_whole_value = passage.path and len(passage.text) == len(number[0])
            if is_whole_value or PUBLIC_CODE.match(transcript.text[number.start() : number.end()]):
                continue
            if not is_impersonal(transcript, *number.span()):
                transcript.claim(*number.span(), Kind.NUMBER)


def is_impersonal(transcript: Transcript, start: int, end: int) -> bool:
    """Whether the chat shows this to be a product, an error code, an amount or part of a sum."""
    if transcript.text.startswith("+", start):
        return False
    return bool(
        transcript.is_public(start, end)
        or _NOT_PERSONAL_BEFORE.search(transcript.before(start, 28))
        or _NOT_PERSONAL_AFTER.match(transcript.folded, end)
    )
