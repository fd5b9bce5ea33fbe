"""Net Promoter Score: the share of 9s and 10s minus the share of 0 to 6, from -100 to 100."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from pipeline.analysis.estimates import Estimate, mean

SCORES = range(11)
LOWEST_PASSIVE, LOWEST_PROMOTER = 7, 9
WORTH = tuple(100.0 * ((s >= LOWEST_PROMOTER) - (s < LOWEST_PASSIVE)) for s in SCORES)
GROUP_RANGES = (
    (SCORES[0], LOWEST_PASSIVE - 1),
    (LOWEST_PASSIVE, LOWEST_PROMOTER - 1),
    (LOWEST_PROMOTER, SCORES[-1]),
)


@dataclass(frozen=True)
class Nps:
    n: int = 0
    nps: float | None = None
    low: float | None = None
    high: float | None = None
    too_few: bool = True
    shares: dict[int, float] = field(default_factory=dict)  # of each answer that was given

    @property
    def groups(self) -> dict[str, float]:
        totals = dict.fromkeys(("Detractors", "Passives", "Promoters"), 0.0)
        for score, share in self.shares.items():
            totals[list(totals)[(score >= LOWEST_PASSIVE) + (score >= LOWEST_PROMOTER)]] += share
        return totals


def nps_estimate(sums: Mapping[str, Any]) -> Estimate:
    """From the sums of each answer's WORTH."""
    return mean(sums, step=100, bounds=(-100, 100), is_rate=False)


def with_shares(estimate: Estimate, answers: pl.DataFrame) -> Nps:
    """`answers` has the weight, `v`, of each `score`."""
    shares = answers.sort("score").select(pl.col("score").cast(int), pl.col("v") / pl.sum("v"))
    e = estimate
    return Nps(e.n, e.value, e.low, e.high, e.too_few, dict(shares.iter_rows()))


def net_promoter_score(rows: pl.DataFrame, score: str) -> Nps:
    """From a row for each answer, with its `user_key`."""
    if rows.is_empty():
        return Nps()
    estimate = nps_estimate(sums_by_user(rows, worth(score)))
    return with_shares(estimate, rows.group_by(score=score).agg(v=pl.len()))


def worth(score: str) -> pl.Expr:
    return pl.col(score).cast(int).replace_strict(dict(enumerate(WORTH)), return_dtype=pl.Float64)


def sums_by_user(rows: pl.DataFrame, value: pl.Expr) -> dict[str, Any]:
    """What `estimates.ratio` needs for the mean of `value`, with each user as one cluster."""
    x, u, v = map(pl.col, "xuv")
    users = rows.select("user_key", x=value.cast(float)).group_by("user_key")
    sums = users.agg(u=x.sum(), v=x.count().cast(float))
    totals = sums.select(u, v, n=v.cast(int), uu=u * u, uv=u * v, vv=v * v).sum()
    return totals.row(0, named=True)
