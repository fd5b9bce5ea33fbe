"""Values that follow a label, or that answer the assistant's request for one."""

import re
from collections.abc import Sequence

from pipeline.prepare.privacy.addresses.ends import POSTCODE, address_end
from pipeline.prepare.privacy.dates import DATE, SPOKEN_DATE
from pipeline.prepare.privacy.kinds import CREDENTIALS, REFERENCES, Kind, Label
from pipeline.prepare.privacy.labels import ANY_NAME
from pipeline.prepare.privacy.numbers import EXTENSION, is_impersonal
from pipeline.prepare.privacy.plausibility import is_plausible
from pipeline.prepare.privacy.transcript import BLANK, Transcript
from pipeline.prepare.privacy.vocabulary.words import is_ordinary, word_set

# What may stand between a label and its value.
_LINK = re.compile(
    r"""(?: [ \t\n:=\#"'`*>°…-]{1,8} | \.{3} | \((?![0-9])
          | (?<=\bno|nr)\. | (?<=geb|ref|tel|num|acc|cct|dob|o\.b|res|inv|reg)\.(?=[ ]?\w{0,4}[0-9])
          | (?: is | was | are | s | its | it | be | should | would | number | no | nr | n | on | at
              | under | me | file | digits | going | now | to | as | es | ist | lautet | est
              | c'est | e | el | le | il | o | am | em | au | al ) \b
        ){0,10}+""",
    re.VERBOSE,
)
_NUMBER_AFTER_COMMA = re.compile(r", [a-z-]{0,5}[0-9]{4}")
_STATES = re.compile(r"[:=]|\b(?:is|was|es|ist|lautet|est|e)\b")
_SAME_SENTENCE = re.compile(
    r"(?:[^.?!\n\0\1]|(?<=\bm[rs])\.|\.(?=\w)|!(?=\w)){0,48}+[^\s\0\1]{0,64}+"
)
_REQUEST = re.compile(
    r"\b(?:please|provide|need|enter|confirm|verify|give|tell|send|share|what|can i|may i"
    r"|could|can you|and your|favor|bitte|merci de|veuillez|favore)\b"
)

_WHO_WORDS = word_set("who whom quien wen qui quem chi")
_WHO = re.compile(
    r"(?:and you are|who(?:'s| is) (?:this|[a-z]{3,12}ing|[a-z ]{2,24} (?:for|with))|who (?:to|for)"
    r"|who (?:shall|should|will|would|am i|are you|do you|can i)\b[a-z ']{0,30}"
    r"|(?:for|to) whom|(?:para|de parte de) quien|fur wen|pour qui|para quem|per chi)\?$"
)

_EDGE = r"(?<![\w$€£@./-])"
_STOP = r"(?! [\w@%] | [.,/:-][0-9] )"
_CODE = rf"""{_EDGE} (?: [0-9]{{1,6}} (?: [ ][0-9]{{2,8}} ){{1,5}}
                         (?: (?: [ ]?[a-z] | [ -][0-9] ) \b (?![ '][a-z]) )?
                       | [a-z]{{1,3}} - [a-z]{{1,2}} [ ] [0-9]{{2,4}}
                       | [a-z]{{2}}[0-9]{{2}} [ ] (?! and | but | for | the | was ) [a-z]{{3}}
                       | [a-z0-9]{{1,40}}+ (?: [_./-][a-z0-9]{{1,40}}+ ){{0,6}} ) {_STOP}"""
_TOKEN = r"""(?<![^\s\0:="'`*(>\#]) [^\s\0\1"'`*(] [^\s\0\1"'`]{2,199}"""
_LOOSE_EMAIL = r"""(?<![\w.+-]) [\w.+-]{2,64}+
                   (?: @[\w-]{2,63}+ | [ ]at[ ] [\w-]{2,63}+ (?: \.[a-z]{2,8} ){1,2} )"""
_KEYPAD_DATE = r"[0-3][0-9] [0-3][0-9] (?: 19 | 20 )? [0-9]{2} \b"
_LOOSE_IBAN = r"[a-z]{2}[0-9]{2} (?: [ ]? (?= [a-z]{0,4}[ ]?[0-9] ) \w{1,4} ){3,8}"
_PATTERNS = {
    kind: re.compile(pattern, re.VERBOSE)
    for kind, pattern in {
        Kind.EMAIL: _LOOSE_EMAIL,
        Kind.PHONE: rf"{_EDGE} \(?\+? [0-9] (?: [ ()./-]{{0,3}}[0-9] ){{6,14}} {EXTENSION} {_STOP}",
        Kind.CARD: rf"{_EDGE} [0-9] (?: (?: [ .-]{{0,3}}[0-9] ){{11,18}} | [0-9]{{3,4}} ) {_STOP}",
        Kind.CVV: rf"{_EDGE} [0-9]{{3,8}} {_STOP}",
        Kind.IBAN: _EDGE + _LOOSE_IBAN,
        Kind.BIRTH_DATE: f"{DATE} | {SPOKEN_DATE} | {_EDGE} {_KEYPAD_DATE}",
        Kind.ADDRESS: rf"{_EDGE} (?: {POSTCODE} | [0-9]{{4}} ) {_STOP}",
        Kind.USERNAME: r"(?<![\w.-]) \w{1,40}+ (?: [.\\\#-]\w{1,40}+ ){0,3} (?![@(\['])",
        Kind.SECRET: _TOKEN,
        **dict.fromkeys((Kind.GOV_ID, Kind.ACCOUNT, Kind.ORDER), _CODE),
    }.items()
}
_SECRETS = frozenset({Kind.SECRET})
_OTHERS = _PATTERNS.keys() - _SECRETS
_SPELLED_OUT = frozenset({Kind.BIRTH_DATE, Kind.EMAIL})
_WORD_AND_DIGITS = re.compile(r"[a-z._]{5,24}[0-9]{1,4}")
_CARD_BRANDS = frozenset({"visa", "mastercard", "amex"})
_DIGIT_OR_CAPITALS = re.compile(r"\d|[A-Z]{6}")
_WORDED = CREDENTIALS | _SPELLED_OUT
_PLAIN_WORDS_TO_THE_END = re.compile(r"(?:[a-z ,.?!']{1,200}+|[A-Z](?=[a-z '])){0,12}+\0")
_NEXT_SETTING = re.compile(r"[;&](?=\w{1,30}=)")
_GROUPS = re.compile(r"[0-9]{3,6}(?: [0-9]{3,6}\b){1,5}")
_FREE_ADDRESS = re.compile(
    r"(?=[^\n\0\1]{0,30}[0-9])"
    r"(?:[\w' /-]|(?<=\b\w\w)\.|(?<=apt|str)\.){6,70}"
    r"(?:, (?:[\w' /-]|(?<=apt)\.){2,30}){0,4}(?=[.\n\0]|$)"
)
_NAMED_HOUSE = re.compile(
    r"(?:[a-z'-]{2,20} ){1,3}(?:cottage|house|farm|lodge|barn|mill|lane|road|street|court)"
    r"(?:,(?: [\w'-]{2,20}){1,3}){1,3}(?=[.\n\0])"
    r"|(?:[a-z'-]{2,20} ){0,3}[a-z]{2,20},(?: [a-z'-]{2,20}){1,2} (?:lane|road|street)\b"
)


def find_labelled_secrets(transcript: Transcript) -> None:
    _find_labelled(transcript, [label for label in transcript.labels if label.kind in _SECRETS])


def find_other_labelled(transcript: Transcript) -> None:
    _find_labelled(transcript, [label for label in transcript.labels if label.kind in _OTHERS])


def _find_labelled(transcript: Transcript, labels: Sequence[Label]) -> None:
    text = transcript.unclaimed() if labels else ""
    for label in labels:
        if not _is_worth_a_look(transcript, label.kind, label.end):
            continue
        pattern = _PATTERNS[label.kind]
        start = value_start(text, label)
        if label.kind in REFERENCES and _NUMBER_AFTER_COMMA.match(text, start):
            start += 2
        value = pattern.match(text, start)
        if value and _claim_at_label(transcript, label, value):
            continue
        # "The order number from the email is 5512": look on, but only for a telling shape.
        sentence = _SAME_SENTENCE.match(text, label.end) if label.sure else None
        if sentence and _may_hold_a_value(transcript, label.kind, *sentence.span()):
            for value in pattern.finditer(text, label.end, sentence.end() + 24):
                if value.start() >= sentence.end() or _claim(transcript, value, label.kind):
                    break


def _claim_at_label(transcript: Transcript, label: Label, value: re.Match[str]) -> bool:
    text, start = value.string, value.start()
    is_quoted = text[label.end : start] in (' "', " '") and label.kind is Kind.USERNAME
    sure = label.sure or is_quoted
    stated = is_quoted or bool(_STATES.search(text, label.end, start))
    if label.phrase == "id" and _WORD_AND_DIGITS.fullmatch(value[0]):
        transcript.claim(*value.span(), Kind.USERNAME)
    if label.phrase in _CARD_BRANDS and value[0][:2] not in ("19", "20"):
        sure = not value[0].endswith("00")  # "my Visa 4417", but no year and no limit
    return _claim(transcript, value, label.kind, sure=sure, stated=stated)


def _is_worth_a_look(transcript: Transcript, kind: Kind, start: int) -> bool:
    """Most labels of numbers have none in the rest of their message: "your order has shipped"."""
    return kind in _WORDED or not _PLAIN_WORDS_TO_THE_END.match(transcript.text, start)


def _may_hold_a_value(transcript: Transcript, kind: Kind, start: int, end: int) -> bool:
    """Most labels stand in a question, whose plain words need not be tried one by one."""
    return kind in _SPELLED_OUT or bool(_DIGIT_OR_CAPITALS.search(transcript.text, start, end))


def find_free_addresses(transcript: Transcript) -> None:
    """What follows "my address is" or "Your address?", for the streets that no pattern knows."""
    text, kind = transcript.unclaimed(), Kind.ADDRESS
    starts = [start for start, _, kinds in transcript.answers if kinds == [kind]]
    for label in transcript.labels:
        if label.kind is kind:
            start = value_start(text, label)
            if label.phrase == "liveat" or _STATES.search(text, label.end, start):
                starts.append(start)
    for start in starts:
        address = _FREE_ADDRESS.match(text, start) or _NAMED_HOUSE.match(text, start)
        words = re.findall(r"[^\W\d]{2,}", address[0]) if address else []
        if address and not all(is_ordinary(word) for word in words[: 3 if "the" in words else 2]):
            end, _ = address_end(transcript, text, address.end())
            transcript.claim(start, end, kind)


def value_start(text: str, label: Label) -> int:
    link = _LINK.match(text, label.end)
    return link.end() if link else label.end


def find_replies(transcript: Transcript) -> None:
    """Each user message that follows a request for personal details."""
    requests, roles, starts = _requests(transcript), transcript.roles, transcript.starts
    requested: dict[Kind, None] = {}
    answered = False
    for index in range(min(requests), len(roles)) if requests else ():
        if roles[index] == "assistant":
            if answered:
                requested, answered = {}, False
            if index in requests:
                requested |= dict.fromkeys(requests[index])
        elif roles[index] == "user":
            answered = True
            if requested:
                transcript.answers.append((starts[index], starts[index + 1] - 1, list(requested)))


def _requests(transcript: Transcript) -> dict[int, list[Kind]]:
    """What the assistant asks for, in each of its messages that asks."""
    folded, roles, starts = transcript.folded, transcript.roles, transcript.starts
    named: dict[int, list[Kind]] = {}
    for label in transcript.labels:
        if not (label.sure or label.kind is Kind.BIRTH_DATE):
            continue
        index = transcript.index_at(label.start)
        # A long explanation mentions names of all sorts without asking for anyone's.
        is_aside = (
            label.phrase in ANY_NAME
            and len(transcript.passages[index].text) > 500
            and "your" not in transcript.before(label.start)
        )
        if roles[index] == "assistant" and not is_aside:
            named.setdefault(index, []).append(label.kind)
    requests = {}
    for index, kinds in named.items():
        start, end = starts[index], starts[index + 1] - 1
        is_brief = end - start < 40  # "And the order number"
        if is_brief or folded.find("?", start, end) >= 0 or _REQUEST.search(folded, start, end):
            requests[index] = kinds
    if not _WHO_WORDS.isdisjoint(transcript.vocabulary) or "you are?" in folded:
        for index, role in enumerate(roles):
            start, end = starts[index], starts[index + 1] - 1
            if role == "assistant" and _WHO.search(folded, max(start, end - 40), end):
                requests[index] = [Kind.PERSON, *requests.get(index, ())]
    return requests


def find_answers(transcript: Transcript) -> None:
    # Narrow shapes first, so that a birth date is not taken for the account number.
    requested = {kind for _, _, kinds in transcript.answers for kind in kinds}
    for kind in filter(requested.__contains__, _PATTERNS):
        text, is_credential = transcript.unclaimed(), kind in CREDENTIALS
        for start, end, kinds in transcript.answers:
            if kind not in kinds or not _is_worth_a_look(transcript, kind, start):
                continue
            is_bare = len(text[start:end].replace(BLANK, " ").split()) == 1
            # A lone word is more likely the name, if that was asked for too.
            is_whole = is_bare and BLANK not in text[start:end] and Kind.PERSON not in kinds
            for value in _PATTERNS[kind].finditer(text, start, end):
                if is_credential and not is_bare and value[0].isalpha():
                    continue
                is_an_id = value[0].isdigit() and not REFERENCES.isdisjoint(kinds)
                if not (is_credential and is_an_id and len(value[0]) > 6):
                    _claim(transcript, value, kind, sure=is_bare, stated=is_whole)


def _claim(
    transcript: Transcript,
    match: re.Match[str],
    kind: Kind,
    *,
    sure: bool = False,
    stated: bool = False,
) -> bool:
    """Claim the match if it can be a value of this kind.

    `sure`: a value was promised at this very place. `stated`: it comes after "is" or a colon.
    """
    start, value = match.start(), match[0]
    if kind in _SECRETS:
        value = _NEXT_SETTING.split(value)[0].rstrip(".,;:)}?*")
    typed = transcript.text[start : start + len(value)]
    if not is_plausible(value, typed, kind, sure=sure, stated=stated):
        return False
    if not (sure or stated) and is_impersonal(transcript, *match.span()):
        return False
    if kind in _SECRETS and value.isdigit() and (groups := _GROUPS.match(match.string, start)):
        value = groups[0]
    return transcript.claim(start, start + len(value), kind)
