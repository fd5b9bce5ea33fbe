"""Replace personal values with typed placeholders that hold for a whole conversation."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from pipeline.model.conversation import Conversation
from pipeline.model.key import Key
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.prepare.privacy.allow_list import AllowedText, allow_list
from pipeline.prepare.privacy.detect import detect
from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.json_text import plain
from pipeline.prepare.privacy.kinds import Finding, Kind, kind_of
from pipeline.prepare.privacy.own_patterns import Patterns
from pipeline.prepare.privacy.passages import EditableCopy
from pipeline.prepare.privacy.placeholders import Placeholders
from pipeline.prepare.privacy.repeats import Replacement, hashed_phrases, is_the_value, repeats
from pipeline.prepare.privacy.transcript import Passage, Transcript
from pipeline.prepare.privacy.vocabulary.words import is_ordinary

_HashedPhrases = Mapping[str, list[tuple[str, int, int]]]

_BUILT_IN_RULES = PrivacySettings()
_LONGEST_CACHED_NOTE = 500


def mask_conversation(
    conversation: Conversation,
    key: Key,
    known: Mapping[str, str],
    privacy: PrivacySettings = _BUILT_IN_RULES,
) -> tuple[Conversation, dict[str, str]]:
    """Return the masked conversation, and each masked value's keyed digest with its placeholder.

    Pass that mapping back as `known` with a later revision or fragment of the same conversation.
    """
    copy = EditableCopy(conversation)
    transcript = detect(copy.passages(), tuple(privacy.patterns.items()))
    placeholders = _placeholders_for(transcript, key, known)
    user_id = conversation.user_id
    if user_id and _is_distinctive(user_id) and normalise(user_id) in transcript.letters:
        placeholders.assign(user_id, Kind.EMAIL if "@" in user_id else Kind.USERNAME)
    hashed = hashed_phrases(transcript, key) if known else {}
    masked = _mask(transcript, placeholders, hashed, privacy)
    result = copy.rewrite(masked.get)
    result.user_id = user_id and key.user(user_id)
    return result, placeholders.known


def mask_text(
    text: str, key: Key, known: Mapping[str, str], privacy: PrivacySettings = _BUILT_IN_RULES
) -> str:
    """Mask a note about a conversation, with the placeholders that the conversation has."""
    read = _read_note if len(text) <= _LONGEST_CACHED_NOTE else _read_note.__wrapped__
    transcript, hashed = read(text, key, tuple(privacy.patterns.items()), bool(known))
    if not transcript.findings and hashed.keys().isdisjoint(known):
        return text
    masked = _mask(transcript, _placeholders_for(transcript, key, known), hashed, privacy)
    return masked.get(transcript.passages[0], text)


@lru_cache(maxsize=2048)  # a judge gives the same reason for many conversations
def _read_note(
    text: str, key: Key, patterns: Patterns, has_known: bool
) -> tuple[Transcript, _HashedPhrases]:
    transcript = detect([Passage(plain(text), "note")], patterns)
    return transcript, hashed_phrases(transcript, key) if has_known else {}


def _is_distinctive(user_id: str) -> bool:
    """Whether the id is unlikely to turn up by chance, as "42" or "guest" would."""
    spelling = normalise(user_id)
    return len(spelling) >= (5 if spelling.isdigit() else 4) and not is_ordinary(spelling)


def _placeholders_for(transcript: Transcript, key: Key, known: Mapping[str, str]) -> Placeholders:
    in_text = [transcript.text[start:end] for start, end, _ in transcript.placeholders]
    return Placeholders(key, known, in_text)


def _mask(
    transcript: Transcript,
    placeholders: Placeholders,
    hashed: _HashedPhrases,
    privacy: PrivacySettings,
) -> dict[Passage, str]:
    """Return the new text of each passage that has something to mask."""
    allowed = AllowedText(transcript, allow_list(privacy.allow)) if privacy.allow else None
    findings = transcript.findings[len(transcript.placeholders) :]
    if allowed:
        findings = [Finding(*part, f.kind) for f in findings for part in allowed.parts_to_mask(*f)]
    if not (findings or hashed or placeholders.by_spelling):
        return {}
    again = [
        (start, end, placeholders.known[digest])
        for digest in hashed.keys() & placeholders.known.keys()
        for phrase, start, end in hashed[digest]
        if is_the_value(transcript, phrase, start, end, placeholders.known[digest])
    ]
    replacements = _assign(findings, transcript.text, placeholders)
    if placeholders.by_spelling:
        again += repeats(transcript, placeholders.by_spelling)
    if allowed:
        again = [
            (*part, placeholder)
            for start, end, placeholder in again
            for part in allowed.parts_to_mask(start, end, kind_of(placeholder))
        ]
    return _replaced(transcript, _merged([*replacements, *again], transcript.text))


def _replaced(transcript: Transcript, replacements: Iterable[Replacement]) -> dict[Passage, str]:
    """`replacements` are in order, and do not overlap."""
    masked, starts = {}, transcript.starts
    for index, found in groupby(replacements, lambda one: bisect_right(starts, one[0]) - 1):
        passage, offset = transcript.passages[index], starts[index]
        pieces, position = [], 0
        for start, end, placeholder in found:
            pieces += [passage.text[position : start - offset], placeholder]
            position = end - offset
        masked[passage] = "".join(pieces) + passage.text[position:]
    return masked


def _assign(
    findings: Sequence[Finding], text: str, placeholders: Placeholders
) -> list[Replacement]:
    # The surest detector came first, and has the say on what kind a value is.
    kinds = {text[start:end]: kind for start, end, kind in reversed(findings)}
    # Full names first, so that a lone first name or surname joins its owner.
    in_turn = sorted(
        [
            (text[start:end].isalpha() and kind is Kind.PERSON, start, end)
            for start, end, kind in findings
        ]
    )
    return [
        (start, end, placeholders.assign(text[start:end], kinds[text[start:end]]))
        for _, start, end in in_turn
    ]


def _merged(replacements: Iterable[Replacement], text: str) -> list[Replacement]:
    """Join those that overlap, and the neighbouring parts of one name."""
    merged: list[Replacement] = []
    for start, end, placeholder in sorted(replacements, key=lambda r: (r[0], -r[1])):
        if merged:
            last_start, last_end, last = merged[-1]
            is_beside = start == last_end + 1 and text[last_end] in " -"
            is_one_name = is_beside and placeholder == last and last.startswith("[PERSON")
            if start < last_end or is_one_name:
                merged[-1] = (last_start, max(end, last_end), last)
                continue
        merged.append((start, end, placeholder))
    return merged
