"""One spelling for text that people type in many ways."""

import re
import unicodedata

WORD = re.compile(r"([^\W_]+)")
# For a character class: the scripts of Asia whose words run on into a number or an email.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\ud7ff"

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
    return text.lower() if text.isascii() else text.translate(_FOLDS)


def normalise(value: str) -> str:
    """Keep only the folded letters and digits: 'Mei-Lin' and 'meilin' are one value."""
    folded = fold(value)
    return folded if folded.isalnum() else "".join(WORD.findall(folded))
