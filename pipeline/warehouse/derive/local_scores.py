"""The local judge's scores as rating facts."""

from collections.abc import Mapping, Sequence

import polars as pl

from pipeline.model.local_judge import LOCAL_RATER, Finding
from pipeline.model.metric import Metric


def local_ratings(
    conversations: pl.DataFrame,
    findings: Sequence[Finding],
    primary: pl.DataFrame,
    metrics: Mapping[str, Metric],
) -> pl.DataFrame:
    """`score` is unrounded, and `value` is the metric's nearest.

    Verdicts are calibrated here and not when scoring, since they may come later.
    """
    speaking = [f for f in findings if f.metric in metrics and (f.speaks or f.calibrates)]
    parts = [pl.DataFrame(schema=_COLUMNS)]
    if speaking:
        fields = pl.Struct({finding.metric: pl.String for finding in speaking})
        scores = conversations.select(
            pl.col("local_scores").str.json_decode(fields), conversation_id="id"
        )
        parts += [_of_metric(scores, f, primary, metrics[f.metric]) for f in speaking]
    return pl.concat(parts).with_columns(
        source=pl.lit("local"),
        rater=pl.lit(LOCAL_RATER),
        status=pl.lit("scored"),
        weight=1.0,
        is_primary=True,
        on_earlier_text=False,
    )


_COLUMNS = pl.Schema({"conversation_id": str, "metric": str, "value": str, "score": float})


def _of_metric(
    scores: pl.DataFrame, finding: Finding, primary: pl.DataFrame, metric: Metric
) -> pl.DataFrame:
    said = pl.col("local_scores").struct.field(metric.name)
    if metric.choices:
        rated = scores.with_columns(value=said, score=None).filter(said.is_in(metric.choices))
    else:
        local = said.cast(pl.Float64, strict=False)
        score = local if finding.speaks else pl.lit(None, pl.Float64)
        if finding.calibrates and (line := finding.calibration):
            verdicts = primary.filter(metric=metric.name).select("conversation_id", verdict="score")
            scores = scores.join(verdicts, on="conversation_id", how="left")
            both = line.intercept + line.of_local * local + line.of_verdict * pl.col("verdict")
            score = both.fill_null(score)
        low, high = metric.scale or (0, 1)
        position = (pl.col("score").round() - low).cast(pl.Int64)
        rated = (
            scores.with_columns(score=score.clip(low, high).round(3))
            .drop_nulls("score")
            .with_columns(value=position.replace_strict(dict(enumerate(metric.values))))
        )
    return rated.with_columns(metric=pl.lit(metric.name)).select(_COLUMNS.names()).cast(_COLUMNS)
