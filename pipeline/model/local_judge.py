"""What learning found out about each metric: whether the local judge may speak, and how well."""

from dataclasses import dataclass
from typing import Literal

LOCAL_RATER = "local"
FEWEST_RATINGS = 40


@dataclass(frozen=True)
class Skill:
    """Measured on conversations that were left out of the learning, a fifth at a time."""

    n: int
    error: float  # root mean square; for choices, of their probabilities
    constant_error: float  # of always guessing the mean
    beats_constant: bool  # by more than chance would
    exact: float  # after rounding
    constant_exact: float  # of always giving the commonest answer
    pearson: float | None
    spearman: float | None


@dataclass(frozen=True)
class Calibration:
    """People's rating as a line through the local score and the primary judge's verdict."""

    intercept: float
    of_local: float
    of_verdict: float
    skill: Skill


@dataclass(frozen=True)
class Finding:
    metric: str
    imitates: Literal["people", "judge"]
    from_people: int  # conversations
    from_judge: int
    alone: Skill | None = None  # None with too few ratings
    calibration: Calibration | None = None
    calibrates: bool = False  # the verdicts add to what it can tell alone

    @property
    def speaks(self) -> bool:
        return self.alone is not None and self.alone.beats_constant
