"""Each judge against people, metric by metric."""

from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT, Agreement, confusion
from pipeline.analysis.corrected_scores import Corrected
from pipeline.analysis.harness import Band, Pairs, by_confidence
from pipeline.analysis.resampling import Matrix
from pipeline.analysis.trust import Fall, Trust, confusion_of, find_fall, over_time, trust
from pipeline.model.filters import Filters
from pipeline.model.metric import Metric
from pipeline.model.rating import BLIND
from pipeline.reports.agreement.corrected import corrected_score
from pipeline.reports.view import View
from pipeline.warehouse.queries.pairs import (
    label_pairs,
    labelled_judges,
    labelled_metrics,
    people_pairs,
)


@dataclass(frozen=True)
class Judge:
    """On one metric. Versions that differ only in their exemplars are one judge."""

    metric: str
    rater: str
    version: str  # the newest
    orders: tuple[int, ...]


@dataclass(frozen=True)
class Caveats:
    """Counts of labels."""

    exemplars_left_out: int
    not_applicable_left_out: int  # only one side found that the metric applies
    corrections: int  # given with the verdict in view
    on_earlier_text: int  # given before their conversation was revised


@dataclass(frozen=True)
class JudgeAgreement:
    metric: Metric
    judge: Judge
    pairs: pl.DataFrame  # a row for each label that counts
    counts: Matrix  # people's values down, the judge's across
    statistics: Agreement
    of_fairest: Agreement | None  # what `trust` rests on, where that is not every label
    of_newest: Agreement | None  # with the newest exemplars, where there were others
    people: Agreement | None  # against each other
    trust: Trust
    over_time: list[tuple[date, Agreement]]
    by_confidence: list[Band]
    caveats: Caveats
    corrected: Corrected | None


def judges(view: View, filters: Filters, only: str | None = None) -> list[Judge]:
    """Those that scored a labelled conversation: in the metrics' order, the newest first."""
    labelled = [only] if only else labelled_metrics(view.warehouse)
    found = labelled_judges(view.warehouse, labelled, filters)
    return [
        Judge(metric, family["rater"][0], family["judge_version"][0], tuple(family["judge_order"]))
        for metric in view.project.metrics
        for family in found.filter(metric=metric).partition_by("base_version")
    ]


def agreements(view: View, filters: Filters) -> list[JudgeAgreement]:
    found = (judge_agreement(view, judge, filters) for judge in judges(view, filters))
    return [result for result in found if result]


def judge_agreement(view: View, judge: Judge, filters: Filters) -> JudgeAgreement | None:
    """None if every label had to be left out."""
    metric = view.project.metrics[judge.metric]
    labels, pairs, fall = _evidence(view, judge, filters)
    if pairs.is_empty():
        return None
    found = confusion_of(pairs, metric)
    statistics, people = found.statistics(), _people(view, metric, filters)

    basis = _fairest(pairs)
    of_fairest = _of_part(basis, pairs, metric)
    is_primary = view.judges.filter(metric=metric.name)["judge_order"].is_in(judge.orders).any()
    return JudgeAgreement(
        metric,
        judge,
        pairs,
        found.counts,
        statistics,
        of_fairest,
        _of_part(basis.filter(judge_order=judge.orders[0]), basis, metric),
        people,
        trust(of_fairest or statistics, basis["conversation"].n_unique(), people, fall),
        over_time(basis, metric),
        _bands(pairs.drop_nulls("confidence")),
        _caveats(labels, pairs),
        corrected_score(view, metric.name, filters) if is_primary else None,
    )


def distrusted(view: View, metric: str, filters: Filters) -> JudgeAgreement | None:
    """The newest judge of the metric, if the labels say that it is time to mend something."""
    if not any(series.key == (metric, "human") for series in view.series):
        return None
    if not (newest := judges(view, filters, metric)[:1]):
        return None
    # The Overview waits for this, so the whole report is made only if there is bad news.
    _, pairs, fall = _evidence(view, newest[0], filters)
    if pairs.is_empty():
        return None
    basis, its_metric = _fairest(pairs), view.project.metrics[metric]
    found = _of_part(basis, pairs, its_metric) or confusion_of(pairs, its_metric).statistics()
    is_bad = trust(found, basis["conversation"].n_unique(), None, fall).finding in ("poor", "fell")
    return judge_agreement(view, newest[0], filters) if is_bad else None


def disagreements(result: JudgeAgreement, cell: tuple[int, int] | None = None) -> pl.DataFrame:
    """The conversations of one cell (people's position, the judge's), or else the misses.

    The largest come first, and among those the ones of which the judge was surest.
    """
    human, judge = pl.col("human"), pl.col("judge")
    gap = (human != judge).cast(int) if result.metric.choices else (human - judge).abs()
    chosen = (human == cell[0]) & (judge == cell[1]) if cell else gap > 0
    return (
        result.pairs.filter(chosen)
        .sort(gap, "confidence", "day", descending=True, nulls_last=True, maintain_order=True)
        .unique("conversation_id", keep="first", maintain_order=True)
        .select("conversation_id", "day", "human_value", "judge_value", "confidence")
    )


def _evidence(
    view: View, judge: Judge, filters: Filters
) -> tuple[pl.DataFrame, pl.DataFrame, Fall | None]:
    """The period's labels, those of them that count, and any fall in agreement."""
    metric = view.project.metrics[judge.metric]
    # A fall shows only against what came before the period.
    history = _labels(view, judge, metric, replace(filters, first_day=None))
    in_period = pl.col("day") >= (filters.first_day or date.min)
    counted = history.filter(~pl.col("is_exemplar")).drop_nulls(["human", "judge"])
    fall = find_fall([counted.filter(selection=kind) for kind in BLIND], metric)
    return history.filter(in_period), counted.filter(in_period), fall


def _labels(view: View, judge: Judge, metric: Metric, filters: Filters) -> pl.DataFrame:
    """Each person's own label, or else their correction, against the newest verdict."""
    return (
        label_pairs(view.warehouse, metric.name, filters)
        .filter(pl.col("judge_order").is_in(judge.orders))
        .sort("conversation_id", "rater", pl.col("selection").is_in(BLIND), "judge_order")
        .unique(["conversation_id", "rater"], keep="last", maintain_order=True)
        .with_columns(
            conversation=pl.col("conversation_id").rle_id(),
            human=_position("human_value", metric),
            judge=_position("judge_value", metric),
        )
    )


def _fairest(pairs: pl.DataFrame) -> pl.DataFrame:
    """Picked labels lean to hard cases, and corrections are disagreements by construction."""
    random = pairs.filter(selection="random")
    if random["conversation"].n_unique() >= FEWEST_FOR_A_VERDICT:
        return random
    return pairs.filter(pl.col("selection").is_in(BLIND))


def _of_part(part: pl.DataFrame, whole: pl.DataFrame, metric: Metric) -> Agreement | None:
    is_worth_telling = FEWEST_FOR_A_VERDICT <= part.height < whole.height
    return confusion_of(part, metric).statistics() if is_worth_telling else None


def _people(view: View, metric: Metric, filters: Filters) -> Agreement | None:
    pairs = people_pairs(view.warehouse, metric.name, filters)
    if pairs.is_empty():
        return None
    conversation, first, second, weight = pairs.select(
        pl.col("conversation_id").rank("dense"),
        _position("first", metric),
        _position("second", metric),
        weight=1 / pl.len().over("conversation_id"),  # it counts once, however many labelled it
    )
    return confusion(conversation, first.to_numpy(), second.to_numpy(), metric, weight).statistics()


def _bands(pairs: pl.DataFrame) -> list[Band]:
    columns = pairs.select("conversation", "human", "judge", "confidence")
    return by_confidence(Pairs(*(column.to_numpy() for column in columns)))


def _caveats(labels: pl.DataFrame, pairs: pl.DataFrame) -> Caveats:
    is_one_sided = pl.col("human").is_null() != pl.col("judge").is_null()
    return Caveats(
        labels.filter("is_exemplar").height,
        labels.filter(~pl.col("is_exemplar"), is_one_sided).height,
        pairs.filter(selection="corrected").height,
        pairs.filter("on_earlier_text").height,
    )


def _position(column: str, metric: Metric) -> pl.Expr:
    return pl.col(column).cast(pl.Enum(metric.values)).to_physical().cast(pl.Int64)
