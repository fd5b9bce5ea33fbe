"""Statistics of pairwise choices. A vote is -1 for the first of two, 1 for the second, 0 a tie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.analysis.agreement import Agreement, agreement
from pipeline.analysis.estimates import Estimate, mean, ratio


@dataclass(frozen=True)
class Split:
    first: int
    second: int
    ties: int
    rate: Estimate | None  # the second's share of what was not tied; None if all was

    @property
    def n(self) -> int:
        return self.first + self.second + self.ties

    @property
    def leader(self) -> int | None:
        """0 or 1, if the interval leaves out an even split."""
        rate = self.rate
        if rate is None or rate.too_few or rate.low is None or rate.high is None:
            return None
        return 1 if rate.low > 0.5 else 0 if rate.high < 0.5 else None


def majority(votes: Sequence[int]) -> int:
    """People who differ cancel out, so that a prompt counts once however many judged it."""
    return int(np.sign(sum(votes)))


def split(votes: Sequence[int]) -> Split:
    """One vote for each prompt."""
    decided = [float(vote > 0) for vote in votes if vote]
    rate = mean(_sums(decided), 1, (0, 1), is_rate=True) if decided else None
    return Split(votes.count(-1), votes.count(1), votes.count(0), rate)


def paired_difference(differences: Sequence[float]) -> Estimate:
    return ratio(_sums(differences), step=1)


def vote_agreement(pairs: Sequence[tuple[int, int]]) -> Agreement:
    """Cohen's kappa over first, tie and second."""
    counts = np.zeros((3, 3))
    for one, other in pairs:
        counts[one + 1, other + 1] += 1
    return agreement(counts, None)


def _sums(values: Sequence[float]) -> dict[str, float]:
    n, total = len(values), sum(values)
    return {"n": n, "u": total, "v": n, "uu": sum(x * x for x in values), "uv": total, "vv": n}
