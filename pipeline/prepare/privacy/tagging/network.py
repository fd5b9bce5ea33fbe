"""Run the small neural network that benchmarks/training/tagger.py trains."""

from collections.abc import Iterable
from functools import cache
from math import exp
from struct import Struct, calcsize

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.vocabulary.usage import read_learned

KINDS = (Kind.PERSON, Kind.USERNAME, Kind.NUMBER, Kind.SECRET, Kind.BIRTH_DATE, Kind.ADDRESS)

_SCORES = Struct(f"<{len(KINDS)}q")


class Network:
    """A clue's weights are lanes of one integer, which adds up faster than small arrays do."""

    def __init__(self, clues: list[str], first: list[list[int]], second: list[list[int]]) -> None:
        self._units = Struct(f"<{len(second)}h")
        self._weights = {
            clue: _packed(self._units, row) for clue, row in zip(clues, first, strict=True)
        }
        self._of_units = [_packed(_SCORES, row) for row in second]

    def judge(self, clues: Iterable[str]) -> tuple[Kind, float]:
        """The likeliest kind of value, and the chance that it is personal at all."""
        sums = _unpacked(self._units, sum(filter(None, map(self._weights.get, clues))))
        active = [unit * row for unit, row in zip(sums, self._of_units, strict=True) if unit > 0]
        # Both layers are in hundredths, and score each kind against a harmless token.
        odds = [exp(min(score / 10_000, 50)) for score in _unpacked(_SCORES, sum(active))]
        return KINDS[odds.index(max(odds))], sum(odds) / (1 + sum(odds))


def _packed(lanes: Struct, row: list[int]) -> int:
    signs = _sign_bits(lanes)
    return (int.from_bytes(lanes.pack(*row), "little") ^ signs) - signs


def _unpacked(lanes: Struct, total: int) -> tuple[int, ...]:
    signs = _sign_bits(lanes)
    return lanes.unpack(((total + signs) ^ signs).to_bytes(lanes.size, "little"))


@cache
def _sign_bits(lanes: Struct) -> int:
    """Added to a sum, they make every lane positive, so that none borrows from the next."""
    width = calcsize(lanes.format[-1])
    return int.from_bytes((bytes(width - 1) + b"\x80") * (lanes.size // width), "little")


@cache
def network() -> Network:
    return Network(*read_learned("tagger"))
