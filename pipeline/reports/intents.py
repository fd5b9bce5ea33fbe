"""The roadmap question: what do users come for, how well does it go, and what is growing?"""

from dataclasses import dataclass, replace
from datetime import timedelta

import polars as pl

from pipeline.analysis.estimates import Estimate, Verdict, difference, mean, verdicts
from pipeline.analysis.judge_steps import pooled, without_steps
from pipeline.learn.discover import LEAST_TEXTS
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.summary import mean_of, series_with_data
from pipeline.reports.view import View
from pipeline.store.intents import arrived_labels, latest_intent_model, read_intent_names
from pipeline.warehouse.queries.intents import flagged_sums, share_sums
from pipeline.warehouse.queries.scores import distribution, mean_sums
from pipeline.warehouse.queries.traffic import conversation_count, span

UNFLAGGED = Series(
    "not_flagged",
    "signal",
    "The share of conversations that nothing flagged.",
    is_rate=True,
    bounds=(0, 1),
    higher_is_better=True,
)


@dataclass(frozen=True)
class IntentFigures:
    intent: str
    conversations: int
    share: float
    growth: Estimate | None  # of its share of traffic
    growth_verdict: Verdict
    quality: Estimate | None
    let_down: int | None  # estimated for all of its conversations


@dataclass(frozen=True)
class IntentReport:
    measure: Series
    let_down_means: str
    growth_means: str
    intents: list[IntentFigures]  # where the most users are let down, first


def quality_measures(view: View, filters: Filters) -> list[Series]:
    """Those by which a conversation can be called a let-down, the most telling first."""
    usable = [
        one
        for one in series_with_data(view, filters)
        if one.source not in ("signal", "local") and (one.is_rate or _worst_values(view, one))
    ]
    return [*sorted(usable, key=lambda one: not one.primary), UNFLAGGED]


def intent_report(view: View, filters: Filters, measure: Series | None = None) -> IntentReport:
    measure = measure or quality_measures(view, filters)[0]
    counts = flagged_sums(view.warehouse, filters)
    sums = counts
    if measure != UNFLAGGED:
        by_judge = mean_sums(view.warehouse, [measure], filters, by="intent")
        sums = pooled(without_steps(by_judge, view.judge_offsets([measure])), ["intent"])
    quality = {row["intent"]: mean_of(measure, row) for row in sums.iter_rows(named=True)}
    let_down = {name: 1 - estimate.value for name, estimate in quality.items()}
    let_down_means = "flagged" if measure == UNFLAGGED else f"without {measure.title}"
    if not measure.is_rate:
        worst = _worst_values(view, measure)
        bad_share = pl.col("v").filter(pl.col("value").is_in(worst)).sum() / pl.sum("v")
        found = distribution(view.warehouse, measure, filters, by="intent")
        let_down = dict(found.group_by("intent").agg(bad_share).iter_rows())
        let_down_means = f"with {measure.title} {' or '.join(worst)}"
    growth, growth_means = _growth(view, filters)
    called = dict(zip(growth, verdicts(list(growth.values())), strict=True))
    total = counts["n"].sum()
    intents = [
        IntentFigures(
            name,
            n,
            n / total,
            growth.get(name),
            called.get(name, "unclear"),
            quality.get(name),
            round(n * let_down[name]) if name in let_down else None,
        )
        for name, n in counts.select("intent", "n").iter_rows()
    ]
    intents.sort(key=lambda one: (-(one.let_down or 0), -one.conversations, one.intent))
    return IntentReport(measure, let_down_means, growth_means, intents)


def _worst_values(view: View, series: Series) -> tuple[str, ...]:
    return () if series.source == "outcome" else view.project.metrics[series.metric].flag_on


def _growth(view: View, filters: Filters) -> tuple[dict[str, Estimate], str]:
    """Against the previous period; with none, the later half of this one against the earlier."""
    before, after, words = filters.previous_period(), filters, "against the previous period"
    if before is None or not conversation_count(view.warehouse, before):
        days = span(view.warehouse, filters)
        if days is None or days[0] == days[1]:
            return {}, ""
        middle = days[0] + (days[1] - days[0]) / 2
        before = replace(filters, last_day=middle)
        after = replace(filters, first_day=middle + timedelta(1))
        words = f"after {middle:%b %d} against before"
    then, now = (share_sums(view.warehouse, period) for period in (before, after))
    if now.is_empty():
        return {}, ""
    names = sorted({*then["intent"], *now["intent"]})
    return {name: difference(_share(then, name), _share(now, name)) for name in names}, words


def _share(sums: pl.DataFrame, intent: str) -> Estimate:
    own = sums.filter(intent=intent).select("u", "uu", "uv").sum().row(0, named=True)
    return mean({**sums.row(0, named=True), **own}, 1, (0, 1), is_rate=True)


@dataclass(frozen=True)
class IntentSetup:
    in_words: str
    is_discovered: bool
    has_corrections: bool
    renamed: dict[str, str]


def intent_setup(view: View) -> IntentSetup:
    with view.project.store.read() as connection:
        model, renamed = latest_intent_model(connection), read_intent_names(connection)
        has_corrections = any(label.is_correction for label in arrived_labels(connection, 1))
    if model is None:
        words = f"Topics are found once there are {LEAST_TEXTS} conversations."
    elif model.is_discovered:
        words = (
            f"These topics were found in {model.learned_from:,} conversations on "
            f"{model.learned_at:%b %d, %Y}, and stay as they are until you change them."
        )
    else:
        words = "These intents were learned from your descriptions and labels."
    return IntentSetup(words, bool(model and model.is_discovered), has_corrections, renamed)
