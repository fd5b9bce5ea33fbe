"""Text in a language that is not supported, where an unknown word is no sign of a name."""

import re
from bisect import bisect
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import lru_cache
from itertools import groupby

from pipeline.prepare.privacy.folding import UNSPACED, fold
from pipeline.prepare.privacy.transcript import Span, Transcript
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, is_in_dictionary, spelling_of
from pipeline.prepare.privacy.vocabulary.sieve import sieve
from pipeline.prepare.privacy.vocabulary.usage import usage_of
from pipeline.prepare.privacy.vocabulary.well_known import listed
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS

_EVERYDAY = frozenset(" ".join(listed("other_languages")).split())
EVERYDAY_ELSEWHERE = frozenset(map(fold, _EVERYDAY))
_ACCENTED = EVERYDAY_ELSEWHERE - _EVERYDAY
OTHER_SCRIPT = re.compile(r"[^\0-\u036f\u1e00-\u1eff]")

_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-zªºµÀ-ÄÇ-ÏÑ-ÖÙ-Üß-äç-ïñ-öù-üÿŒœ]")
_SENTENCE = re.compile(r"(?:[^\0\n.!?。؟]++|[.!?](?=\w))++")
_WORD = re.compile(
    rf"(?=\w)[{UNSPACED}]{{1,4}}|(?<![\w@./\\'’])[^\W\d_]++(?![\w@(]|[./]\w)"  # none from code
)
_NOT_PLAIN = re.compile(r"[^\0-\x7f‘’“”–—•…→。؟][^\0\n.!?。؟]*+")  # beyond ASCII and these signs
_ENOUGH = 6


class _Sign(IntEnum):
    NONE = auto()  # a name, or a word that several languages share
    SUPPORTED = auto()
    CAPITALISED = auto()  # unknown, and as likely a name
    FAINT = auto()  # short, or a rare name in lower case
    UNKNOWN = auto()  # as likely a slip or jargon
    OTHER = auto()


_WEIGHTS = {_Sign.FAINT: 1, _Sign.UNKNOWN: 2, _Sign.OTHER: _ENOUGH}


def other_language_spans(transcript: Transcript) -> list[Span]:
    """Sentence by sentence, as a chat may mix languages. Those too short to tell follow suit."""
    if not _may_have_any(transcript):
        return []
    sentences = list(_SENTENCE.finditer(transcript.text))
    most = _most_weights(transcript, sentences)
    heavy = [at for at, weight in enumerate(most) if weight >= _ENOUGH]
    light = [at for at, weight in enumerate(most) if weight < _ENOUGH]
    sure: list[Span] = []
    doubtful, all_signs = [], []
    lead = -sum(most[at] for at in light)  # by which the supported words outweigh all others
    for at in heavy + light:
        # A light sentence is never sure, so the rest cannot make the chat another language's.
        if lead > 0 and not sure and most[at] < _ENOUGH:
            return []
        sentence = sentences[at]
        words = _WORD.findall(sentence[0])
        if not words or _could_be_a_full_name(sentence[0], words):
            continue
        signs = list(map(_sign, words))
        if signs[0] is _Sign.CAPITALISED:
            signs[0] = _sign(words[0].lower())  # the capital is the sentence's
        all_signs += signs
        supported, weight = signs.count(_Sign.SUPPORTED), _weight(signs)
        lead += 4 * supported - (weight + signs.count(_Sign.FAINT) if most[at] >= _ENOUGH else 0)
        if weight >= max(_ENOUGH, 4 * supported):
            sure.append(sentence.span())
        elif weight + signs.count(_Sign.CAPITALISED) >= 2 * supported:
            doubtful.append(sentence.span())
        elif _Sign.OTHER in signs:
            sure += _quotations(sentence, signs)
    is_other = _weight(all_signs) >= max(3, 4 * all_signs.count(_Sign.SUPPORTED))
    return sorted(sure + doubtful) if sure or is_other else []


def _most_weights(transcript: Transcript, sentences: list[re.Match[str]]) -> list[int]:
    """The most that each sentence can weigh, or at least _ENOUGH if that is not known.

    A word in ASCII weighs no more than it would in lower case, as the transcript has it.
    """
    uses = transcript.occurrences(_weighty_among(transcript.vocabulary))
    places = [(start, _WEIGHTS[_sign(word)]) for word, start, _ in uses]
    if _NOT_PLAIN.search(transcript.beyond_ascii):
        places += [(other.start(), _ENOUGH) for other in _NOT_PLAIN.finditer(transcript.text)]
    starts, most = list(map(re.Match.start, sentences)), [0] * len(sentences)
    for start, weight in places:
        most[bisect(starts, start) - 1] += weight
    return most


def _could_be_a_full_name(sentence: str, words: list[str]) -> bool:
    is_titled = 2 <= len(words) <= 4 and sentence.istitle() and "," not in sentence
    return is_titled and words[0].lower() not in _EVERYDAY


def _weight(signs: list[_Sign]) -> int:
    faint = 0 if _Sign.SUPPORTED in signs else signs.count(_Sign.FAINT)
    return _ENOUGH * signs.count(_Sign.OTHER) + 2 * signs.count(_Sign.UNKNOWN) + faint


def _quotations(sentence: re.Match[str], signs: list[_Sign]) -> Iterator[Span]:
    """Runs of words from another language, within a sentence in a supported one."""
    words = zip(_WORD.finditer(sentence[0]), signs, strict=True)
    for _, pairs in groupby(words, key=lambda pair: pair[1] is _Sign.SUPPORTED):
        run = list(pairs)
        if any(sign is _Sign.OTHER and not word[0].istitle() for word, sign in run):
            yield sentence.start() + run[0][0].start(), sentence.start() + run[-1][0].end()


def _may_have_any(transcript: Transcript) -> bool:
    """Most chats need no cutting into sentences."""
    letters, everyday = transcript.beyond_ascii, transcript.vocabulary & EVERYDAY_ELSEWHERE
    if letters and (_OTHER_LETTER.search(letters) or not everyday.isdisjoint(_ACCENTED)):
        return True
    words = transcript.unusual | everyday
    is_mostly_unusual = 2 * len(words) >= len(transcript.vocabulary)
    signs = list(map(_sign, words))
    return is_mostly_unusual or _Sign.OTHER in signs or signs.count(_Sign.UNKNOWN) >= 3


@lru_cache(maxsize=65_536)
def _sign(typed: str) -> _Sign:
    word, has_capital = fold(typed), typed[0].isupper()
    if OTHER_SCRIPT.match(typed):
        is_a_symbol = len(word) == 1 and typed.upper() != typed.lower()  # π
        return _Sign.NONE if is_a_symbol else _Sign.OTHER
    usage = usage_of(word)
    if typed.isascii() and word in EVERYDAY_ELSEWHERE:
        is_english = usage.rarity <= 1 and is_in_dictionary(word)
        if is_english or usage.is_foreign or word in FUNCTION_WORDS or word in GIVEN_NAMES:
            return _Sign.NONE
        return _Sign.OTHER if len(word) > (3 if usage.personal < 3 else 5) else _Sign.UNKNOWN
    if typed.lower() in _EVERYDAY:
        return _Sign.OTHER
    has_other_letter = bool(_OTHER_LETTER.search(typed))
    if word in FUNCTION_WORDS and not has_other_letter:
        return _Sign.SUPPORTED if len(word) > 2 else _Sign.NONE
    if spelling_of(word) >= Spelling.SURNAME or usage.personal >= 3:
        return _Sign.NONE if has_capital or word in GIVEN_NAMES else _Sign.FAINT
    if has_other_letter:
        return _Sign.CAPITALISED if has_capital else _Sign.OTHER
    if len(word) <= 3:
        if usage.rarity == 0:
            return _Sign.SUPPORTED if len(word) == 3 else _Sign.NONE
        return _Sign.NONE if has_capital or usage.is_foreign or usage.rarity == 1 else _Sign.FAINT
    if usage.is_foreign or usage.rarity <= 2 or is_in_dictionary(word):
        return _Sign.SUPPORTED
    return _Sign.CAPITALISED if has_capital else _Sign.UNKNOWN


_weighty_among = sieve(lambda word: _sign(word) in _WEIGHTS)
