"""Usernames that no label promises: a made-up word, or words joined as only a login joins them."""

import re
from functools import lru_cache

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.lexicon import Spelling, is_in_dictionary, is_misspelt, spelling_of
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.words import word_set

_JOINT = re.compile(r"[_.0-9](?:(?<=\w[_.])\w|(?<=[a-z]{3}[0-9]))")
_HANDLE = re.compile(
    r"(?<![\w./@\\$#=-])_?[a-z][a-z0-9]{0,23}+(?:[_.][a-z0-9]{1,20}+){0,3}+_?+(?![\w(/@=\[-]|\.\w)"
)
_WORD_AND_DIGITS = re.compile(r"([a-z]{4,}(?=[_.]?[0-9]{2})|[a-z]{7,})[_.]?[0-9]{1,4}")
_LETTERS = re.compile(r"[a-z]{4,}")
_FILE_OR_HOST = re.compile(r"\.(?:[a-z]{2}|com|org|net|edu|gov|txt|pdf|csv|png|jpe?g|docx?|xlsx?)$")
_SPOKEN_OF_AS_PERSON = re.compile(
    r"\b(?:it'?s|i'?m|i am|this is|name(?: is)?:?|mine is|called|named|report|block|mute|invite"
    r"|tell|ask|follow|kick|dm|(?:message|offer|review|bought|it) (?:from|by)) $"
)
_NOT_A_HANDLE_BEFORE = re.compile(
    r"\b(?:the|an?|my|code|promo|coupon|model|import|install|use|set) $"
)
_ENDS_AS_A_HANDLE = re.compile(r"_[a-z]{3,}[0-9]{2}$(?<!16|32|64)")
_TECHNICAL = re.compile(
    r"v[0-9]|base|float|uint|windows|python|office|covid|node|java|cuda|iphone|galaxy"
)
# No word of the six languages begins so, but an initial and a surname often do.
_UNSAYABLE = re.compile(
    r"(?![bcfgp][lr]|[cgprstw]h|[dtvw]r|[dstz]w|s[cklmnpqt]|[gkp]n|k[lr]|p[fs]|mc|ll|www|http)"
    r"[b-df-hj-np-tv-xz]{2}.*[aeiouy]"
)
_OWNERS = word_set("""
    account accounts user shop store channel profile seller buyer player member character loja
    tienda boutique negozio 2fa mfa password access unlock disable deactivate ban unban""")
_AFTER_OWNER = re.compile(
    r"(?:(?: name)?(?: is called| is| called| named| for| of|'s|:|,))? "
    r"([a-z]\w{2,29}(?:[.-]\w{1,20}){0,3})(?![\w@(/-]|\.\w)"
)
_JOINED = re.compile(r"[a-z][A-Z][a-z]|[a-z]_[a-z]|[a-z]{4}[0-9]|\.\w+\.")
_LONG_MESSAGE = 200


def find_handles(transcript: Transcript) -> None:
    text = transcript.unclaimed()
    _find_initials_and_names(transcript)
    for _, _, end in transcript.occurrences(_OWNERS):
        owned = _AFTER_OWNER.match(text, end)
        is_typed = owned and transcript.passage_at(end).role == "user"
        if owned and is_typed and _is_made_up(transcript, *owned.span(1)):
            transcript.claim(*owned.span(1), Kind.USERNAME)
    position = 0
    while joint := _JOINT.search(text, position, transcript.end_of_prose):
        index = transcript.index_at(joint.start())
        passage, position = transcript.passages[index], transcript.starts[index + 1]
        is_short = passage.role == "assistant" and len(passage.text) < _LONG_MESSAGE
        if is_short or passage.role in ("user", "note"):
            first = max(transcript.starts[index], joint.start() - 26)
            for handle in _HANDLE.finditer(text, first, position):
                if not handle[0].isalpha() and _is_a_handle(transcript, handle):
                    transcript.claim(*handle.span(), Kind.USERNAME)


def _find_initials_and_names(transcript: Transcript) -> None:
    logins = set(filter(_is_initial_and_name, transcript.unusual))
    for word, start, end in transcript.occurrences(logins):
        is_typed = transcript.passage_at(start).role == "user" and transcript.text[start].islower()
        has_surname = transcript.is_english and spelling_of(word[1:]) >= Spelling.SURNAME
        is_likely = has_surname or (_UNSAYABLE.match(word) and not transcript.is_technical)
        if is_typed and is_likely and not _NOT_A_HANDLE_BEFORE.search(transcript.before(start, 16)):
            transcript.claim(start, end, Kind.USERNAME)


@lru_cache(maxsize=65_536)
def _is_initial_and_name(word: str) -> bool:
    return (
        len(word) > 5
        and word[0] not in "aeiou"
        and spelling_of(word) in (Spelling.UNKNOWN, Spelling.SURNAME)
        and (spelling_of(word[1:]) >= Spelling.SURNAME or bool(_UNSAYABLE.match(word)))
        and (spelling_of(word) is Spelling.UNKNOWN or bool(_UNSAYABLE.match(word)))
        and not is_misspelt(word)
    )


def _is_made_up(transcript: Transcript, start: int, end: int) -> bool:
    value, typed = transcript.folded[start:end], transcript.text[start:end]
    if len(value) < 5 or spelling_of(value) is Spelling.THING or _FILE_OR_HOST.search(value):
        return False
    if _JOINED.search(typed):
        return not (transcript.is_technical or is_in_dictionary(value))
    return (
        typed.islower()
        and transcript.is_english
        and any(
            spelling_of(word) >= Spelling.UNKNOWN and not is_misspelt(word)
            for word in _LETTERS.findall(value)
            if not is_in_dictionary(word)
        )
    )


def _is_a_handle(transcript: Transcript, handle: re.Match[str]) -> bool:
    value, before = handle[0], transcript.before(handle.start(), 16)
    typed = transcript.text[handle.start() : handle.end()]
    if typed.isupper() or _FILE_OR_HOST.search(value) or _NOT_A_HANDLE_BEFORE.search(before):
        return False
    if _TECHNICAL.match(value) or len(value) < 6 or handle.start() in transcript.well_known:
        return False
    is_person = bool(_SPOKEN_OF_AS_PERSON.search(before)) or before.endswith(("user ", "account "))
    if numbered := _WORD_AND_DIGITS.fullmatch(value):
        return is_person or spelling_of(numbered[1]) >= Spelling.UNKNOWN
    if "." in typed and not typed.islower():
        return False  # a missing space after a full stop
    spellings = [spelling_of(word) for word in _LETTERS.findall(value)] or [Spelling.WORD]
    has_name = max(spellings) >= (Spelling.UNKNOWN if value[1] == "." else Spelling.SURNAME)
    if has_name or _ENDS_AS_A_HANDLE.search(value):
        return True
    # Outside talk of programming, a user seldom joins words for any other reason.
    is_typed = transcript.passage_at(handle.start()).role == "user" and len(value) > 7
    is_joined = "_" in value or value.count(".") > 1
    return is_joined and (is_person or (is_typed and not transcript.is_technical))
