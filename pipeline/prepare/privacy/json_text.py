"""Change the keys and values of JSON text and leave its layout alone."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pipeline.prepare.privacy.transcript import Passage

Path = tuple[str, ...]
Change = Callable[[Passage], str | None]  # gives the new text, or None to leave it as it is

_DEEPEST_PATH = 3  # a key, its parent and its grandparent say all that the detectors ask
_decode = json.JSONDecoder(strict=False, parse_int=str).decode  # json.loads builds one per call
_encode = json.JSONEncoder(ensure_ascii=False).encode
_OPENERS = ("{", "[", '"')
_TOKEN = re.compile(
    r"""(?P<string> "(?:[^"\\]++|\\.)*+" ) (?P<key> \s*+: )?
      | (?P<number> -?[0-9][0-9.eE+-]*+ )
      | (?P<open> [\[{] )
      | [\]}]""",
    re.VERBOSE,
)
_ESCAPED_LETTER = re.compile(r"\\u(?![dD][89a-fA-F]|00[01]|0022|005[cC])([0-9a-fA-F]{4})")


class Document(NamedTuple):
    """JSON text, with the place of each key, string and number. A string may be JSON too."""

    text: str
    parts: list[tuple[int, int, "Parsed"]]


Parsed = Document | Passage


def parse(text: str, role: str, path: Path, document: int) -> Parsed:
    """Text that is not JSON is one passage. A value has the keys above it, and a key has none."""
    if not (text.lstrip().startswith(_OPENERS) and _is_json(text)):
        return Passage(plain(text), role, path, document if path else 0)
    parts: list[tuple[int, int, Parsed]] = []
    outer: list[Path] = []
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind is None:
            path = outer.pop()
        elif kind == "open":
            outer.append(path)
        elif kind == "number":
            parts.append((*token.span(), Passage(token[0], "data", path, document, True)))
        elif kind == "key":
            literal = token["string"]
            key, passage = _key(literal) if len(literal) <= 40 else _key.__wrapped__(literal)
            path = (*outer[-1], key)[-_DEEPEST_PATH:]
            parts.append((token.start(), token.end("string"), passage))
        else:
            start, end = token.span()
            parts.append((start, end, parse(_unquoted(token[0]), "data", path, document)))
    return Document(text, parts)


@lru_cache(maxsize=4096)  # tools give the same keys in every conversation
def _key(literal: str) -> tuple[str, Passage]:
    key = _unquoted(literal)
    return key, Passage(plain(key), "data")


def _unquoted(literal: str) -> str:
    return str(_decode(literal)) if "\\" in literal else literal[1:-1]


def passages_in(document: Document) -> Iterator[Passage]:
    for _, _, part in document.parts:
        if isinstance(part, Passage):
            yield part
        else:
            yield from passages_in(part)


def rewritten(parsed: Parsed, change: Change) -> str | None:
    """The text with its changes, or None if there are none. A changed number becomes a string."""
    if isinstance(parsed, Passage):
        return change(parsed)
    pieces, position = [], 0
    for start, end, part in parsed.parts:
        changed = change(part) if isinstance(part, Passage) else rewritten(part, change)
        if changed is not None:
            pieces += [parsed.text[position:start], _quote(changed)]
            position = end
    return "".join(pieces) + parsed.text[position:] if pieces else None


def plain(text: str) -> str:
    """Undo what would split a word: escapes in cut-off JSON, and accents typed on their own."""
    if "\\u" in text:
        text = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)), text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _is_json(text: str) -> bool:
    try:
        _decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def _quote(value: str) -> str:
    # Half of a surrogate pair cannot be stored as UTF-8, so it goes back to being an escape.
    return _encode(value).encode(errors="backslashreplace").decode()
