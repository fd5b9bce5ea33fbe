"""What can be told of a model call from its own input and output."""

import re

from pipeline.ingest.assemble.likeness import is_alike, text_of, words
from pipeline.ingest.items import Piece

_VOICE_CHARS = 60  # what follows in a system prompt may change from call to call
_LONGEST_LABEL_WORDS = 8
_CHORE = re.compile(r"\b(title|classif|categori[sz]|rout(e|er|ing)\b|moderat|guardrail)", re.I)


def resends(call: Piece, earlier: Piece) -> bool:
    history = call.part.messages
    return any(is_alike(m, reply) for reply in earlier.output for m in reversed(history))


def is_resent(call: Piece, resent: set[tuple[str, ...]]) -> bool:
    return any(words(message) in resent for message in call.output)


def is_terse(call: Piece) -> bool:
    """A label, a title or JSON, rather than a sentence."""
    reply = reply_of(call)
    if reply.startswith(("{", "[", "```json")):
        return True
    return not reply.endswith((".", "!", "?", "。")) and reply.count(" ") < _LONGEST_LABEL_WORDS


def is_chore(call: Piece) -> bool:
    brief = f"{_system(call)[:200]} {question_of(call)[:200]}"
    return bool(reply_of(call)) and is_terse(call) and bool(_CHORE.search(brief))


def _system(call: Piece) -> str:
    asked = call.part.messages
    return text_of(asked[0]) if asked and asked[0]["role"] == "system" else ""


def voice_of(call: Piece) -> str:
    """The start of the system prompt, which tells an application's callers apart."""
    return _system(call)[:_VOICE_CHARS]


def question_of(call: Piece) -> str:
    return next((text_of(m) for m in reversed(call.part.messages) if m["role"] == "user"), "")


def reply_of(call: Piece) -> str:
    last = call.output[-1] if call.output else None
    return text_of(last) if last and last["role"] == "assistant" else ""
