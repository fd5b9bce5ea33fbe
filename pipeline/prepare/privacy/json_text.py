"""Change the keys and values of JSON text and leave its layout alone."""

import json
import re
from collections.abc import Callable

Path = tuple[str, ...]
Change = Callable[[str, Path, bool], str]  # takes a text, its keys and whether it is inside JSON

_DEEPEST_PATH = 3  # a key, its parent and its grandparent say all that the detectors ask
_TOKEN = re.compile(
    r"""(?P<string> "(?:[^"\\]++|\\.)*+" ) (?P<colon> \s*+: )?
      | (?P<number> -?[0-9][0-9.eE+-]*+ )
      | (?P<open> [\[{] )
      | [\]}]""",
    re.VERBOSE,
)
_ESCAPED_LETTER = re.compile(r"\\u(?![dD][89a-fA-F]|00[01]|0022|005[cC])([0-9a-fA-F]{4})")


def rewrite(text: str, change: Change, path: Path = (), *, in_json: bool = False) -> str:
    """Pass each key, string and number to `change`; text that is not JSON goes to it whole.

    A value comes with the keys above it, and a key with none. A changed number becomes a string.
    """
    if not _is_json(text):
        # JSON that is cut off or quoted in prose still hides letters behind escapes.
        plain = _ESCAPED_LETTER.sub(lambda m: chr(int(m[1], 16)), text) if "\\u" in text else text
        changed = change(plain, path, in_json)
        return text if changed == plain else changed

    outer: list[Path] = []
    current = path

    def rewrite_token(token: re.Match[str]) -> str:
        nonlocal current
        if token["open"]:
            outer.append(current)
            return token[0]
        if token["number"]:
            value = token[0]
        elif literal := token["string"]:
            value = json.loads(literal, strict=False) if "\\" in literal else literal[1:-1]
        else:
            current = outer.pop()
            return token[0]
        if token["colon"]:
            current = (*outer[-1], value)[-_DEEPEST_PATH:]
            changed = change(value, (), True)
        else:
            changed = rewrite(value, change, current, in_json=True)  # it may be JSON too
        return token[0] if changed == value else _quote(changed) + (token["colon"] or "")

    return _TOKEN.sub(rewrite_token, text)


def _is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[", '"')):
        return False
    try:
        json.loads(text, strict=False, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


def _quote(value: str) -> str:
    # Half of a surrogate pair cannot be stored as UTF-8, so it goes back to being an escape.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
