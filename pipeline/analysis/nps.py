"""Net Promoter Score: the share of 9s and 10s minus the share of 0 to 6, from -100 to 100."""

from dataclasses import dataclass, field

import polars as pl

from pipeline.analysis.estimates import mean

LOWEST_PASSIVE, LOWEST_PROMOTER = 7, 9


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


def net_promoter_score(answers: pl.DataFrame) -> Nps:
    """From a row per `score`: its `n`, and the sums of weights, `v`, and their squares, `vv`."""
    if answers.is_empty():
        return Nps()
    score, v, vv = pl.col("score"), pl.col("v"), pl.col("vv")
    y = 100 * ((score >= LOWEST_PROMOTER).cast(int) - (score < LOWEST_PASSIVE).cast(int))
    sums = answers.select("n", "v", "vv", u=y * v, uu=y**2 * vv, uv=y * vv).sum().row(0, named=True)
    estimate = mean(sums, step=100, bounds=(-100, 100), is_rate=False)
    shares = answers.sort("score").select(score.cast(int), v / v.sum())
    return Nps(
        estimate.n,
        estimate.value,
        estimate.low,
        estimate.high,
        estimate.too_few,
        dict(shares.iter_rows()),
    )
