"""The daily sample and its weights. Both are derived from the counts as they stand."""

import polars as pl

STRATUM = ["day", "agent", "model"]
LARGEST_FLOOR = 30


def order_for_sampling(conversations: pl.DataFrame, daily_sample: int) -> pl.DataFrame:
    """Add `sample_order` within the day, and `stratum_position` and `stratum_size`.

    Each agent × model first gets an equal floor, from half of the sample at most, so that small
    ones can be measured. The rest goes by size. Within a stratum the order is by hash.
    """
    position, size = pl.col("stratum_position"), pl.col("stratum_size")
    strata = pl.struct("agent", "model").n_unique().over("day")
    floor = (daily_sample // (2 * strata)).clip(1, LARGEST_FLOOR)
    turn = pl.when(position <= floor).then(position - floor - 1).otherwise((position - 0.5) / size)
    counter = pl.int_range(1, pl.len() + 1)
    return (
        conversations.sort("sample_rank", "id")
        .with_columns(stratum_position=counter.over(STRATUM), stratum_size=pl.len().over(STRATUM))
        .sort(turn, "sample_rank", "id")
        .with_columns(sample_order=counter.over("day"))
    )


def judge_weight(daily_sample: int) -> pl.Expr:
    """For primary ratings: how many conversations of its stratum each one stands for.

    A conversation that was judged for another reason, or that a late file pushed out of the
    sample, gets none. An unbroken run from the top of the hash order is still a random sample, so
    lowering `daily_sample` keeps the history. Imported verdicts are taken as a sample.
    """
    cell = [*STRATUM, "metric"]
    position = pl.col("stratum_position")
    unbroken = position == position.rank("ordinal").over(cell)
    sampled = pl.col("is_imported") | (pl.col("sample_order") <= daily_sample) | unbroken
    counts = sampled & pl.col("answered")
    return pl.when(counts).then(pl.col("stratum_size") / counts.sum().over(cell)).otherwise(0.0)
