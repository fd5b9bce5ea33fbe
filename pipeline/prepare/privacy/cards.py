"""Payment cards, whole or shown by their last digits."""

import re
from collections.abc import Iterator

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript

_HIDDEN_CARD = re.compile(
    r"(?:[*•x]{4}[ -]?|(?:visa|amex|card|acct|account) (?:x|\.{3}|\*{1,3}))([0-9]{4})\b"
)
_AFTER_HIDDEN_DIGITS = re.compile(r"0000(?:(?<=[*•x.]0000)|(?<=[*•x][ -]0000))")  # zeroed
_DIGIT_RUN = re.compile(r"[0-9](?:[ \t\n.,/_-]{0,3}+[0-9]){12,}+")
_EXPIRY_AND_CVV = re.compile(
    r"[^\0\d]{1,16}[01]?[0-9] ?/ ?[0-9]{2,4}[ ,\n]{1,3}(?:c[a-z]{2}:? ?)?([0-9]{3,4})\b"
)
_DIGITS = re.compile(r"[0-9]+")
_YEARS = re.compile(r"(?:(?:19|20)[0-9]{2}|[0-9]{2}00)+")


def find_cards(transcript: Transcript, start: int, end: int) -> None:
    folded, shape = transcript.folded, transcript.zeroed[start:end]
    if _AFTER_HIDDEN_DIGITS.search(shape):
        for last_four in _HIDDEN_CARD.finditer(folded, start, end):
            transcript.claim(*last_four.span(1), Kind.CARD)
    if shape.count("0") < 13:
        return
    for run in _DIGIT_RUN.finditer(folded, start, end):
        for card in _cards_in(folded, *run.span()):
            if not transcript.is_public(*card):
                transcript.claim(*card, Kind.CARD)
                if cvv := _EXPIRY_AND_CVV.match(folded, card[1]):
                    transcript.claim(*cvv.span(1), Kind.CVV)


def _cards_in(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Card numbers in a run of digit groups, which may go on to an expiry date or a CVV."""
    groups = list(_DIGITS.finditer(text, start, end))
    sizes = [len(group[0]) for group in groups]
    # Any spacing will do for a whole run, but a list or a decimal must not pass by chance.
    whole = "".join(group[0] for group in groups)
    if len(whole) in (15, 16) and _is_card(whole) and not set(text[start:end]) & set(".,/"):
        yield start, end
        return
    first = 0
    while first < len(groups):
        digits, found = "", None
        is_fraction = first > 0 and sizes[first] > 4 and text[groups[first].start() - 1] in ".,"
        for last in range(first, first if is_fraction else min(first + 5, len(groups))):
            digits += groups[last][0]
            in_fours = sizes[first : last + 1] == [4, 4, 4, 4] and not _YEARS.fullmatch(digits)
            if _is_card(digits) or (in_fours and ", " not in text[start : start + 6]):
                found = last
            if found is not None or sizes[last] < 4 or sizes[first] != 4:
                break
        if found is not None:
            yield groups[first].start(), groups[found].end()
        first = (found or first) + 1


def _is_card(digits: str) -> bool:
    if not 13 <= len(digits) <= 19 or digits[0] not in "23456" or _YEARS.fullmatch(digits):
        return False
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0  # Luhn's check
