"""Did B do better than A? Paired where they share tasks, else adjusted for traffic mix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import polars as pl

from pipeline.analysis.estimates import Estimate, Verdict, ratio, verdicts
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.view import View
from pipeline.warehouse.queries.contrasts import (
    BUILT_IN_SIDES,
    Sides,
    contrast_sums,
    shared_tasks,
    side_sums,
    side_values,
    tag_names,
)

Method = Literal["paired", "adjusted", "raw"]
Key = tuple[Any, ...]  # the series' position, then its segment if there is one

LEAST_OVERLAP = 0.5  # of the smaller side; with less, the sides did different work
FEWEST_TASK_CLUSTERS = 10
LISTED_VALUES = 20


@dataclass(frozen=True)
class Difference:
    series: Series
    segment: str | None
    a: float
    b: float
    n_a: int
    n_b: int
    method: Method
    estimate: Estimate  # B − A
    verdict: Verdict = "unclear"
    note: str = ""


@dataclass(frozen=True)
class Comparison:
    sides: Sides
    n_a: int
    n_b: int
    paired: bool
    tasks: int  # that both sides did
    differences: tuple[Difference, ...] = ()


def compare(view: View, sides: Sides, filters: Filters) -> Comparison:
    n_a, n_b = _sizes(view, sides, filters)
    shared = shared_tasks(view.warehouse, sides, filters)
    paired = max(shared["a"] / n_a, shared["b"] / n_b) >= LEAST_OVERLAP
    comparison = Comparison(sides, n_a, n_b, paired, shared["tasks"])
    found = _differences(view, comparison, view.series, filters, by=[])
    # Two families, so that a long list of explanations does not drown the metrics that decide.
    called = [
        d
        for primary in (True, False)
        for d in _called([d for d in found if d.series.primary == primary])
    ]
    return replace(
        comparison, differences=tuple(sorted(called, key=lambda d: view.series.index(d.series)))
    )


def compare_segments(
    view: View, comparison: Comparison, series: Series, filters: Filters, by: str
) -> list[Difference]:
    """One series within each agent or opening intent, the largest gain first."""
    found = _called(_differences(view, comparison, [series], filters, by=[by]))
    return sorted(found, key=lambda difference: -difference.estimate.value)


def _sizes(view: View, sides: Sides, filters: Filters) -> tuple[int, int]:
    if sides.by not in (known := [*BUILT_IN_SIDES, *tag_names(view.warehouse)]):
        raise ChatgaugeError(
            f"There is no tag {sides.by}. Compare by: {', '.join(known[:LISTED_VALUES])}."
        )
    if sides.a == sides.b:
        raise ChatgaugeError("A and B are the same. Name two different values.")
    sizes = dict(side_values(view.warehouse, sides.by, filters).select("value", "n").iter_rows())
    for side in (sides.a, sides.b):
        if side not in sizes:
            listed = ", ".join(list(sizes)[:LISTED_VALUES]) or "none"
            raise ChatgaugeError(f"No conversation has {sides.by} {side}. There are: {listed}.")
    return sizes[sides.a], sizes[sides.b]


def _differences(
    view: View, comparison: Comparison, series: Sequence[Series], filters: Filters, by: list[str]
) -> list[Difference]:
    sides, keys = comparison.sides, ["series", *by]
    waiting = _both_sides(side_sums(view.warehouse, series, sides, filters, by), keys)
    found = []
    for method, strata, cluster in _methods(comparison):
        # Each method is tried only on the series that the one before could not serve.
        positions = sorted({key[0] for key in waiting})
        if not positions:
            break
        sums = contrast_sums(
            view.warehouse,
            [series[i] for i in positions],
            sides,
            filters,
            strata=strata,
            cluster=cluster,
            by=by,
        )
        for row in sums.iter_rows(named=True):
            key = (positions[row["series"]], *(row[name] for name in by))
            if (own := waiting.get(key)) and _overlap(row, own) >= LEAST_OVERLAP:
                # The strata's means were estimated too, unless each cluster is a stratum.
                inflation = 1 if cluster in strata else row["n"] / max(row["n"] - row["strata"], 1)
                estimate = ratio(row, series[key[0]].step, inflation)
                found.append(_difference(series, key, waiting.pop(key), method, estimate))
    for key, own in waiting.items():
        gap = Estimate(own["b"] - own["a"], None, None, own["n_a"] + own["n_b"], None, 0)
        found.append(
            replace(_difference(series, key, own, "raw", gap), note="Scored by different judges.")
        )
    return found


def _methods(comparison: Comparison) -> list[tuple[Method, list[str], str]]:
    """Each method with its strata and cluster, best first."""
    # Only what the model could not affect. Adjusting for what is being compared would erase it.
    mix = [
        name
        for name in ("agent", "opening_intent")
        if comparison.sides.by != name.removeprefix("opening_")
    ]
    methods: list[tuple[Method, list[str], str]] = [
        ("adjusted", mix, "user_key"),
        ("raw", [], "user_key"),
    ]
    if comparison.paired:
        cluster = "task_id" if comparison.tasks >= FEWEST_TASK_CLUSTERS else "user_key"
        methods.insert(0, ("paired", ["task_id"], cluster))
    return methods


def _both_sides(sums: pl.DataFrame, keys: list[str]) -> dict[Key, dict[str, Any]]:
    """Each side's own mean, n and weight, where both have data."""
    figures: dict[str, pl.Expr] = {}
    for x, side in enumerate("ab"):
        n, u, v = (pl.col(name).filter(pl.col("x") == x).sum() for name in "nuv")
        figures |= {side: u / v, f"n_{side}": n, f"weight_{side}": v}
    both = sums.group_by(keys).agg(**figures).filter(pl.col("n_a") > 0, pl.col("n_b") > 0)
    return {tuple(row[key] for key in keys): row for row in both.sort(keys).iter_rows(named=True)}


def _overlap(shared: dict[str, Any], own: dict[str, Any]) -> float:
    return float(max(shared[side] / own[side] for side in ("weight_a", "weight_b")))


def _difference(
    series: Sequence[Series], key: Key, own: dict[str, Any], method: Method, estimate: Estimate
) -> Difference:
    note = ""
    if estimate.too_few or min(own["n_a"], own["n_b"]) < 2:
        note = "Too few to tell."
    elif method == "raw":
        note = "The two sides had too little traffic of the same kind to be compared."
    segment = key[1] if len(key) > 1 else None
    a, b, n_a, n_b = (own[name] for name in ("a", "b", "n_a", "n_b"))
    return Difference(series[key[0]], segment, a, b, n_a, n_b, method, estimate, note=note)


def _called(differences: Sequence[Difference]) -> list[Difference]:
    """Give a verdict to those that can have one."""
    testable = [difference for difference in differences if not difference.note]
    called = verdicts([difference.estimate for difference in testable])
    return [
        *(_with_verdict(d, verdict) for d, verdict in zip(testable, called, strict=True)),
        *(difference for difference in differences if difference.note),
    ]


def _with_verdict(difference: Difference, verdict: Verdict) -> Difference:
    note = ""
    if verdict == "unclear" and verdicts([difference.estimate]) != [verdict]:
        note = "Could be chance, given how many things are compared."
    return replace(difference, verdict=verdict, note=note)
