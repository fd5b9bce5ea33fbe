"""Which of people's ratings count, and for how much."""

import polars as pl

# Only the first kind that a conversation has counts. A random label outranks a correction, which
# would otherwise pull the estimates toward whatever someone happened to look at.
_PRECEDENCE = {"settled": 0, "random": 1, "corrected": 2, "chosen": 3}


def weigh_people(ratings: pl.DataFrame) -> pl.DataFrame:
    """A conversation counts once, however many people rated it."""
    cell = ["conversation_id", "metric", "source"]
    precedence = pl.col("selection").replace_strict(_PRECEDENCE, default=len(_PRECEDENCE))
    stands = precedence == precedence.min().over(cell)
    was_drawn = pl.col("is_random").any().over(cell)
    return (
        ratings.with_columns(
            stands=stands,
            counts=stands & (pl.col("status") == "scored"),
            is_random=pl.col("is_random") | ((pl.col("selection") == "settled") & was_drawn),
        )
        .sort(~pl.col("counts"), ~pl.col("stands"), "rater")
        .with_columns(
            weight=pl.when("counts").then(1 / pl.col("counts").sum().over(cell)).otherwise(0.0),
            is_primary=pl.struct(cell).is_first_distinct(),
        )
    )
