"""Did B do better than A? Paired where they share tasks, else adjusted for traffic mix."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.model.comparison import Sides
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.comparison.calls import called, called_in_segments
from pipeline.reports.comparison.design import measures, plan
from pipeline.reports.comparison.differences import Differences
from pipeline.reports.comparison.findings import findings
from pipeline.reports.comparison.results import Comparison, Design, Difference, Finding
from pipeline.reports.view import View

MOST_EXPLAINED = 6


def compare(view: View, sides: Sides, filters: Filters, adjust: bool = True) -> Comparison:
    design, series = plan(view, sides, filters, adjust), measures(view)
    source = Differences(view, design, series)
    overall = source.of(series)
    # Two families, so that a long list of explanations does not drown the measures that decide.
    primary, others = ([d for d in overall if d.primary == wanted] for wanted in (True, False))
    result = Comparison(
        design,
        (*called(primary), *called(others)),
        tuple(source.one_sided()),
        bool(view.project.judged_metrics) and all(d.series.source != "judge" for d in overall),
    )
    deciding = [d.series for d in result.deciding if not d.obstacle]
    result = replace(result, segments=tuple(_in_segments(source, design, deciding)))
    found = findings(result, source.agents_of_intents())
    explaining = [d.series for d in result.explaining]
    explained = _with_reasons(source, design, found[:MOST_EXPLAINED], explaining)
    return replace(result, findings=(*explained, *found[MOST_EXPLAINED:]))


def compare_segments(view: View, design: Design, series: Series) -> list[Difference]:
    """A measure that does not decide, in each agent and intent."""
    return _in_segments(Differences(view, design, [series]), design, [series])


def _in_segments(source: Differences, design: Design, series: Sequence[Series]) -> list[Difference]:
    kinds = [source.of(series, kind) for kind in design.segment_kinds if series]
    # A lone segment would be the overall test over again.
    split = [own for own in kinds if len({d.segment for d in own}) > 1]
    return called_in_segments([d for own in split for d in own])


def _with_reasons(
    source: Differences, design: Design, found: Sequence[Finding], series: Sequence[Series]
) -> list[Finding]:
    within: list[Difference] = []
    for kind in design.segment_kinds:
        if series and (names := [one.segment.name for one in found if one.segment.kind == kind]):
            within += source.of(series, kind, names)
    families = (called([d for d in within if d.segment == one.segment]) for one in found)
    return [
        replace(one, reasons=tuple(d for d in family if d.is_clear))
        for one, family in zip(found, families, strict=True)
    ]
