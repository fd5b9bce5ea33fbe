"""Finds thousands of phrases in one pass, at a cost that does not grow with their number.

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
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from pipeline.prepare.signals.topic import topic_of
from pipeline.prepare.signals.words import MARKS, STOP, Memo

_GAP, _LONGEST_GAP = "~", 3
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


_Slot = list[tuple[str, ...]]  # the runs of words that may stand in one place of a phrase
_Cues = tuple[tuple[str, str], ...]  # pairs of a file and a heading


@dataclass(slots=True)
class Hit:
    """A phrase that was found, by its position among the words."""

    cue: str
    start: int
    end: int


class _Node(dict[str, "_Node"]):
    __slots__ = ("cues", "gap")

    def __init__(self) -> None:
        self.cues: _Cues = ()  # of the phrases that end here
        self.gap: _Node | None = None


class Lexicon:
    def __init__(self, sources: dict[str, str]) -> None:
        phrases = [
            (topic, cue, slots) for topic, text in sources.items() for cue, slots in _parse(text)
        ]
        self._stems = {
            word[:-1]
            for _, _, slots in phrases
            for slot in slots
            for choice in slot
            for word in choice
            if word.endswith("*")
        }
        self._keys = Memo(self._key)
        self._root = _Node()
        self._needed: defaultdict[str, set[str]] = defaultdict(set)
        for topic, cue, slots in phrases:
            self._needed[cue].update(self._keys[word] for word in _rarest_words(slots))
            nodes = [self._root]
            for slot in slots:
                nodes = [self._grow(node, choice) for node in nodes for choice in slot]
            for node in nodes:
                if (topic, cue) not in node.cues:
                    node.cues += ((topic, cue),)

    @classmethod
    def load(cls, *topics: str) -> "Lexicon":
        folder = files(__package__) / "cues"
        return cls({topic: (folder / f"{topic}.txt").read_text("utf-8") for topic in topics})

    def find(self, words: Sequence[str]) -> list[Hit]:
        """The phrases among the words, in order."""
        keys = [*map(self._keys.__getitem__, words), "", ""]
        hits: list[Hit] = []
        covered: dict[str, tuple[int, int]] = {}
        for start, node in enumerate(map(self._root.get, keys)):
            if node is None:
                continue
            # Most first words lead no further, and these tests are cheaper than the call.
            if keys[start + 1] in node or node.gap:
                ends = _follow(node, keys, start + 1)
            elif node.cues:
                ends = [(start + 1, node.cues)]
            else:
                continue
            for end, cues in ends:
                for topic, cue in cues:
                    span = covered.get(topic)
                    if span is None or end > span[1] or span == (start, end):
                        covered[topic] = (start, end)
                        hits.append(Hit(cue, start, end))
        return hits

    def may_find(self, cue: str, words: Sequence[str]) -> bool:
        """False only if `find` would not find the cue. It takes a tenth of the time."""
        return not self._needed[cue].isdisjoint(map(self._keys.__getitem__, words))

    def _key(self, word: str) -> str:
        if word in MARKS:
            return STOP
        prefixes = (word[:length] for length in range(3, len(word) + 1))
        return next((f"{stem}*" for stem in prefixes if stem in self._stems), word)

    def _grow(self, node: _Node, words: tuple[str, ...]) -> _Node:
        for word in words:
            if word == _GAP:
                if node.gap is None:
                    node.gap = _Node()
                node = node.gap
            else:
                key = self._keys[word]
                if key not in node:
                    node[key] = _Node()
                node = node[key]
        return node


def _follow(node: _Node | None, keys: list[str], at: int) -> list[tuple[int, _Cues]]:
    """Where each phrase that goes through the node ends, longest first."""
    ends = []
    while node is not None:
        if node.cues:
            ends.append((at, node.cues))
        if gap := node.gap:
            for after, key in enumerate(keys[at : at + _LONGEST_GAP + 1], at + 1):
                if key in gap:
                    ends += _follow(gap[key], keys, after)
                if key == STOP:
                    break
        node = node.get(keys[at])
        at += 1
    ends.sort(reverse=True)
    return ends


def _rarest_words(slots: list[_Slot]) -> list[str]:
    """Words of which the phrase must contain one. Long words of substance are taken to be rare."""
    required = ([max(choice, key=_rarity) for choice in slot] for slot in slots if () not in slot)
    return max(required, key=lambda words: min(map(_rarity, words)))


def _rarity(word: str) -> tuple[bool, int]:
    return bool(topic_of([word])), len(word)


def _parse(text: str) -> Iterator[tuple[str, list[_Slot]]]:
    """Yield each phrase with its heading, as the choices of words for each of its slots."""
    text = _COMMENT.sub("", text).replace("|\n    ", "|")
    definitions = dict(_DEFINITION.findall(text))
    text = _DEFINITION.sub("", text)
    text = re.sub(r"@\w+", lambda name: definitions[name[0]], text)
    _, *sections = _HEADING.split(text)
    for cue, body in zip(sections[::2], sections[1::2], strict=True):
        for phrase in re.split(r"[;\n]", body):
            if slots := phrase.split():
                yield cue, [_choices(slot) for slot in slots]


def _choices(slot: str) -> _Slot:
    choices = [tuple(choice.split("_")) for choice in slot.removesuffix("?").split("|")]
    choices += [_LONG_FORMS[c[0]] + c[1:] for c in choices if c[0] in _LONG_FORMS]
    return [*choices, ()] if slot.endswith("?") else choices
