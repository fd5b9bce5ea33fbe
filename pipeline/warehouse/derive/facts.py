"""Derives the facts of whole days from their stored conversations and ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from pipeline.model.erasure import EXPIRED
from pipeline.model.intent import OTHER
from pipeline.model.local_judge import Finding
from pipeline.model.metric import NPS_METRIC, Metric
from pipeline.model.rating import MAX_FAILED_RUNS
from pipeline.model.series import RETURN_DAYS
from pipeline.store.snapshot import Snapshot
from pipeline.warehouse.derive.flags import with_flags
from pipeline.warehouse.derive.local_scores import local_ratings
from pipeline.warehouse.derive.people import weigh_people
from pipeline.warehouse.derive.sampling import judge_weight, order_for_sampling
from pipeline.warehouse.tables import (
    DIMENSIONS,
    conversation_facts,
    rating_facts,
    schema_of,
    tag_facts,
)

PREVIEW_CHARS = 160

_CELL = ["conversation_id", "metric"]


@dataclass(frozen=True)
class Recipe:
    """Everything but the store that the facts depend on. A change means a full rebuild."""

    timezone: str
    metrics: Mapping[str, Metric]
    base_version: str | None  # of the judge, so that the weekly exemplars rebuild nothing
    judge_model: str | None
    judged_metrics: Sequence[str]
    daily_sample: int


def derive_facts(
    snapshot: Snapshot, recipe: Recipe, findings: Sequence[Finding]
) -> dict[str, pl.DataFrame]:
    """Return each fact table's rows, by the table's name."""
    conversations = order_for_sampling(
        _with_dimensions(snapshot.conversations), recipe.daily_sample
    )
    context = conversations.select(
        *DIMENSIONS,
        "sample_order",
        "stratum_position",
        "stratum_size",
        conversation_id="id",
        current_revision="revision",
    )
    ratings = _readable(
        _with_surveys_from_outcomes(snapshot).join(context, on="conversation_id"), recipe
    )
    verdicts = ratings.filter(pl.col("source") == "judge", ~pl.col("on_earlier_text"))
    people = weigh_people(ratings.filter(pl.col("source") != "judge"))
    expired = conversations.filter(pl.col("opening").is_null()).select(conversation_id="id")
    wanted = _wanted_cells(context.join(expired, on="conversation_id", how="anti"), people, recipe)
    verdicts = _choose_primary(verdicts, recipe)
    pending = wanted.join(verdicts, on=_CELL, how="anti").with_columns(
        source=pl.lit("judge"),
        rater=pl.lit(recipe.judge_model, pl.String),
        judge_version=pl.lit(recipe.base_version, pl.String),
        base_version=pl.lit(recipe.base_version, pl.String),
        status=pl.lit("pending"),
        is_primary=True,
    )
    outcomes = snapshot.outcomes.join(context, on="conversation_id").with_columns(
        source=pl.lit("outcome"), status=pl.lit("scored"), weight=1.0, is_primary=True
    )
    primary = verdicts.filter("is_primary")
    local = local_ratings(conversations, findings, primary, recipe.metrics)
    is_upheld = pl.col("stands") | (pl.col("selection") == "corrected")
    rated = pl.concat([primary, people.filter(is_upheld)], how="diagonal_relaxed")
    # The local judge flags only what nobody else has answered.
    unrated = local.join(rated.filter("answered", ~pl.col("on_earlier_text")), on=_CELL, how="anti")
    conversations = (
        with_flags(
            conversations, pl.concat([rated, unrated], how="diagonal_relaxed"), recipe.metrics
        )
        .join(_due(wanted, verdicts, recipe), left_on="id", right_on="conversation_id", how="left")
        .with_columns(pl.col("opening").str.head(PREVIEW_CHARS).fill_null(EXPIRED))
    )
    return {
        conversation_facts.name: _with_metric_columns(
            _conform([conversations], schema_of(conversation_facts)), primary, recipe
        ).sort("day", "id"),
        rating_facts.name: _conform(
            [verdicts, pending, people, outcomes, local.join(context, on="conversation_id")],
            schema_of(rating_facts),
        )
        .with_columns(pl.col(pl.Boolean).fill_null(False), pl.col("weight").fill_null(0))
        .sort("source", "metric", "day", "conversation_id", "rater", "judge_version"),
        tag_facts.name: _conform([snapshot.tags], schema_of(tag_facts)),
    }


def _with_dimensions(conversations: pl.DataFrame) -> pl.DataFrame:
    started = pl.col("started_at")
    came_back = pl.col("next_started_at") <= started + pl.duration(days=RETURN_DAYS)
    could_tell = pl.col("user_id").is_not_null() & started.is_not_null()
    user = pl.col("user_id").str.head(15).str.to_integer(base=16)
    return conversations.with_columns(
        pl.col("opening_intent").fill_null(OTHER),
        intent=pl.coalesce("intent", "read_intent", pl.lit(OTHER)),
        came_back=pl.when(could_tell).then(came_back.fill_null(False)),
        user_key=user.fill_null(pl.col("sample_rank")),
    )


def _with_surveys_from_outcomes(snapshot: Snapshot) -> pl.DataFrame:
    """An `nps` that came with a conversation is a survey answer, unless one was imported for it."""
    surveyed = snapshot.ratings.filter(source="survey")
    answers = (
        snapshot.outcomes.filter(
            pl.col("metric").str.to_lowercase() == "nps", pl.col("score") % 1 == 0
        )
        .unique("conversation_id", keep="first")
        .join(surveyed, on="conversation_id", how="anti")
        .join(snapshot.conversations.select("revision", conversation_id="id"), on="conversation_id")
        .filter(pl.col("score").is_between(0, 10))
        .with_columns(
            metric=pl.lit(NPS_METRIC),
            source=pl.lit("survey"),
            rater=pl.lit("survey"),
            status=pl.lit("scored"),
            value=pl.col("score").cast(pl.Int64),
            selection=pl.lit("chosen"),
        )
    )
    return _conform([snapshot.ratings, answers], snapshot.ratings.schema)


def _readable(ratings: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    """Add scores. A value that its metric no longer has stays in the store but is no fact."""
    values = pl.DataFrame(
        [(m.name, value, m.score(value)) for m in recipe.metrics.values() for value in m.values],
        schema={"metric": pl.String, "value": pl.String, "score": pl.Float64},
        orient="row",
    )
    return (
        ratings.filter(pl.col("metric").is_in(list(recipe.metrics)))
        .join(values.with_columns(fits=True), on=["metric", "value"], how="left")
        .filter(pl.col("fits").is_not_null() | pl.col("value").is_null())
        .with_columns(
            answered=pl.col("status") != "failed",
            is_random=pl.col("selection") == "random",
            on_earlier_text=pl.col("revision") != pl.col("current_revision"),
        )
    )


def _choose_primary(verdicts: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    """The configured LLM, else the newest earlier one, else the judge that was imported first."""
    is_configured = pl.col("base_version") == (recipe.base_version or "")
    order = pl.when("is_imported").then("judge_order").otherwise(-pl.col("judge_order"))
    ranked = verdicts.sort(~pl.col("answered"), "is_imported", ~is_configured, order).with_columns(
        is_primary=pl.struct(_CELL).is_first_distinct()
    )
    primary = ranked.filter("is_primary").with_columns(weight=judge_weight(recipe.daily_sample))
    return pl.concat([primary, ranked.filter(~pl.col("is_primary"))], how="diagonal")


def _wanted_cells(context: pl.DataFrame, people: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    """The sample, and whatever people rated: the judge can be checked only on those."""
    rated = people.filter(pl.col("metric").is_in(recipe.judged_metrics))["conversation_id"]
    why = (
        pl.when(pl.col("sample_order") <= recipe.daily_sample)
        .then(pl.lit("sample"))
        .when(pl.col("conversation_id").is_in(rated.implode()))
        .then(pl.lit("labelled"))
    )
    metrics = pl.DataFrame({"metric": recipe.judged_metrics}, schema={"metric": pl.String})
    return context.with_columns(judge_due=why).drop_nulls("judge_due").join(metrics, how="cross")


def _due(wanted: pl.DataFrame, verdicts: pl.DataFrame, recipe: Recipe) -> pl.DataFrame:
    out_of_tries = (pl.col("base_version") == (recipe.base_version or "")) & (
        pl.col("failed_runs") >= MAX_FAILED_RUNS
    )
    settled = verdicts.filter(~pl.col("is_imported"), pl.col("answered") | out_of_tries)
    return (
        wanted.join(settled, on=_CELL, how="anti").select("conversation_id", "judge_due").unique()
    )


def _with_metric_columns(
    facts: pl.DataFrame, primary: pl.DataFrame, recipe: Recipe
) -> pl.DataFrame:
    for metric in recipe.metrics.values():
        value = pl.col("value").cast(pl.Int64 if metric.scale else pl.String)
        column = primary.filter(pl.col("metric") == metric.name).select(
            value.alias(metric.name), id="conversation_id"
        )
        facts = facts.join(column, on="id", how="left")
    return facts


def _conform(parts: Sequence[pl.DataFrame], schema: pl.Schema) -> pl.DataFrame:
    """Stack the parts as exactly these columns; one that a part lacks is null there."""
    shaped = [
        part.select(pl.col(name).cast(kind) for name, kind in schema.items() if name in part)
        for part in parts
    ]
    return pl.concat([pl.DataFrame(schema=schema), *shaped], how="diagonal")
