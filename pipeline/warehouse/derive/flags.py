"""Which conversations deserve a look, why, and in what order."""

from collections.abc import Mapping

import polars as pl

from pipeline.model.intent import OTHER
from pipeline.model.metric import Metric, title_of
from pipeline.model.series import SIGNAL_WORDS

SEPARATOR = "; "

SLOW_REPLY_SECONDS = 60

_SAID_BY = {"judge": "", "local": " (local judge)"}

_same_matter = (pl.col("next_intent") == pl.col("read_intent")) & (pl.col("next_intent") != OTHER)
# Each with its severity: what the user showed counts for more than what may not have bothered them.
_SIGNALS = {
    SIGNAL_WORDS["asked_for_human"]: (pl.col("asked_for_human"), 1.0),
    SIGNAL_WORDS["repeated_request"]: (pl.col("repeated_request"), 1.0),
    SIGNAL_WORDS["mood_worsened"]: (pl.col("sentiment_shift") == "worse", 1.0),
    SIGNAL_WORDS["corrected_assistant"]: (pl.col("corrected_assistant"), 1.0),
    SIGNAL_WORDS["assistant_repeated"]: (pl.col("assistant_repeated"), 0.5),
    SIGNAL_WORDS["handed_off"]: (pl.col("handed_off"), 0.5),
    SIGNAL_WORDS["tool_error"]: (pl.col("tool_errors") > 0, 0.5),
    "Slow replies": (pl.col("reply_seconds") > SLOW_REPLY_SECONDS, 0.25),
    "Came back about the same thing": (pl.col("came_back") & _same_matter, 0.25),
}


def with_flags(
    conversations: pl.DataFrame, ratings: pl.DataFrame, metrics: Mapping[str, Metric]
) -> pl.DataFrame:
    """Add `flagged`, `flag_reasons` and `severity`, from ratings and signals."""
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
    by_whom = pl.col("source").replace_strict(_SAID_BY, default=" (people)")
    rated = (
        ratings.filter(~pl.col("on_earlier_text"))
        .join(flags, on=["metric", "value"])
        .sort("order", "source", "severity", descending=[False, True, True])
        .unique(["conversation_id", "metric"], keep="first", maintain_order=True)
        .group_by(id="conversation_id")
        .agg((pl.col("why") + by_whom).str.join(SEPARATOR), pl.sum("severity"))
    )
    signals = [pl.when(shown).then(pl.lit(reason)) for reason, (shown, _) in _SIGNALS.items()]
    return (
        conversations.join(rated, on="id", how="left")
        .with_columns(
            flag_reasons=pl.concat_str("why", *signals, separator=SEPARATOR, ignore_nulls=True),
            severity=pl.sum_horizontal("severity", *(shown * n for shown, n in _SIGNALS.values())),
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
