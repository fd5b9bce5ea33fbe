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

    def __init__(self, first: dict[str, str], second: list[str]) -> None:
        self._units = Struct(f"<{len(second)}h")
        self._weights = {clue: int(row, 16) for clue, row in first.items()}
        self._of_units = [int(row, 16) for row in second]

    def weight(self, clues: Iterable[str]) -> int:
        return sum(filter(None, map(self._weights.get, clues)))

    def judge(self, weight: int) -> tuple[Kind, float]:
        """The likeliest kind of value, and the chance that it is personal at all."""
        sums = _unpacked(self._units, weight)
        active = [unit * row for unit, row in zip(sums, self._of_units, strict=True) if unit > 0]
        # Both layers are in hundredths, and score each kind against a harmless token.
        odds = [exp(min(score / 10_000, 50)) for score in _unpacked(_SCORES, sum(active))]
        return KINDS[odds.index(max(odds))], sum(odds) / (1 + sum(odds))


def packed(row: list[int], lane: str) -> str:
    """A row of weights as it is saved. The first layer's lanes are "h", and the second's "q"."""
    return hex(sum(weight << 8 * calcsize(lane) * at for at, weight in enumerate(row)))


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
