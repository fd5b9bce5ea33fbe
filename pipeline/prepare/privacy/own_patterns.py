"""Values that match the user's own [privacy.patterns]."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pipeline.model.privacy_settings import compile_pattern
from pipeline.prepare.privacy.kinds import kind_named
from pipeline.prepare.privacy.transcript import Transcript

Patterns = tuple[tuple[str, str], ...]  # each kind's name and its pattern

LONGEST_MATCH = 2_000

_UNCLAIMED = re.compile(r"[^\s\1](?:[^\1]*[^\s\1])?")
_compiled = lru_cache(maxsize=None)(compile_pattern)


def find_own_patterns(transcript: Transcript, patterns: Patterns) -> None:
    for name, pattern in patterns:
        compiled, kind, text = _compiled(pattern), kind_named(name), transcript.unclaimed()
        for offset, following in zip(transcript.starts, transcript.starts[1:], strict=False):
            for start, end in _matches(compiled, transcript.text[offset : following - 1]):
                # In stored text, a match may run across a placeholder.
                for part in _UNCLAIMED.finditer(text, offset + start, offset + end):
                    if any(map(str.isalnum, part[0])):
                        transcript.claim(*part.span(), kind)


def _matches(pattern: Any, text: str) -> Iterator[tuple[int, int]]:
    """Search window by window: one search is linear, but each could read to the text's end."""
    group = pattern.groupindex.get("value", 0)
    position = 0
    while position < len(text):
        offset = max(0, position - 1)  # \b needs the character before
        window = text[offset : position + 2 * LONGEST_MATCH]
        is_last = offset + len(window) == len(text)
        following = len(text) if is_last else position + LONGEST_MATCH
        for match in pattern.finditer(window, position - offset):
            if offset + match.start() >= following:
                break
            following = max(following, offset + match.end())
            if match[group]:
                yield offset + match.start(group), offset + match.end(group)
        position = following
