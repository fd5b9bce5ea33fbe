"""Values that their shape gives away, with no cue.

Every pattern here and in the other detectors is linear: a repeat is either bounded, or possessive
and anchored to the start of its run.
"""

import ipaddress
import re
from collections.abc import Callable

from pipeline.prepare.privacy.cards import find_cards
from pipeline.prepare.privacy.folding import UNSPACED
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript

_MAILBOX = r"(?<![\w.+%-]) [.+%-]*+ (?P<value> \w (?: [\w.+%-] | (?<=\b[od])' ){0,127}+"
_DOMAIN = r"(?: [^\W_][\w-]{0,62}+ \. ){1,6} [^\W\d_]{2,24}"
_EMAIL = re.compile(rf"{_MAILBOX} (?: @ | [ ]@[ ] | %40 ) {_DOMAIN} )", re.VERBOSE)
_SPELLED_EMAIL = re.compile(
    r"""\b (?P<value> [\w.+-]{1,40}+ (?: [ ]dot[ ] \w{1,30}+ ){0,3}
        (?: [ ]?[(\[]at[)\]][ ]? [\w-]{1,40}+ (?: (?: \. | [ ]dot[ ] | [ ]?[(\[]dot[)\]][ ]? )
                                                   [a-z]{2,20} ){1,3}
          | [ ]at[ ] [\w-]{1,40}+ (?: [ ]dot[ ] [a-z]{2,20} ){1,3}
          | [ ]at[ ] (?: gmail | hotmail | outlook | yahoo | icloud ) (?: \.[a-z]{2,3} ){1,2} ))""",
    re.VERBOSE,
)
_SPELLED_AT = re.compile(r"at(?:[)\]]| (?:gmail|hotmail|outlook|yahoo|icloud)\.)")
_AT_SIGNS = re.compile(r"(?:@|%40)(?:[^\0]{0,128}(?:@|%40))*+")
_LONGEST_MAILBOX = 132
_AMID_UNSPACED = re.compile(rf"[{UNSPACED}]*+(?P<value>[!-?A-~]++@[!-~]+\.[a-z]++)[{UNSPACED}]*")
_NOT_AN_EMAIL = re.compile(r"^git@|@[1-4]x\.\w+$")

_KEY = re.compile(
    r"""(?<![\w-]) (?P<value>
        (?: [spr]k | whsec | gh[pousr] | github_pat | glpat | xox[a-z] | hf | npm | shpat | gsk )
            [-_] (?= [\w-]{0,60}[0-9] ) [\w-]{12,}+
      | 0x [0-9a-f]{40} \b | bc1 [a-z0-9]{25,60} \b
      | (?: akia | asia ) [a-z0-9]{16} \b
      | (?: aiza | ya29\. | sg\.[\w-]{16,40}\. ) [\w-]{25,}+
      | eyj [\w-]{6,}+ (?: \.[\w-]++ ){1,4}
      | -----begin [ a-z]{0,20} private[ ]key----- [^-\0]*+ (?: -----end [ a-z]{0,40} ----- )? )""",
    re.VERBOSE,
)
_KEY_PREFIXES = frozenset(
    {"sk", "pk", "rk", "whsec", "github", "glpat", "hf", "npm", "shpat", "gsk", "sg", "private"}
)
_LONG_TOKEN = re.compile(r"(?<![\w+-])[A-Za-z0-9_+-]{24,}+={0,2}")
_CASE_OR_DIGIT_CHANGE = re.compile(r"[a-z][A-Z0-9]|[0-9][A-Za-z]|[A-Z][0-9]")
_HANDLE = re.compile(
    r"@(?<![^\s\0(]@)(?<!\n@)(?P<value>[a-z]\w{1,29}+(?:[.-]\w{1,20}+){0,3}+)(?![(/@-]|\n)"
)
_NOT_A_HANDLE = re.compile(
    r"param|returns?|throws|media|import|echo|override|property|\w*method|dataclass|test|here"
    r"|everyone|channel|all|type|keyframes|mentions?|user(?:name)?|latest|.*\.(?:com|org|net|edu|io|fixture|setter|\w\w)"
)

_IBAN = re.compile(
    r"(?<![a-z0-9-]) [a-z]{2}[0-9]{2} (?: [ -]? [a-z0-9]{4} ){2,7} (?: [ -]? [a-z0-9]{1,4} )?",
    re.VERBOSE,
)
_LEAST_IBAN_DIGITS = 12
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "no", 16: "be", 18: "dk fi nl", 19: "si", 20: "at ee lt lu", 21: "ch hr li lv",
        22: "bg de gb ie rs", 23: "ae il", 24: "ad cz es pk ro sa se sk", 25: "pt", 26: "is tr",
        27: "fr gr it mc", 28: "cy hu pl", 29: "br eg qa ua", 31: "mt",
    }.items()
    for country in countries.split()
}  # fmt: skip

_GOV_ID = re.compile(
    r"""(?<![a-z0-9.-]) (?P<value>
        [0-9]{3} - [0-9]{2} - [0-9]{4}                          # United States
      | [0-9]{3} \. [0-9]{3} \. [0-9]{3} - [0-9]{2}           # Brazil
      | [0-9]{8} -? [a-z] | [xyz] [0-9]{7} [a-z]                  # Spain
      | [a-z]{5} [0-9]{4} [a-z]                                 # India
      | [a-z]{4} [0-9]{6} [hm] [a-z]{5} [a-z0-9] [0-9]          # Mexico
      | [12] [ ][0-9]{2} [ ][01][0-9] [ ][0-9]{2} (?:[ ][0-9]{3}){2} (?:[ ][0-9]{2})?  # France
      | [a-z]{6} [0-9]{2} [a-z] [0-9]{2} [a-z] [0-9]{3} [a-z] # Italy
      | [a-z]{2} (?: [0-9]{6} | (?:[ ][0-9]{2}){3}[ ] ) [a-d] # United Kingdom
    ) (?! [a-z0-9] | -[0-9] )""",
    re.VERBOSE,
)
# Each layout above has one of these, with its digits zeroed.
_PART_OF_A_GOV_ID = re.compile(r"00(?:0000|0[a-z]|0-00-|0\.000\.| 00)")

_IP = re.compile(
    r"""(?<![\w.]) (?: [0-9]{1,3} (?: \.[0-9]{1,3} ){3} (?!\w|\.[0-9])
                     | (?<!:) [0-9a-f]{4} (?: :[0-9a-f]{0,4} ){2,7} (?![\w:]) )""",
    re.VERBOSE,
)
_VERSION_CUE = re.compile(r"\b(?:v|ver|version|versao|build|firmware|release|section)\W{0,3}$|==$")
_PUBLIC_IPS = frozenset({"8.8.8.8", "8.8.4.4", "1.1.1.1"})

_MAC = re.compile(r":(?<=\b[0-9a-f]{2}:)(?:[0-9a-f]{2}:){4}[0-9a-f]{2}\b")
_DIGITS = re.compile(r"[0-9]+")


def find_keys(transcript: Transcript) -> None:
    has_long_word = max(map(len, transcript.vocabulary), default=0) >= 20
    if (
        has_long_word
        or not _KEY_PREFIXES.isdisjoint(transcript.vocabulary)
        or "xox" in transcript.folded
        or "eyj" in transcript.folded
    ):
        _claim_all(transcript, _KEY, Kind.SECRET)
    if has_long_word:
        for token in _LONG_TOKEN.finditer(transcript.text):
            if _looks_random(token[0]):
                transcript.claim(*token.span(), Kind.SECRET)


def find_shapes(transcript: Transcript) -> None:
    folded, vocabulary = transcript.folded, transcript.vocabulary
    if "@" in folded or "%40" in folded:
        _find_emails(transcript)
        _claim_all(transcript, _HANDLE, Kind.USERNAME, unless=_NOT_A_HANDLE.fullmatch)
    if "at" in vocabulary and ("dot" in vocabulary or _SPELLED_AT.search(folded)):
        _claim_all(transcript, _SPELLED_EMAIL, Kind.EMAIL)

    for start, end in transcript.stretches_with_digits():
        shape = transcript.zeroed[start:end]
        if shape.count("0") >= _LEAST_IBAN_DIGITS:
            for iban in _IBAN.finditer(folded, start, end):
                transcript.claim(iban.start(), iban.start() + _iban_length(iban[0]), Kind.IBAN)
        if _PART_OF_A_GOV_ID.search(shape):
            for gov_id in _GOV_ID.finditer(folded, start, end):
                transcript.claim(*gov_id.span(), Kind.GOV_ID)
        if shape.count(".") > 2 or shape.count(":") > 1:
            _find_network_addresses(transcript, start, end)
        find_cards(transcript, start, end)


def _find_network_addresses(transcript: Transcript, start: int, end: int) -> None:
    for ip in _IP.finditer(transcript.folded, start, end):
        is_version = _VERSION_CUE.search(transcript.before(ip.start()))
        if _is_host(ip[0]) and not (is_version or transcript.is_public(*ip.span())):
            transcript.claim(*ip.span(), Kind.IP)
    for mac in _MAC.finditer(transcript.folded, start, end):
        transcript.claim(mac.start() - 2, mac.end(), Kind.NUMBER)


def _find_emails(transcript: Transcript) -> None:
    text, end = transcript.unclaimed(), 0
    # Trying the pattern at every word of a long chat would cost more than all the other shapes.
    for signs in _AT_SIGNS.finditer(text):
        start = max(end, signs.start() - _LONGEST_MAILBOX)
        start = max(start, text.rfind(" ", start, max(0, signs.start() - 1)))
        stop = text.find(" ", signs.end() + 1, signs.end() + _LONGEST_MAILBOX)
        for email in _EMAIL.finditer(
            text, start, stop if stop > 0 else signs.end() + _LONGEST_MAILBOX
        ):
            if email.start() < signs.end() and not _NOT_AN_EMAIL.search(email["value"]):
                latin = _AMID_UNSPACED.fullmatch(text, *email.span("value"))
                transcript.claim(*(latin or email).span("value"), Kind.EMAIL)
                end = email.end()


def _claim_all(
    transcript: Transcript,
    pattern: re.Pattern[str],
    kind: Kind,
    unless: Callable[[str], object] = lambda value: False,
) -> None:
    for match in pattern.finditer(transcript.unclaimed()):
        if not unless(match["value"]):
            transcript.claim(*match.span("value"), kind)


def _looks_random(token: str) -> bool:
    """Tell a key from a long identifier, and from a commit hash, which has one case."""
    has_both_cases = token not in (token.lower(), token.upper())
    changes = len(_CASE_OR_DIGIT_CHANGE.findall(token))
    return has_both_cases and len(_DIGITS.findall(token)) >= 3 and changes * 4 >= len(token)


def _iban_length(candidate: str) -> int:
    """How much of the candidate is an IBAN. A typo still leaks, so check digits are ignored."""
    length = _IBAN_LENGTHS.get(candidate[:2], 0)
    positions = [index for index, char in enumerate(candidate) if char.isalnum()]
    if not 0 < length <= len(positions):
        return 0
    end = positions[length - 1] + 1
    is_whole = not candidate[end : end + 1].isalnum()
    return end if is_whole and sum(map(str.isdigit, candidate[:end])) >= _LEAST_IBAN_DIGITS else 0


def _is_host(candidate: str) -> bool:
    try:
        address = ipaddress.ip_address(candidate)
    except ValueError:
        return False
    is_network_or_mask = candidate.endswith(".0") or candidate.startswith("255.")
    return not (address.is_loopback or is_network_or_mask or candidate in _PUBLIC_IPS)
