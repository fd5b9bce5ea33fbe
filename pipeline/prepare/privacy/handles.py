"""Usernames that nothing announces: a made-up word with digits, or a name joined to something."""

import re
from functools import lru_cache

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.lexicon import Spelling, is_misspelt, spelling_of
from pipeline.prepare.privacy.transcript import Transcript

_JOINT = re.compile(r"[_.0-9](?:(?<=\w[_.])\w|(?<=[a-z]{3}[0-9]))")
_HANDLE = re.compile(
    r"(?<![\w./@\\$#=-])[a-z][a-z0-9]{0,23}+(?:[_.][a-z0-9]{1,20}+){0,3}+(?![\w(/@=\[-]|\.\w)"
)
_WORD_AND_DIGITS = re.compile(r"([a-z]{4,}(?=[_.]?[0-9]{2})|[a-z]{9,})[_.]?[0-9]{1,4}")
_LETTERS = re.compile(r"[a-z]{4,}")
_FILE_OR_HOST = re.compile(r"\.(?:[a-z]{2}|com|org|net|edu|gov|txt|pdf|csv|png|jpe?g|docx?|xlsx?)$")
_SPOKEN_OF_AS_PERSON = re.compile(
    r"\b(?:it'?s|i'?m|i am|this is|name(?: is)?:?|account|user"
    r"|report|block|ban|unban|mute|invite|tell|ask) $"
)
_NOT_A_HANDLE_BEFORE = re.compile(r"\b(?:the|an?|my|code|promo|coupon|model|import|install|use) $")
_TECHNICAL = re.compile(r"base|float|uint|windows|python|office|covid|node|java|cuda|iphone|galaxy")
_LONG_MESSAGE = 200


def find_handles(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    logins = filter(_is_initial_and_name, transcript.unusual if transcript.is_english else ())
    for _, start, end in transcript.occurrences(set(logins)):
        is_typed = transcript.passage_at(start).role == "user" and transcript.text[start].islower()
        if is_typed and not _NOT_A_HANDLE_BEFORE.search(transcript.before(start, 16)):
            transcript.claim(start, end, Kind.USERNAME)
    for index in sorted(
        {
            transcript.index_at(joint.start())
            for joint in _JOINT.finditer(text, 0, transcript.end_of_prose)
        }
    ):
        passage, offset = transcript.passages[index], transcript.starts[index]
        end = offset + len(passage.text)
        is_chat = passage.role in ("user", "note") or (
            passage.role == "assistant" and len(passage.text) < _LONG_MESSAGE
        )
        if is_chat:
            for handle in _HANDLE.finditer(text, offset, end):
                if not handle[0].isalpha() and _is_a_handle(transcript, handle):
                    transcript.claim(*handle.span(), Kind.USERNAME)


@lru_cache(maxsize=65_536)
def _is_initial_and_name(word: str) -> bool:
    return (
        len(word) > 5
        and word[0] not in "aeiou"
        and spelling_of(word) is Spelling.UNKNOWN
        and spelling_of(word[1:]) >= Spelling.SURNAME
        and not is_misspelt(word)
    )


def _is_a_handle(transcript: Transcript, handle: re.Match[str]) -> bool:
    value, before = handle[0], transcript.before(handle.start(), 16)
    typed = transcript.text[handle.start() : handle.end()]
    if typed.isupper() or _FILE_OR_HOST.search(value) or _NOT_A_HANDLE_BEFORE.search(before):
        return False
    if _TECHNICAL.match(value) or len(value) < 6 or handle.start() in transcript.well_known:
        return False
    is_person = bool(_SPOKEN_OF_AS_PERSON.search(before))
    if numbered := _WORD_AND_DIGITS.fullmatch(value):
        return is_person or spelling_of(numbered[1]) >= Spelling.UNKNOWN
    if "." in typed and not typed.islower():
        return False  # a missing space after a full stop
    spellings = [spelling_of(word) for word in _LETTERS.findall(value)] or [Spelling.WORD]
    has_name = max(spellings) >= (Spelling.UNKNOWN if value[1] == "." else Spelling.SURNAME)
    return has_name or (is_person and "_" in value)
