"""One spelling for text that people type in many ways."""

import re
import unicodedata

WORD = re.compile(r"([^\W_]+)")
# For a character class: the scripts of Asia whose words run on into a number or an email.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\ud7ff"

_ASCII = bytes(range(128))
_LONG, _FEW = 100, 24  # characters
_LOOKALIKES = {
    **dict.fromkeys("’‘ʼ´", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("—\u200b\u200c\u200d\u2060\ufeff", " "),
    **{"º": "°", "ł": "l", "ø": "o", "ı": "i", "đ": "d"},
}


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code).lower()[0]
        decomposed = unicodedata.normalize("NFKD", char)
        if char in _LOOKALIKES:
            char = _LOOKALIKES[char]
        elif char.isdecimal():
            char = str(int(char))
        elif not char.isdigit() and all(map(unicodedata.combining, decomposed[1:])):
            char = decomposed.lower()[0]
        self[code] = char
        return char


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Lower the case and drop accents, one character for one, so that positions still hold."""
    if text.isascii():
        return text.lower()
    if len(text) < _LONG:
        return text.translate(_FOLDS)
    changes = {char: new for char in set(beyond_ascii(text)) if (new := _FOLDS[ord(char)]) != char}
    if len(changes) > _FEW or not changes.keys().isdisjoint(changes.values()):
        return text.translate(_FOLDS)
    # Most long texts are ASCII but for a few signs. As bytes, only the ASCII is lowered.
    text = text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
    for char, new in changes.items():
        text = text.replace(char, new)
    return text


def beyond_ascii(text: str) -> str:
    """The characters that are not ASCII, which is all that some patterns need to read."""
    if text.isascii():
        return ""
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


def normalise(value: str) -> str:
    """Keep only the folded letters and digits: 'Mei-Lin' and 'meilin' are one value."""
    folded = fold(value)
    return folded if folded.isalnum() else "".join(WORD.findall(folded))
