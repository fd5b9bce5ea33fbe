"""Replace personal values with typed placeholders that hold for a whole conversation."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import count

from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import Key
from pipeline.prepare.privacy.detect import detect
from pipeline.prepare.privacy.fields import SPEAKER
from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.json_text import Path, rewrite
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.placeholders import Placeholders
from pipeline.prepare.privacy.repeats import Replacement, hashed_phrases, is_the_value, repeats
from pipeline.prepare.privacy.transcript import Passage, Transcript
from pipeline.prepare.privacy.words import is_ordinary

_HashedPhrases = Mapping[str, list[tuple[str, int, int]]]

_LONGEST_CACHED_NOTE = 500


def mask_conversation(
    conversation: Conversation, key: Key, known: Mapping[str, str]
) -> tuple[Conversation, dict[str, str]]:
    """Return the masked conversation, and each masked value's keyed digest with its placeholder.

    Pass that mapping back as `known` with a later revision or fragment of the same conversation.
    """
    passages: list[Passage] = []
    _rewrite_conversation(conversation, passages.append)
    # JSON repeats its keys and values, and unlike a reply they mean the same wherever they stand.
    passages = _without_repeated_data(passages)
    transcript = detect(passages)
    placeholders = _placeholders_for(transcript, key, known)
    user_id = conversation.user_id
    if user_id and _is_distinctive(user_id) and normalise(user_id) in "".join(transcript.words):
        placeholders.assign(user_id, Kind.EMAIL if "@" in user_id else Kind.USERNAME)
    masked = _mask(transcript, placeholders, hashed_phrases(transcript, key) if known else {})
    result = _rewrite_conversation(conversation, masked.get)
    result.user_id = user_id and key.digest("user", user_id).hex()
    return result, placeholders.known


def mask_text(text: str, key: Key, known: Mapping[str, str]) -> str:
    """Mask a note about a conversation, with the placeholders that the conversation has."""
    read = _read_note if len(text) <= _LONGEST_CACHED_NOTE else _read_note.__wrapped__
    transcript, hashed = read(text, key)
    if not transcript.findings and hashed.keys().isdisjoint(known):
        return text
    masked = _mask(transcript, _placeholders_for(transcript, key, known), hashed)
    return masked.get(transcript.passages[0], text)


@lru_cache(maxsize=2048)  # a judge gives the same reason for many conversations
def _read_note(text: str, key: Key) -> tuple[Transcript, _HashedPhrases]:
    transcript = detect([Passage(_composed(text), "note")])
    return transcript, hashed_phrases(transcript, key)


def _rewrite_conversation(
    conversation: Conversation, change: Callable[[Passage], str | None]
) -> Conversation:
    """Copy the conversation. `change` gives a passage's new text, or None to leave it as it is."""
    documents = count(1)

    def rewritten(text: str, role: str = "data", path: Path = ()) -> str:
        if text[:1].isalpha() and "\\u" not in text:
            return change(Passage(_composed(text), role, path)) or text
        document = next(documents)

        def change_part(part: str, at: Path, is_json: bool) -> str:
            place = ("data", at, document if at else 0) if is_json else (role, at, 0)
            return change(Passage(_composed(part), *place)) or part

        return rewrite(text, change_part, path)

    messages: list[Message] = []
    for original in conversation.messages:
        message = original.copy()
        if message["role"] == "user" and "name" in message:
            message["name"] = rewritten(message["name"], path=SPEAKER)
        if message["content"]:
            message["content"] = rewritten(message["content"], message["role"])
        if "tool_calls" in message:
            message["tool_calls"] = [call.copy() for call in message["tool_calls"]]
            for call in message["tool_calls"]:
                function = call["function"] = call["function"].copy()
                function["arguments"] = rewritten(function["arguments"])
        messages.append(message)
    tags = {
        rewritten(name): rewritten(value, path=(name,)) for name, value in conversation.tags.items()
    }
    return replace(conversation, messages=messages, tags=tags, outcomes=dict(conversation.outcomes))


def _without_repeated_data(passages: list[Passage]) -> list[Passage]:
    data = dict.fromkeys(passage for passage in passages if passage.role == "data")
    return [*(passage for passage in passages if passage.role != "data"), *data]


def _composed(text: str) -> str:
    """Join accents to their letters, so that they do not split a word."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _is_distinctive(user_id: str) -> bool:
    """Whether the id is unlikely to turn up by chance, as "42" or "guest" would."""
    spelling = normalise(user_id)
    return len(spelling) >= (5 if spelling.isdigit() else 4) and not is_ordinary(spelling)


def _placeholders_for(transcript: Transcript, key: Key, known: Mapping[str, str]) -> Placeholders:
    in_text = (transcript.text[start:end] for start, end, _ in transcript.placeholders)
    return Placeholders(key, known, in_text)


def _mask(
    transcript: Transcript, placeholders: Placeholders, hashed: _HashedPhrases
) -> dict[Passage, str]:
    """Return the new text of each passage that has something to mask."""
    earlier = [
        (start, end, placeholders.known[digest])
        for digest in hashed.keys() & placeholders.known.keys()
        for phrase, start, end in hashed[digest]
        if is_the_value(transcript, phrase, start, end, placeholders.known[digest])
    ]
    replacements = [*_assign(transcript, placeholders), *earlier]
    if placeholders.by_spelling:
        replacements += repeats(transcript, placeholders.by_spelling)

    by_passage: dict[int, list[Replacement]] = {}
    for replacement in _merged(replacements, transcript.text):
        by_passage.setdefault(transcript.index_at(replacement[0]), []).append(replacement)
    masked = {}
    for index, found in by_passage.items():
        passage, offset = transcript.passages[index], transcript.starts[index]
        pieces, position = [], 0
        for start, end, placeholder in found:
            pieces += [passage.text[position : start - offset], placeholder]
            position = end - offset
        masked[passage] = "".join(pieces) + passage.text[position:]
    return masked


def _assign(transcript: Transcript, placeholders: Placeholders) -> Iterator[Replacement]:
    findings = transcript.findings[len(transcript.placeholders) :]
    text = transcript.text
    # The surest detector came first, and has the say on what kind a value is.
    kinds = {text[start:end]: kind for start, end, kind in reversed(findings)}
    # Full names first, so that a lone first name or surname joins its owner.
    for start, end, _ in sorted(
        findings, key=lambda f: (f.kind is Kind.PERSON and text[f.start : f.end].isalpha(), f.start)
    ):
        yield start, end, placeholders.assign(text[start:end], kinds[text[start:end]])


def _merged(replacements: Iterable[Replacement], text: str) -> list[Replacement]:
    """Join those that overlap, and the neighbouring parts of one name."""
    merged: list[Replacement] = []
    for start, end, placeholder in sorted(replacements, key=lambda r: (r[0], -r[1])):
        if merged:
            last_start, last_end, last = merged[-1]
            is_one_name = (
                placeholder == last
                and last.startswith("[PERSON")
                and (start == last_end + 1 and text[last_end] in " -")
            )
            if start < last_end or is_one_name:
                merged[-1] = (last_start, max(end, last_end), last)
                continue
        merged.append((start, end, placeholder))
    return merged
