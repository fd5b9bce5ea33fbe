"""Puts the scores of different judge versions on one footing.

Conversations that two versions both scored measure the step between them. Taking the steps out
leaves what changed in the product, and their errors add to the doubt about it.
"""

from collections.abc import Sequence

import polars as pl

from pipeline.analysis.estimates import SUMS

FEWEST_PAIRS = 10
# For a step that nobody measured. It is so large that no change across it is ever called.
UNMEASURED_VARIANCE = 1e12


def offsets(versions: pl.DataFrame, steps: pl.DataFrame) -> pl.DataFrame:
    """For each series and judge: its `offset` from the first, and that offset's variance, `doubt`.

    `versions` has series and judge_order. `steps` has these, earlier_order, and the n,
    mean and variance of the paired differences. Versions of one `era` are linked by measured
    steps, and `era_doubt` and `segment_doubt` count only those.
    """
    chain = versions.sort("judge_order").with_columns(
        earlier_order=pl.col("judge_order").shift().over("series")
    )
    measured = steps.filter(pl.col("n") >= FEWEST_PAIRS)
    step, variance = pl.col("mean"), pl.col("variance") / pl.col("n")
    is_unmeasured = step.is_null() & pl.col("earlier_order").is_not_null()
    terms = {
        "offset": step,
        "doubt": pl.when(is_unmeasured).then(UNMEASURED_VARIANCE).otherwise(variance),
        "era": is_unmeasured.cast(pl.Int32),
        "era_doubt": variance,
        # The step is an average. A judge may be harsher on one kind of conversation only.
        "segment_doubt": 4 * variance + step**2,
    }
    return chain.join(
        measured, on=["series", "judge_order", "earlier_order"], how="left", maintain_order="left"
    ).select(
        "series",
        "judge_order",
        **{name: term.fill_null(0).cum_sum().over("series") for name, term in terms.items()},
    )


def shifted(sums: pl.DataFrame, by: pl.Expr) -> pl.DataFrame:
    """The sums as they would be with `by` taken off every score."""
    u, v, uu, uv, vv = map(pl.col, SUMS)
    return sums.with_columns(u=u - by * v, uu=uu - 2 * by * uv + by**2 * vv, uv=uv - by * vv)


def without_steps(sums: pl.DataFrame, version_offsets: pl.DataFrame) -> pl.DataFrame:
    """Shift each row by its version's offset. The doubts come weighted, to be summed."""
    joined = sums.join(version_offsets, on=["series", "judge_order"], how="left")
    return shifted(joined, pl.col("offset").fill_null(0)).with_columns(
        pl.col("doubt", "era_doubt", "segment_doubt").fill_null(0) * pl.col("v")
    )


def pooled(sums: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    summed = [name for name in ("n", *SUMS, "doubt") if name in sums]
    return sums.group_by(by).agg(pl.col(summed).sum()).sort(by)
