"""Each measure's difference, by the best method that its data allows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from pipeline.analysis.comparison.inference import contrast, small_change
from pipeline.analysis.comparison.sums import contrast_sums, one_vote_each
from pipeline.analysis.estimates import Estimate
from pipeline.model.series import Series
from pipeline.reports.comparison.cells import read_cells
from pipeline.reports.comparison.design import LEAST_PAIRED
from pipeline.reports.comparison.results import MIX, Design, Difference, Method, Segment
from pipeline.reports.view import View

LEAST_OVERLAP = 0.1  # of the evidence that there would be if both sides had the same traffic
LEAST_LABELLED = 0.5  # labels that were not drawn at random decide only if they cover this much
ONE_AGENTS = 0.8  # of an intent's conversations

Row = dict[str, Any]
_KEYS = ["series", "segment"]


class Differences:
    """Reads the sums once, for any number of questions."""

    def __init__(self, view: View, design: Design, series: Sequence[Series]) -> None:
        self._design, self._series = design, series
        self._positions = {one: position for position, one in enumerate(series)}
        clusters = ["user", "task_id"] if design.repeats_tasks else ["user"]
        self._cells = read_cells(view, series, design.scope, clusters)
        self._daily = (
            read_cells(view, series, design.scope, ["day"]) if design.timing.apart else None
        )

    def one_sided(self) -> list[Series]:
        sides = self._cells.group_by("series").agg(pl.col("x").n_unique())
        return [self._series[i] for i in sorted(sides.filter(x=1)["series"])]

    def agents_of_intents(self) -> dict[str, str]:
        """The intents that belong to one agent, with that agent."""
        sizes = self._cells.group_by("opening_intent", "agent").agg(pl.sum("v"))
        own = sizes.filter(pl.col("v") > ONE_AGENTS * pl.sum("v").over("opening_intent"))
        return dict(own.drop("v").iter_rows())

    def of(
        self, series: Sequence[Series], kind: str | None = None, names: Sequence[str] = ()
    ) -> list[Difference]:
        """Overall, or in each segment of a kind (or in those named). They have no verdicts yet."""
        wanted = pl.col("series").is_in([self._positions[one] for one in series])
        cells = self._segmented(self._cells.filter(wanted), kind)
        if names:
            cells = cells.filter(pl.col("segment").is_in(names))
        waiting, found = _plain_means(cells), []
        methods: list[Method] = ["paired"] if self._design.paired else []
        methods += ["adjusted", "raw"] if self._design.adjust else ["raw"]
        for method in methods:
            if waiting.is_empty():
                break
            sums = self._sums(cells.join(waiting, on=_KEYS, how="semi"), method, kind)
            served = waiting.join(sums, on=_KEYS).filter(self._is_enough(method))
            found += [self._estimated(row, kind, method) for row in served.iter_rows(named=True)]
            waiting = waiting.join(served, on=_KEYS, how="anti")
        found += [self._unjudgeable(row, kind) for row in waiting.iter_rows(named=True)]
        return sorted(found, key=lambda d: (self._positions[d.series], d.segment or ()))

    def _segmented(self, cells: pl.DataFrame, kind: str | None) -> pl.DataFrame:
        segment = pl.col(MIX[kind]) if kind else pl.lit("")
        if kind and self._design.paired and "task_id" in cells:
            # Two runs of a task can open in different words. A's places both, so the pair holds.
            of_task = segment.filter(pl.col("x") == 0).min().over("series", "task_id")
            segment = pl.coalesce(pl.when(pl.col("task_id").is_not_null()).then(of_task), segment)
        return cells.with_columns(segment=segment)

    def _sums(self, cells: pl.DataFrame, method: Method, kind: str | None) -> pl.DataFrame:
        if method == "paired":
            cells = one_vote_each(cells.drop_nulls("task_id"), [*_KEYS, "task_id"])
            return contrast_sums(cells, _KEYS, ["judges", "task_id"], ["task_id", "user"])
        mix = ["phase", *(MIX[one] for one in self._design.segment_kinds)]
        strata = ["judges", *mix] if method == "adjusted" else ["judges"]
        if self._design.repeats_tasks:
            cells = cells.with_columns(pl.coalesce("task_id", pl.format("user {}", "user")))
        sums = contrast_sums(cells, _KEYS, strata, [c for c in ("user", "task_id") if c in cells])
        if self._daily is None:
            return sums
        days = self._segmented(self._daily, kind).join(sums, on=_KEYS, how="semi")
        by_day = contrast_sums(days, _KEYS, strata, ["day"]).select(
            *_KEYS, "day_variance", "day_df"
        )
        return sums.join(by_day, on=_KEYS, how="left")

    def _is_enough(self, method: Method) -> pl.Expr:
        if method == "paired":
            return pl.max_horizontal(_covered()) >= LEAST_PAIRED
        most = 1 / (1 / pl.col("weight_a") + 1 / pl.col("weight_b"))
        kept = self._design.timing.kept if method == "adjusted" else 1
        return pl.col("information") >= LEAST_OVERLAP * kept * most

    def _estimated(self, row: Row, kind: str | None, method: Method) -> Difference:
        series = self._series[row["series"]]
        order = ("task_id", "user") if method == "paired" else ("user", "task_id", "day")
        clusterings = [name for name in order if row.get(f"{name}_df") is not None]
        doubt = abs(row["doubt_b"] - row["doubt_a"])
        estimate = contrast(row, clusterings, series.step, series.is_rate, doubt)
        difference = replace(
            self._plain(row, kind, method, estimate),
            judge_step=row["step_b"] - row["step_a"],
            weight=row["information"],
            covered=min(row[f"n_{side}"] / max(row[f"all_{side}"], 1) for side in "ab"),
            small=small_change(row, series.step),
        )
        if estimate.too_few:
            return replace(difference, obstacle="too_few")
        if method == "raw" and self._design.adjust:
            return replace(difference, obstacle="different_traffic")
        return difference

    def _unjudgeable(self, row: Row, kind: str | None) -> Difference:
        gap = Estimate(row["b"] - row["a"], None, None, row["all_a"] + row["all_b"], None, 0)
        return replace(self._plain(row, kind, "raw", gap), obstacle="different_judges")

    def _plain(self, row: Row, kind: str | None, method: Method, estimate: Estimate) -> Difference:
        series, design = self._series[row["series"]], self._design
        segment = Segment(kind, row["segment"]) if kind else None
        sizes = row["all_a"], row["all_b"]
        labelled = min(sizes[0] / design.n_a, sizes[1] / design.n_b)
        primary = series.primary and (series.of_all_traffic or labelled >= LEAST_LABELLED)
        return Difference(
            series, segment, row["a"], row["b"], *sizes, method, estimate, primary=primary
        )


def _plain_means(cells: pl.DataFrame) -> pl.DataFrame:
    """Each side's mean over `all` that it has, where both have some."""
    u, v, plain = pl.sum("u"), pl.sum("v"), pl.sum("plain")
    sides = cells.group_by(*_KEYS, "x").agg(
        mean=plain / v,
        all=pl.sum("n"),
        weight=v,
        step=(plain - u) / v,
        doubt=pl.col("doubt").dot("v") / v,
    )
    a, b = (
        sides.filter(x=x).select(
            *_KEYS, pl.exclude(*_KEYS, "x", "mean").name.suffix(f"_{side}"), **{side: "mean"}
        )
        for x, side in enumerate("ab")
    )
    return a.join(b, on=_KEYS)


def _covered() -> list[pl.Expr]:
    return [pl.col(f"n_{side}") / pl.col(f"all_{side}") for side in "ab"]
