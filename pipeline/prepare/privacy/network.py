"""Run the small neural network that benchmarks/training/tagger.py trains."""

from collections.abc import Iterable
from functools import cache
from math import exp
from operator import mul
from struct import Struct

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.usage import read_learned

KINDS = (Kind.PERSON, Kind.USERNAME, Kind.NUMBER, Kind.SECRET, Kind.BIRTH_DATE, Kind.ADDRESS)

_ZERO = 2**15  # the middle of a 16-bit lane


class Network:
    """A clue's weights are lanes of one integer, which adds up faster than small arrays do."""

    def __init__(self, clues: list[str], first: list[list[int]], second: list[list[int]]) -> None:
        self._lanes = Struct(f"<{len(second)}H")
        self._zeros = self._packed([0] * len(second))
        self._weights = {
            clue: self._packed(row) - self._zeros for clue, row in zip(clues, first, strict=True)
        }
        self._of_kinds = list(zip(*second, strict=True))

    def _packed(self, row: list[int]) -> int:
        return int.from_bytes(self._lanes.pack(*(_ZERO + weight for weight in row)), "little")

    def judge(self, clues: Iterable[str]) -> tuple[Kind, float]:
        """The likeliest kind of value, and the chance that it is personal at all."""
        total = sum(filter(None, map(self._weights.get, clues)), self._zeros)
        sums = self._lanes.unpack(total.to_bytes(self._lanes.size, "little"))
        hidden = [lane - _ZERO if lane > _ZERO else 0 for lane in sums]
        # Both layers are in hundredths, and score each kind against a harmless token.
        odds = [exp(min(sum(map(mul, hidden, of)) / 10_000, 50)) for of in self._of_kinds]
        return KINDS[odds.index(max(odds))], sum(odds) / (1 + sum(odds))


@cache
def network() -> Network:
    return Network(*read_learned("tagger"))
