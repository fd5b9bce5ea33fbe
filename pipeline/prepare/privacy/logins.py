"""Usernames and passwords that their place in a URL, a path, a command or a log gives away."""

import re
from typing import NamedTuple

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import is_in_dictionary
from pipeline.prepare.privacy.vocabulary.words import word_set


class _Place(NamedTuple):
    signs: frozenset[str]  # the pattern is tried only in a chat with one of these words
    pattern: re.Pattern[str]


def _place(signs: str, pattern: str) -> _Place:
    return _Place(word_set(signs), re.compile(pattern))


_NAME = r"(?P<user>\w[\w.-]{1,39}(?<!\.))"
_PASSWORD = r"""(?P<password>[^\s\0\1'"$<{][^\s\0\1'"]{2,127}(?<![.,;]))"""
_PLACES = (
    _place("curl", rf"\bcurl [^\n\0]{{0,200}}?-u {_NAME}:{_PASSWORD}"),
    _place("mysql", rf"\bmysql [^\n\0]{{0,200}}? -p{_PASSWORD}"),
    _place("ssh scp sftp", rf"\b(?:ssh|scp|sftp) (?:[^\s@]{{1,40}} ){{0,4}}?{_NAME}@"),
    _place("password publickey", rf"(?:password|publickey) for (?:invalid user )?{_NAME} from "),
    _place("get post", rf" - {_NAME} \[[0-9]{{2}}/[a-z]{{3}}/"),
    _place("users", r"\\users\\{1,2}(?P<user>\w{2,20} \w{2,20}(?=\\))"),
    _place("home users", rf"[/\\](?:home|users)[/\\]{{1,2}}{_NAME}"),
    _place(
        "linkedin instagram facebook twitter tiktok twitch venmo",
        r"\b(?:linkedin\.com/in|(?:instagram|facebook|twitter|tiktok|venmo)\.com|twitch\.tv)"
        rf"/@?{_NAME}",
    ),
    _place("u", rf"u/(?<![^\s\0(/]..)(?=\w{{4}}){_NAME}"),
    _place("cashapp cashtag", r"(?<![^\s\0])\$(?P<user>[a-z]\w{2,20})"),
    _place("upi vpa", rf"(?<![^\s\0]){_NAME}@[a-z]{{3,12}}\b(?!\.\w)"),
    _place(
        "login creds credentials",
        rf"(?:login|creds|credentials)(?: is| are)?:? {_NAME}(?::| / )(?!//){_PASSWORD}",
    ),
    _place("pass pw pwd", rf"_(?:pass|pw|pwd)={_PASSWORD}"),
)
_SIGNS = frozenset(sign for place in _PLACES for sign in place.signs)
_URL_LOGIN = re.compile(r"://(?P<user>[^\s:/@\0\1]{0,64}+):(?P<password>[^\s/\0\1]{1,128})@")
_DOMAIN_LOGIN = re.compile(
    r"\\(?<=[A-Z]{3}\\)\\?(?P<user>[a-z][a-z0-9._]{2,30}[a-z0-9])(?![\w\\{])"
)
_NOBODY = re.compile(r"user(?:name)?|your.*|public|shared|default|me|ubuntu|runner|admin|root|git")


def find_logins(transcript: Transcript) -> None:
    """Run it before the search for emails, which user:password@host would pass for."""
    signs = _SIGNS & transcript.vocabulary
    places = [p.pattern for p in _PLACES if not p.signs.isdisjoint(signs)] if signs else []
    for login in _DOMAIN_LOGIN.finditer(transcript.text):
        if not _NOBODY.fullmatch(login["user"]) and not is_in_dictionary(login["user"]):
            transcript.claim(*login.span("user"), Kind.USERNAME)
    for pattern in (_URL_LOGIN, *places):
        for login in pattern.finditer(transcript.unclaimed()):
            parts = login.groupdict()
            if "user" in parts and not _NOBODY.fullmatch(parts["user"]):
                transcript.claim(*login.span("user"), Kind.USERNAME)
            if "password" in parts:
                transcript.claim(*login.span("password"), Kind.SECRET)
