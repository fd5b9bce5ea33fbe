"""Values that follow a label, or that answer the assistant's request for one."""

import re
from collections.abc import Iterator, Sequence

from pipeline.prepare.privacy.addresses.ends import POSTCODE, address_end
from pipeline.prepare.privacy.dates import DATE, SPOKEN_DATE
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.labels import ANY_NAME, Label
from pipeline.prepare.privacy.numbers import EXTENSION, is_impersonal
from pipeline.prepare.privacy.plausibility import is_plausible
from pipeline.prepare.privacy.transcript import BLANK, Transcript
from pipeline.prepare.privacy.vocabulary.words import is_ordinary, word_set

Reply = tuple[int, int, list[Kind]]  # where a user message starts and ends, and what was asked for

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
    r"\?|\b(?:please|provide|need|enter|confirm|verify|give|tell|send|share|what|can i|may i"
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
_WORD_AND_DIGITS = re.compile(r"[a-z._]{5,24}[0-9]{1,4}")
_CARD_BRANDS = frozenset({"visa", "mastercard", "amex"})
_DIGIT_OR_CAPITALS = re.compile(r"\d|[A-Z]{6}")
_WORDED = frozenset({Kind.EMAIL, Kind.BIRTH_DATE, Kind.USERNAME, Kind.SECRET})
_PLAIN_WORDS_TO_THE_END = re.compile(r"(?:[a-z ,.?!']{1,200}+|[A-Z](?=[a-z '])){0,12}+\0")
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


def find_labelled(transcript: Transcript, labels: Sequence[Label]) -> None:
    text = transcript.unclaimed()
    for label in labels:
        pattern = _PATTERNS.get(label.kind)
        if pattern is None or not _is_worth_a_look(transcript, label.kind, label.end):
            continue
        start = value_start(text, label)
        if label.kind in (Kind.ACCOUNT, Kind.ORDER) and _NUMBER_AFTER_COMMA.match(text, start):
            start += 2
        stated = bool(_STATES.search(text, label.end, start))
        value = pattern.match(text, start)
        is_quoted = label.kind is Kind.USERNAME and text[label.end : start] in (' "', " '")
        sure, stated = label.sure or is_quoted, stated or is_quoted
        if label.phrase == "id" and value and _WORD_AND_DIGITS.fullmatch(value[0]):
            transcript.claim(*value.span(), Kind.USERNAME)
        if label.phrase in _CARD_BRANDS and value and value[0][:2] not in ("19", "20"):
            sure = not value[0].endswith("00")  # "my Visa 4417", but no year and no limit
        if value and _claim(transcript, value, label.kind, sure=sure, stated=stated):
            continue
        # "The order number from the email is 5512": look on, but only for a telling shape.
        sentence = _SAME_SENTENCE.match(text, label.end) if label.sure else None
        if sentence and _may_hold_a_value(transcript, label.kind, *sentence.span()):
            for value in pattern.finditer(text, label.end, sentence.end() + 24):
                if value.start() >= sentence.end() or _claim(transcript, value, label.kind):
                    break


def _is_worth_a_look(transcript: Transcript, kind: Kind, start: int) -> bool:
    """Most labels of numbers have none in the rest of their message: "your order has shipped"."""
    return kind in _WORDED or not _PLAIN_WORDS_TO_THE_END.match(transcript.text, start)


def _may_hold_a_value(transcript: Transcript, kind: Kind, start: int, end: int) -> bool:
    """Most labels stand in a question, whose plain words need not be tried one by one."""
    is_worded = kind in (Kind.BIRTH_DATE, Kind.EMAIL)
    return is_worded or bool(_DIGIT_OR_CAPITALS.search(transcript.text, start, end))


def find_free_addresses(
    transcript: Transcript, labels: Sequence[Label], answers: Sequence[Reply]
) -> None:
    """What follows "my address is" or "Your address?", for the streets that no pattern knows."""
    text = transcript.unclaimed()
    starts = [start for start, _, kinds in answers if kinds == [Kind.ADDRESS]]
    for label in labels:
        if label.kind is Kind.ADDRESS:
            start = value_start(text, label)
            if label.phrase == "liveat" or _STATES.search(text, label.end, start):
                starts.append(start)
    for start in starts:
        address = _FREE_ADDRESS.match(text, start) or _NAMED_HOUSE.match(text, start)
        words = re.findall(r"[^\W\d]{2,}", address[0]) if address else []
        if address and not all(is_ordinary(word) for word in words[: 3 if "the" in words else 2]):
            end, _ = address_end(transcript, text, address.end())
            transcript.claim(start, end, Kind.ADDRESS)


def value_start(text: str, label: Label) -> int:
    link = _LINK.match(text, label.end)
    return link.end() if link else label.end


def replies(transcript: Transcript, labels: Sequence[Label]) -> Iterator[Reply]:
    """Each user message that follows a request for personal details."""
    named: dict[int, list[Kind]] = {}
    for label in labels:
        index = transcript.index_at(label.start)
        # A long explanation mentions names of all sorts without asking for anyone's.
        is_aside = (
            label.phrase in ANY_NAME
            and len(transcript.passages[index].text) > 500
            and "your" not in transcript.before(label.start)
        )
        if (label.sure or label.kind is Kind.BIRTH_DATE) and not is_aside:
            named.setdefault(index, []).append(label.kind)
    asks_who = not _WHO_WORDS.isdisjoint(transcript.vocabulary) or "you are?" in transcript.folded
    if not (named or asks_who):
        return
    requested: dict[Kind, None] = {}
    answered = False
    for index, passage in enumerate(transcript.passages):
        start, end = transcript.starts[index], transcript.starts[index + 1] - 1
        if passage.role == "assistant":
            if answered:
                requested, answered = {}, False
            if asks_who and _WHO.search(transcript.folded, max(start, end - 40), end):
                requested[Kind.PERSON] = None
            is_brief = end - start < 40  # "And the order number"
            if index in named and (is_brief or _REQUEST.search(transcript.folded, start, end)):
                requested |= dict.fromkeys(named[index])
        elif passage.role == "user":
            answered = True
            if requested:
                yield start, end, list(requested)


def find_answers(transcript: Transcript, answers: Sequence[Reply]) -> None:
    # Narrow shapes first, so that a birth date is not taken for the account number.
    requested = {kind for *_, kinds in answers for kind in kinds}
    for kind in filter(requested.__contains__, _PATTERNS):
        text = transcript.unclaimed()
        for start, end, kinds in answers:
            if kind not in kinds or not _is_worth_a_look(transcript, kind, start):
                continue
            is_bare = len(text[start:end].replace(BLANK, " ").split()) == 1
            for value in _PATTERNS[kind].finditer(text, start, end):
                if value[0].isalpha() and not is_bare and kind in (Kind.USERNAME, Kind.SECRET):
                    continue
                is_an_id = value[0].isdigit() and not {Kind.ORDER, Kind.ACCOUNT}.isdisjoint(kinds)
                if is_an_id and kind in (Kind.USERNAME, Kind.SECRET) and len(value[0]) > 6:
                    continue
                # A lone word is more likely the name, if that was asked for too.
                is_whole = is_bare and BLANK not in text[start:end] and Kind.PERSON not in kinds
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
    if kind is Kind.SECRET:
        value = re.split(r"[;&](?=\w{1,30}=)", value)[0].rstrip(".,;:)}?*")
    typed = transcript.text[start : start + len(value)]
    if not is_plausible(value, typed, kind, sure=sure, stated=stated):
        return False
    if not (sure or stated) and is_impersonal(transcript, *match.span()):
        return False
    if kind is Kind.SECRET and value.isdigit() and (groups := _GROUPS.match(match.string, start)):
        value = groups[0]
    return transcript.claim(start, start + len(value), kind)
