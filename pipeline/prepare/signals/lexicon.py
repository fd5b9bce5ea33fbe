"""Finds thousands of phrases in one pass, at a cost that does not grow with their number."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from pipeline.prepare.signals.notation import GAP, Slot, parse_cues
from pipeline.prepare.signals.topic import topic_of
from pipeline.prepare.signals.words import MARKS, STOP, Memo

_LONGEST_GAP = 3
_GAP_END = _LONGEST_GAP + 2  # from the word before a gap to just past the word after it
_SHORTEST_STEM = 3
_SHORT = 6  # words, with the marks

_NONE: frozenset[str] = frozenset()

_Cues = tuple[tuple[str, str], ...]  # pairs of a file and a heading
_Needs = list[frozenset[str]]  # a phrase cannot be there without a word from each; rarest first


@dataclass(slots=True)
class Hit:
    """A phrase that was found, by its position among the words."""

    cue: str
    start: int
    end: int


class _Node(dict[str, "_Node"]):
    __slots__ = ("after_gap", "cues", "gap")

    def __init__(self) -> None:
        self.cues: _Cues = ()  # of the phrases that end here
        self.gap: _Node | None = None
        self.after_gap: frozenset[str] = _NONE  # the keys of `gap`; a set is quicker to test


class Lexicon:
    def __init__(self, sources: dict[str, str]) -> None:
        """`sources` holds the text of each file of cues, by its name."""
        self._phrases = [
            (file, *phrase) for file, text in sources.items() for phrase in parse_cues(text)
        ]
        words = {w for *_, slots in self._phrases for slot in slots for run in slot for w in run}
        self._stems = {word[:-1] for word in words if word.endswith("*")}
        self._stem_openings = {stem[:_SHORTEST_STEM] for stem in self._stems}
        self._keys = Memo(self._key)
        self._find_short = lru_cache(maxsize=256)(self._find)
        self._sieves: dict[frozenset[str], tuple[frozenset[str], dict[str, list[_Needs]]]] = {}
        self._root = _Node()
        self._gapped: list[_Node] = []
        for file, cue, slots in self._phrases:
            nodes = [self._root]
            for slot in slots:
                nodes = [self._grow(node, run) for node in nodes for run in slot]
            for node in nodes:
                if (file, cue) not in node.cues:
                    node.cues += ((file, cue),)
        for node in self._gapped:
            node.after_gap = frozenset(node.gap or ())

    def find(self, words: Sequence[str]) -> list[Hit]:
        """The phrases among the words, in order."""
        # "Yes", "thank you" and a lone placeholder make up much of any chat.
        return self._find_short(tuple(words)) if len(words) <= _SHORT else self._find(words)

    def _find(self, words: Sequence[str]) -> list[Hit]:
        keys = [*map(self._keys.__getitem__, words), "", ""]
        hits: list[Hit] = []
        covered: dict[str, tuple[int, int]] = {}
        for start, node in enumerate(map(self._root.get, keys)):
            if node is None:
                continue
            # Most first words lead no further, and these tests are cheaper than the call.
            gap, second = node.after_gap, node.get(keys[start + 1])
            if (second is not None and (second.gap or keys[start + 2] in second)) or (
                gap and not gap.isdisjoint(keys[start + 1 : start + _GAP_END])
            ):
                ends = _follow(node, keys, start + 1)
            elif second is not None and second.cues:
                ends = [(start + 2, second.cues), (start + 1, node.cues)]
            elif node.cues:
                ends = [(start + 1, node.cues)]
            else:
                continue
            for end, cues in ends:
                for file, cue in cues:
                    span = covered.get(file)
                    if span is None or end > span[1] or span == (start, end):
                        covered[file] = (start, end)
                        hits.append(Hit(cue, start, end))
        return hits

    def may_find(self, cues: frozenset[str], words: Sequence[str]) -> bool:
        """False only if `find` would find none of the cues. It is several times faster."""
        if cues not in self._sieves:
            sieve = self._sieve(cues)
            self._sieves[cues] = frozenset(sieve), sieve
        rare, sieve = self._sieves[cues]
        if rare.isdisjoint(map(self._keys.__getitem__, words)):
            return False
        keys = set(map(self._keys.__getitem__, words))
        lacks = keys.isdisjoint
        for key in rare & keys:
            for needs in sieve[key]:
                if not any(map(lacks, needs)):
                    return True
        return False

    def _sieve(self, cues: frozenset[str]) -> dict[str, list[_Needs]]:
        """What each phrase of the cues needs, filed under its rarest words."""
        sieve = defaultdict(list)
        for _, cue, slots in self._phrases:
            if cue in cues:
                needs = [frozenset(self._keys[w] for w in words) for words in _needed_words(slots)]
                for key in needs[0]:
                    sieve[key].append(needs[1:])
        return sieve

    def _key(self, word: str) -> str:
        if word in MARKS:
            return STOP
        if word[:_SHORTEST_STEM] not in self._stem_openings:
            return word
        prefixes = (word[:length] for length in range(_SHORTEST_STEM, len(word) + 1))
        return next((f"{stem}*" for stem in prefixes if stem in self._stems), word)

    def _grow(self, node: _Node, words: tuple[str, ...]) -> _Node:
        for word in words:
            if word == GAP:
                if node.gap is None:
                    node.gap = _Node()
                    self._gapped.append(node)
                node = node.gap
            else:
                key = self._keys[word]
                if key not in node:
                    node[key] = _Node()
                node = node[key]
        return node


@cache
def load_lexicon(*topics: str) -> Lexicon:
    folder = files(__package__) / "cues"
    return Lexicon({topic: (folder / f"{topic}.txt").read_text("utf-8") for topic in topics})


def _follow(node: _Node | None, keys: list[str], at: int) -> list[tuple[int, _Cues]]:
    """Where each phrase that goes through the node ends, longest first."""
    ends = []
    while node is not None:
        if node.cues:
            ends.append((at, node.cues))
        if (gap := node.gap) and not node.after_gap.isdisjoint(
            ahead := keys[at : at + _LONGEST_GAP + 1]
        ):
            for after, key in enumerate(ahead, at + 1):
                if key in gap:
                    ends += _follow(gap[key], keys, after)
                if key == STOP:
                    break
        node = node.get(keys[at])
        at += 1
    ends.sort(reverse=True)
    return ends


def _needed_words(slots: list[Slot]) -> list[list[str]]:
    required = (slot for slot in slots if () not in slot and slot != [(GAP,)])
    needed = ([max(run, key=_rarity) for run in slot] for slot in required)
    return sorted(needed, key=lambda words: min(map(_rarity, words)), reverse=True)


def _rarity(word: str) -> tuple[bool, int]:
    """Long words of substance are taken to be rare."""
    return bool(topic_of([word])), len(word)
