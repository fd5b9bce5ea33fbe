"""Values that their JSON key or tag name marks as personal."""

import re
from functools import lru_cache

from pipeline.prepare.privacy.dates import DATE
from pipeline.prepare.privacy.folding import fold
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.labels import MEANINGS, Meaning
from pipeline.prepare.privacy.names.people import is_name, looks_like_a_person
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, spelling_of
from pipeline.prepare.privacy.vocabulary.words import is_ordinary, word_set

SPEAKER = ("",)  # the path of a user message's `name`
TAGS = 0  # the document that a conversation's tags make

_KEY_WORD = re.compile(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+(?![a-z])|[0-9]+")
_PEOPLE = word_set("""
    customer client user passenger patient guest recipient payee holder owner sender contact caller
    driver beneficiary traveler traveller attendee employee author member person profile buyer
    billing shipping legal display real preferred account card from to visitor requester assignee
    manager doctor student tenant spouse child parent name""")
THINGS = word_set("""
    product item sku plan model variant option error version build flight tool function file promo
    coupon company brand store merchant hotel event app device category project city country""")
# These say so only as a key's last word: "vehicle" is a model, but "vehicle_plate" is personal.
_LAST_THINGS = word_set("""
    firmware depot warehouse hub town region county venue restaurant car vehicle breed school scuola
    escuela schule ecole escola course album station carrier courier airline bank""")
_DETAILS = word_set("line value id number no full first last given family middle")
_CONTACT_DETAILS = {
    Meaning(kind, sure=True)
    for kind in (Kind.EMAIL, Kind.PHONE, Kind.BIRTH_DATE, Kind.USERNAME, Kind.ADDRESS)
}
_PERHAPS_A_PERSON = Meaning(Kind.PERSON, sure=False)
_MISSING = word_set("null none true false unknown n/a na redacted required invalid missing")
_DATE_OR_AMOUNT = re.compile(
    rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}\b.* | (?! [0-9 -]{{8}} $ ) {DATE}"  # but no sort code
    r"| -?[0-9,]+ \. [0-9]{1,2} | -?[$€£] .* | .* [€%] | [0-9.,]+ [ ] (?: usd | eur | gbp )",
    re.VERBOSE,
)
_LOGIN = re.compile(r"[a-z][\w.-]{3,31}")
_NOT_SOMEONE = word_set("""
    team system auto queue service support agent rule policy desk customer user created date name
    time price status none""")
_PASSWORDS = word_set("password passwd pw pwd passcode passwort contrasena senha")
_PERSONS_CODE = re.compile(r"[A-Z]{1,4}-?[0-9]{4,12}")
_ADDRESS_LINE = re.compile(r"line_?[12]")
_TEMPORARY = re.compile(r"temp|provis|new|nuev|nuov|nova|neu|ini[tcz]")
_LETTERS = re.compile(r"[a-z]{4,}")
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
_LONGEST_VALUE = 200


def find_fields(transcript: Transcript) -> None:
    fields = [
        (passage, start, _meaning(passage.path))
        for passage, start in zip(transcript.passages, transcript.starts, strict=False)
        if passage.path
    ]
    # A bare "name" beside an email or a birth date is a person's; beside a price, a product's.
    records_of_people = {
        (passage.path[:-1], passage.document)
        for passage, _, meaning in fields
        if meaning in _CONTACT_DETAILS
    }
    for (text, _, path, document, _), start, by_key in fields:
        value = text.strip()
        meaning = by_key if path != SPEAKER else _speaker(value)
        if meaning is None:
            # A one-word tag, such as an experiment's arm, is what conversations are compared by.
            if document == TAGS and " " not in value and _PEOPLE.isdisjoint(words_of_key(path[-1])):
                transcript.tag_starts.add(start)
            if _is_of_a_thing(path[-1]):
                transcript.public.add(fold(value))
            continue
        if meaning == _PERHAPS_A_PERSON:
            beside_contact = (path[:-1], document) in records_of_people and (
                " " in value or path[-1].lower() == "name"
            )
            is_role = words_of_key(path[-1])[-1] not in ("name", "names", "from", "to")
            is_expected = is_role or path[-1] == "assigned_to" or beside_contact
            fits = looks_like_a_person(value) or (is_expected and is_name(value, strict=True))
            is_target = path[-1].endswith("_to")  # as often a queue or a plan
            if not fits and (is_role or is_target) and _is_a_login(value, is_target=is_target):
                fits, meaning = True, Meaning(Kind.USERNAME, sure=False)
        else:
            fits = _fits(value, meaning)
        if fits:
            start += text.index(value)
            transcript.claim(start, start + len(value), meaning.kind)


@lru_cache(maxsize=4096)
def _is_of_a_thing(key: str) -> bool:
    words = words_of_key(key)
    return key == "name" or not (THINGS.isdisjoint(words) and _LAST_THINGS.isdisjoint(words[-1:]))


def _is_a_login(value: str, *, is_target: bool) -> bool:
    """Whether what stands where a person is expected, as in "actor", is that person's login."""
    if not _LOGIN.fullmatch(value):
        return bool(_PERSONS_CODE.fullmatch(value))
    words = _LETTERS.findall(value.lower())
    is_joined = not value.isalpha() and value.islower() and _NOT_SOMEONE.isdisjoint(words)
    return (is_joined and not is_target) or any(spelling_of(w) >= Spelling.UNKNOWN for w in words)


def _speaker(name: str) -> Meaning | None:
    if fold(name) in _PEOPLE or fold(name) in ("human", "anonymous"):
        return None
    return Meaning(
        Kind.PERSON if is_name(name) else Kind.EMAIL if "@" in name else Kind.USERNAME, sure=True
    )


def _fits(value: str, meaning: Meaning) -> bool:
    kind, sure = meaning
    folded = fold(value)
    if not value or folded in _MISSING:
        return False
    if kind is Kind.SECRET:
        return sure or (
            len(value) >= 8
            and " " not in value
            and not value.isalpha()
            and (not is_ordinary(folded))
        )
    if len(value) > _LONGEST_VALUE or ("@" in value) != (kind is Kind.EMAIL):
        return False
    digits = sum(map(str.isdigit, value))
    match kind:
        case Kind.EMAIL:
            return " " not in value
        case Kind.PERSON:
            return is_name(value)
        case Kind.USERNAME:
            return sure or (" " not in value and not is_ordinary(folded))
        case Kind.ADDRESS:
            return "://" not in value and not _IPV4.match(value) and (digits > 0 or " " in value)
        case Kind.BIRTH_DATE | Kind.CVV:
            return digits >= 3
        case Kind.IP:
            return False  # its shape says more than its key
        case Kind.PHONE:
            return digits >= (6 if sure else 9) and len(value) - digits < 12
    if _DATE_OR_AMOUNT.fullmatch(folded) or value.count(" ") > digits:
        return False
    if " " in value and _LETTERS.search(value):
        return False  # "licence": "Office 365"
    if sure:
        return digits > 0 or (value.isupper() and not is_ordinary(folded))
    return digits >= 5 or (digits > 0 and len(value) >= 5 and not value.isdigit())


@lru_cache(maxsize=4096)
def words_of_key(key: str) -> tuple[str, ...]:
    return tuple(fold(word) for word in _KEY_WORD.findall(key[-80:]))


@lru_cache(maxsize=4096)
def _meaning(path: tuple[str, ...]) -> Meaning | None:
    """Read a key by its last words; one such as "id" or "line1" borrows from its parent."""
    words = words_of_key(path[-1])
    if words[-2:] != ("last", "4"):
        words = tuple(word for word in words if not word.isdigit())
    # A key with a number in it is an entry's id, and says nothing of what the entry is.
    parents = [words_of_key(key) for key in path[:-1] if not any(map(str.isdigit, key[-80:]))]
    parent = tuple(word.removesuffix("s") for word in parents[-1]) if parents else ()
    if _ADDRESS_LINE.fullmatch(path[-1]):
        return Meaning(Kind.ADDRESS, sure=False)
    if words[-1:] in (("session",), ("recovery",), ("cookie",)):
        return Meaning(Kind.SECRET, sure=False)
    if len(words) == 2 and (
        words[1] in _PASSWORDS or (words[0] in _PASSWORDS and _TEMPORARY.match(words[1]))
    ):
        return Meaning(Kind.SECRET, sure=words[0] not in ("has", "reset", "change", "forgot"))
    if len(words) > 1 and words[-1] == "line":
        words = words[:-1]
    if not words:
        return None
    if words[-1] in ("name", "names") and "".join(words[-2:]) not in _NAMED_OTHERWISE:
        owner = words[-2:-1] or parent[-1:]
        if not (THINGS.isdisjoint(owner) and _LAST_THINGS.isdisjoint(owner)):
            return None
        return Meaning(Kind.PERSON, sure=not _PEOPLE.isdisjoint(owner))
    if len(words) == 1 and words[0] in _DETAILS and parent:
        if parent[-1] == "name":
            return Meaning(Kind.PERSON, sure=True)
        if parent[-1] == "addres" and words[0] == "line":
            return Meaning(Kind.ADDRESS, sure=True)
        words = (*parent, *words) if words[0] != "value" else parents[-1]
    if not THINGS.isdisjoint(words[-2:]):
        return None
    for first in range(max(0, len(words) - 4), len(words)):
        phrase = "".join(words[first:])
        meaning = MEANINGS.get(phrase) or MEANINGS.get(phrase.removesuffix("s"))
        if meaning and phrase not in ("id", "ids", "key", "keys", "text", "call"):
            return meaning
    return _PERHAPS_A_PERSON if words[-1] in ("by", "to", "from") else None


_NAMED_OTHERWISE = frozenset(
    phrase for phrase in MEANINGS if phrase.endswith("name") and phrase != "name"
)
