"""Reads a file of cues.

The phrases are in `cues/*.txt`, under `[name]` headings, separated by semicolons or line breaks.
They are written as `split_words` spells them: no capitals, accents or apostrophes. A short form
such as "dont" also finds "do not". A line that ends in "|" goes on, indented, in the next.

    a|b_c    "a", or "b c"             .        any punctuation, or either end of the text
    a?       optional                  ~        up to three words
    frustr*  any word that begins so   @name    the alternatives of a line `@name = a|b`

A phrase that lies within a longer one of the same file is dropped, so "no problem" under
`[harmless]` hides "problem".
"""

import re
from collections.abc import Iterator
from sys import intern

GAP = "~"
Slot = list[tuple[str, ...]]  # the runs of words that may stand in one place of a phrase

_HEADING = re.compile(r"^\[(\w+)\]$", re.MULTILINE)
_DEFINITION = re.compile(r"^(@\w+) = (.*)$", re.MULTILINE)
_COMMENT = re.compile(r"^#.*$", re.MULTILINE)
_LONG_FORMS = {
    **{f"{verb}nt": (verb, "not") for verb in ("do", "does", "did", "is", "was", "are", "could")},
    **{"havent": ("have", "not"), "hasnt": ("has", "not"), "wont": ("will", "not")},
    **{"im": ("i", "am"), "ive": ("i", "have"), "ill": ("i", "will"), "id": ("i", "would")},
    **{"youre": ("you", "are"), "youve": ("you", "have"), "youll": ("you", "will")},
    **{"thats": ("that", "is"), "its": ("it", "is"), "whats": ("what", "is")},
}


def parse_cues(text: str) -> Iterator[tuple[str, list[Slot]]]:
    """Yield each phrase with its heading, as the choices of words for each of its slots."""
    text = _COMMENT.sub("", text).replace("|\n    ", "|")
    definitions = dict(_DEFINITION.findall(text))
    text = _DEFINITION.sub("", text)
    text = re.sub(r"@\w+", lambda name: definitions[name[0]], text)
    _, *sections = _HEADING.split(text)
    for cue, body in zip(sections[::2], sections[1::2], strict=True):
        for phrase in re.split(r"[;\n]", body):
            if slots := phrase.split():
                yield intern(cue), [_choices(slot) for slot in slots]


def _choices(slot: str) -> Slot:
    choices = [
        tuple(map(intern, choice.split("_"))) for choice in slot.removesuffix("?").split("|")
    ]
    choices += [_LONG_FORMS[c[0]] + c[1:] for c in choices if c[0] in _LONG_FORMS]
    return [*choices, ()] if slot.endswith("?") else choices
