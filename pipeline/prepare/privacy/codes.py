"""References that no label explains, told from products and errors by how a user gives them."""

import re

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.numbers import PUBLIC_CODE, is_impersonal
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.words import word_set

_CODE = re.compile(
    r"(?<![\w$€£./=^*+%\\-])(?<![0-9],)[A-Z0-9]{1,16}+(?:-[A-Z0-9]{1,16}+){0,4}+(?![\w/(=]|[.,:][0-9A-Za-z])"
)
_RUNS = re.compile(r"[0-9]+|[A-Z]+")
_DATE_OR_RANGE = re.compile(
    r"(?:19|20)[0-9]{2}-[01].*|.*-(?:19|20)[0-9]{2}|[0-9]{1,4}-[0-9]{1,4}|.*000"
)
_PRODUCT_BEFORE = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?|my|new|your)|[a-z,] [A-Z][A-Za-z]+) $")
_PUBLIC_CONTEXT = re.compile(
    r"\b(?:error|err|fault|fails?|failed|exception|says|shows|showing|promo|coupon|discount|voucher"
    r"|model|sku|part|item|product|firmware|version|build|flight|commit|hash|hex|isbn|calculate"
    r"|prime|divided?|sum|population|rows|records|views|convert|solve|digits|fehler|erreur|erro)\b"
)
_QUANTITIES = word_set("amount total price cents count size limit time timestamp date value n x y")


def find_codes(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    looked_up = None
    for start, end in transcript.stretches_with_digits:
        if transcript.passage_at(min(start + 12, len(text) - 1)).path:
            continue  # a JSON value is judged by its key
        for code in _CODE.finditer(transcript.text, start, end):
            value = code[0]
            digits = sum(map(str.isdigit, value))
            if len(value) < 6 or not digits or not text[code.start()].isalnum():
                continue
            if transcript.passage_at(code.start()).role not in ("user", "assistant"):
                continue
            looked_up = _looked_up(transcript) if looked_up is None else looked_up
            is_scrambled = len(value) >= 8 and len(_RUNS.findall(value)) >= 4
            is_long = digits >= (5 if value[0].isalpha() else 7)
            is_sure = value in looked_up and (digits >= 5 or is_scrambled or value.isalnum())
            if (is_sure or is_scrambled or is_long) and not _is_public(transcript, code, is_sure):
                transcript.claim(*code.span(), Kind.NUMBER)


def _looked_up(transcript: Transcript) -> set[str]:
    """Whole JSON values, which show that a code is something that a tool can find."""
    return {
        passage.text
        for passage in transcript.passages
        if passage.path and passage.path[-1].rpartition("_")[2] not in _QUANTITIES
    }


def _is_public(transcript: Transcript, code: re.Match[str], is_looked_up: bool) -> bool:
    start, end = code.span()
    return bool(
        PUBLIC_CODE.match(code[0].lower())
        or _DATE_OR_RANGE.fullmatch(code[0])
        or is_impersonal(transcript, code)
        or _PUBLIC_CONTEXT.search(transcript.before(start, 60) + transcript.after(end, 24))
        or _PRODUCT_BEFORE.search(transcript.text, max(0, start - 24), start)
        or (not is_looked_up and len(transcript.passage_at(start).text) > 400)
    )
