"""Usernames, passwords and PINs that stand some way from the words that explain them."""

import re
from bisect import bisect_right

from pipeline.prepare.privacy.kinds import CREDENTIALS, Kind
from pipeline.prepare.privacy.names.people import name_parts
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.words import is_ordinary, word_set

_MESSAGES_BACK = 4
_LONGEST_MESSAGE = 160  # a longer one is an explanation, full of terms such as "oauth2"
_LETTERS_THEN_DIGITS = re.compile(r"([a-z]{3,})[0-9]{1,6}")
_SCRAMBLED = re.compile(r"(?=.{8,24}$)(?!0x)[0-9]*[a-z]+[0-9]+[a-z][a-z0-9]*")
_PIN = re.compile(r"[0-9]{4,8}(?![.,:/-]?[0-9]| times)")
_TRIED = re.compile(
    r"\b(?:put\w*|typ\w+|enter\w*|tr[iy]\w*|us(?:e|ed|ing)|it'?s|it (?:is|was|to)|got|mine is)"
    r"(?: in)? $"
)
_TECHNICAL = word_set("sha utf oauth win ipv html css ssh tls wpa aes rsa http ubuntu int fido pop")


def find_credentials(transcript: Transcript) -> None:
    topics = [label for label in transcript.labels if label.sure and label.kind in CREDENTIALS]
    words = transcript.with_digits
    candidates = {
        word
        for word in (words if topics else filter(_LETTERS_THEN_DIGITS.fullmatch, words))
        if 4 <= len(word) <= 24
    }
    # Most of them are part of an email or an order number by now.
    uses = [
        use
        for use in transcript.occurrences(candidates)
        if not transcript.has_finding(use[1], use[2])
    ]
    if not uses:
        return
    names = {
        part
        for start, end, kind in transcript.findings
        if kind is Kind.PERSON
        for part in name_parts(transcript.text[start:end])
    }
    topic_passages = [transcript.index_at(label.start) for label in topics]
    for word, start, end in uses:
        index = transcript.index_at(start)
        message = transcript.passages[index]
        handle = _LETTERS_THEN_DIGITS.fullmatch(word)
        if handle and not names.isdisjoint((handle[1], handle[1][1:], handle[1][:-1])):
            transcript.claim(start, end, Kind.USERNAME)  # a name, perhaps an initial, and digits
            continue
        latest = bisect_right(topic_passages, index) - 1
        is_recent = latest >= 0 and index - topic_passages[latest] <= _MESSAGES_BACK
        if not is_recent or message.role == "data" or len(message.text) > _LONGEST_MESSAGE:
            continue
        kind = topics[latest].kind
        is_handle = handle and not (is_ordinary(handle[1]) or handle[1] in _TECHNICAL)
        is_pin = kind is Kind.SECRET and (
            word == message.text.strip(" .").lower()
            or (message.role == "user" and _is_a_typed_pin(transcript, start, end))
        )
        if (
            is_pin
            or _SCRAMBLED.match(word)
            or (is_handle and not transcript.text[start:end].isupper())
        ):
            transcript.claim(start, end, kind)


def _is_a_typed_pin(transcript: Transcript, start: int, end: int) -> bool:
    pin = _PIN.match(transcript.folded, start)
    return bool(pin and pin.end() == end and _TRIED.search(transcript.before(start)))
