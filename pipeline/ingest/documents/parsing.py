"""Parses one record, or says what is wrong with it without quoting it."""

import re

from pydantic_core import from_json

from pipeline.ingest.canonical import BadRecord

MAX_RECORD_BYTES = 20_000_000
MAX_DEPTH = 200  # the parser's own limit

TOO_LONG = f"longer than {MAX_RECORD_BYTES // 1_000_000} MB"
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
NOT_UTF8 = "not UTF-8; save the file as UTF-8"

# JavaScript cuts text in the middle of an emoji, and writes the half that is left.
_ESCAPE = re.compile(
    rb"\\(?:ud[89ab]..\\ud[c-f]..|(?P<half>ud[89a-f][0-9a-f]{2})|.)", re.IGNORECASE
)


def parse(text: bytes) -> object:
    try:
        return from_json(text)
    except ValueError as error:
        fault = str(error)
    mended = _ESCAPE.sub(lambda found: rb"\ufffd" if found["half"] else found[0], text)
    if mended != text:
        return parse(mended)
    try:
        text.decode()
    except UnicodeDecodeError:
        raise BadRecord(NOT_UTF8) from None
    if b"\0" in text[:4]:  # UTF-16
        raise BadRecord(NOT_UTF8)
    # The parser names the fault and its place, and quotes nothing.
    cause = re.sub(r"line \d+ ", "", fault)
    raise BadRecord(TOO_DEEP if "recursion" in fault else f"not valid JSON ({cause})")
