"""Change the keys and values of JSON text and leave its layout alone."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import compress
from json.encoder import encode_basestring

from pipeline.prepare.privacy.transcript import Passage

Path = tuple[str, ...]
Change = Callable[[Passage], str | None]  # gives the new text, or None to leave it as it is

_DEEPEST_PATH = 3  # a key, its parent and its grandparent say all that the detectors ask
_decode = json.JSONDecoder(strict=False, parse_int=str).decode  # json.loads builds one per call
# Twice as fast as calling the class, and a tool's answer has hundreds.
_passage: Callable[[tuple[str, str, Path, int, bool]], Passage] = partial(tuple.__new__, Passage)
_OPENERS = ("{", "[", '"')
_TOKEN = re.compile(r"""("[^"\\]*+(?:\\.[^"\\]*+)*+"|[0-9-][0-9.eE+-]*+|[\[\]{}])""")
_ESCAPED_LETTER = re.compile(r"\\u(?![dD][89a-fA-F]|00[01]|0022|005[cC])([0-9a-fA-F]{4})")


class Document:
    """JSON text in pieces, of which the keys, strings and numbers are passages.

    A value has the keys above it, and a key has none. A string may be JSON too.
    """

    def __init__(self, text: str, path: Path, number: int) -> None:
        self._pieces = pieces = _TOKEN.split(text)  # every second one is a token
        self._own: dict[int, Passage] = {}  # by the number of their piece
        self._inner: dict[int, Document] = {}
        outer: list[Path] = []
        for at in range(1, len(pieces), 2):
            token = pieces[at]
            if ":" in pieces[at + 1]:
                self._own[at], key = _key(token) if len(token) <= 40 else _key.__wrapped__(token)
                path = (*outer[-1], key)[-_DEEPEST_PATH:]
            elif token[0] == '"':
                value = _unquoted(token)
                if is_json(value):
                    self._inner[at] = Document(value, path, number)
                else:
                    self._own[at] = passage_of(value, "data", path, number)
            elif token in "[{":
                outer.append(path)
            elif token in "]}":
                path = outer.pop()
            elif token != "-":  # that of -Infinity
                self._own[at] = _passage((token, "data", path, number, True))

    def passages(self) -> Iterable[Passage]:
        if not self._inner:
            return self._own.values()
        passages = {at: inner.passages() for at, inner in self._inner.items()}
        passages |= {at: [passage] for at, passage in self._own.items()}
        return [passage for at in sorted(passages) for passage in passages[at]]

    def rewritten(self, change: Change) -> str | None:
        """The text with its changes, or None if there are none. A changed number gets quotes."""
        texts = [*map(change, self._own.values())]
        texts += [inner.rewritten(change) for inner in self._inner.values()]
        if not any(texts):
            return None
        pieces = self._pieces.copy()
        changed = compress([*self._own, *self._inner], texts)
        for at, text in zip(changed, filter(None, texts), strict=True):
            pieces[at] = _quote(text)
        return "".join(pieces)


def passage_of(text: str, role: str, path: Path, document: int) -> Passage:
    return _passage((plain(text), role, path, document if path else 0, False))


@lru_cache(maxsize=4096)  # tools give the same keys in every conversation
def _key(literal: str) -> tuple[Passage, str]:
    key = _unquoted(literal)
    return Passage(plain(key), "data"), key


def _unquoted(literal: str) -> str:
    return str(_decode(literal)) if "\\" in literal else literal[1:-1]


def plain(text: str) -> str:
    """Undo what would split a word: escapes in cut-off JSON, and accents typed on their own."""
    if "\\u" in text:
        text = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)), text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def is_json(text: str) -> bool:
    if not text.lstrip().startswith(_OPENERS):
        return False
    try:
        _decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def _quote(value: str) -> str:
    # Half of a surrogate pair cannot be stored as UTF-8, so it goes back to being an escape.
    return encode_basestring(value).encode(errors="backslashreplace").decode()
