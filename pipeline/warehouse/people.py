"""Which of people's ratings count, and for how much."""

import polars as pl


def weigh_people(ratings: pl.DataFrame) -> pl.DataFrame:
    """A conversation counts once, however many people rated it."""
    cell = ["conversation_id", "metric", "source"]
    is_scored = pl.col("status") == "scored"
    # Where a conversation was drawn at random, only the labels from that draw count.
    counts = is_scored & (pl.col("is_random") | ~pl.col("is_random").any().over(cell))
    return (
        ratings.with_columns(counts=counts)
        .sort(~pl.col("counts"), "rater")
        .with_columns(
            weight=pl.when("counts").then(1 / pl.col("counts").sum().over(cell)).otherwise(0.0),
            is_primary=pl.struct(cell).is_first_distinct(),
        )
    )
