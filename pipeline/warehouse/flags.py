"""Which conversations deserve a look, why, and in what order."""

from collections.abc import Mapping

import polars as pl

from pipeline.model.metric import Metric, title_of

SEPARATOR = "; "

_SIGNALS = {
    "Asked for a person": pl.col("asked_for_human"),
    "Repeated their request": pl.col("repeated_request"),
    "Mood got worse": pl.col("sentiment_shift") == "worse",
}


def with_flags(
    conversations: pl.DataFrame, ratings: pl.DataFrame, metrics: Mapping[str, Metric]
) -> pl.DataFrame:
    """Add `flagged`, `flag_reasons` and `severity`, from primary verdicts, labels and signals."""
    flags = pl.DataFrame(
        [
            (order, metric.name, value, _reason(metric, value), _severity(metric, value))
            for order, metric in enumerate(metrics.values())
            for value in metric.flag_on
        ],
        schema={
            "order": pl.Int64,
            "metric": pl.String,
            "value": pl.String,
            "why": pl.String,
            "severity": pl.Float64,
        },
        orient="row",
    )
    by_people = pl.when(pl.col("source") == "judge").then(pl.lit("")).otherwise(pl.lit(" (people)"))
    rated = (
        ratings.filter(~pl.col("on_earlier_text"))
        .join(flags, on=["metric", "value"])
        .sort("order", "source", "severity", descending=[False, True, True])
        .unique(["conversation_id", "metric"], keep="first", maintain_order=True)
        .group_by(id="conversation_id")
        .agg((pl.col("why") + by_people).str.join(SEPARATOR), pl.sum("severity"))
    )
    signals = [pl.when(shown).then(pl.lit(reason)) for reason, shown in _SIGNALS.items()]
    return (
        conversations.join(rated, on="id", how="left")
        .with_columns(
            flag_reasons=pl.concat_str("why", *signals, separator=SEPARATOR, ignore_nulls=True),
            severity=pl.sum_horizontal("severity", *_SIGNALS.values()),
        )
        .with_columns(flagged=pl.col("severity") > 0)
    )


def _reason(metric: Metric, value: str) -> str:
    return f"{title_of(metric.name)}: {value}"


def _severity(metric: Metric, value: str) -> float:
    """One for a failed verdict; on a scale, up to five the lower the value."""
    if not metric.scale:
        return 1.0
    low, high = metric.scale
    return 1 + 4 * (high - int(value)) / (high - low)
