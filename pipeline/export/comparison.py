"""A comparison as one HTML file. It holds figures and names, and no conversation."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from pipeline.export.html import render
from pipeline.model.filters import Filters
from pipeline.reports.comparison import phrases, verdict
from pipeline.reports.comparison.examples import scales, scores_of, shapes
from pipeline.reports.comparison.findings import direction
from pipeline.reports.comparison.results import Comparison, Difference
from pipeline.reports.view import View

MOST_SCALES = 2


def comparison_report(view: View, result: Comparison) -> str:
    order = [d.series for d in result.differences]
    ranked = sorted(result.segments, key=lambda d: (order.index(d.series), -d.estimate.value))
    return render(
        "comparison.html",
        title=f"{result.sides.b} against {result.sides.a}",
        notice=view.project.settings.notice,
        sides=result.sides,
        headline=verdict.headline(result),
        details=verdict.details(result),
        cautions=verdict.cautions(result),
        method=verdict.method(result),
        days=result.design.days,
        filters=_picked(result.design.scope.filters),
        headings=phrases.FIGURES,
        explained=phrases.FIGURES_EXPLAINED,
        deciding=[row for d in result.deciding for row in _rows([d])],
        explaining=[row for d in result.explaining for row in _rows([d])],
        shapes=[
            shapes(view, scores_of(result.design, one)) for one in scales(result)[:MOST_SCALES]
        ],
        segments={s.title: _rows(list(own)) for s, own in groupby(ranked, lambda d: d.series)},
    )


def _rows(differences: Sequence[Difference]) -> list[dict[str, Any]]:
    """Their intervals are drawn to one scale, from -1 to 1."""
    ends = [(d.estimate.low or 0, d.estimate.value, d.estimate.high or 0) for d in differences]
    widest = max(abs(end) for own in ends for end in own) or 1
    return [
        {
            "name": f"{d.segment.name} ({d.segment.kind})" if d.segment else d.series.title,
            "figures": phrases.figures(d),
            "bar": None if d.obstacle else [end / widest for end in own],
            "direction": direction(d),
            "note": "" if d.segment else phrases.note(d),
        }
        for d, own in zip(differences, ends, strict=True)
    ]


def _picked(filters: Filters) -> list[str]:
    picks = {"agent": filters.agents, "model": filters.models, "intent": filters.intents}
    return [f"{name} {' or '.join(values)}" for name, values in picks.items() if values]
