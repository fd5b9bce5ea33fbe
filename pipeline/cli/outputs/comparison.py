from dataclasses import asdict

from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json, interval
from pipeline.reports.comparison import phrases, verdict
from pipeline.reports.comparison.findings import direction
from pipeline.reports.comparison.gate import gate
from pipeline.reports.comparison.results import Comparison, Difference, name_of


def as_json(result: Comparison) -> Json:
    design = result.design
    return {
        **asdict(result.sides),
        **{name: getattr(design, name) for name in ("n_a", "n_b", "paired", "tasks")},
        "headline": verdict.headline(result),
        "cautions": verdict.cautions(result),
        "gate": gate(result),
        "metrics": [_row(d) for d in result.differences],
        "segments": [_row(d) for d in result.segments],
        "findings": [
            {
                **one.segment._asdict(),
                "direction": direction(one.moved[0]),
                "metrics": [name_of(d.series) for d in one.moved],
                "explained_by": [name_of(d.series) for d in one.reasons],
                "share": one.share,
            }
            for one in result.findings
        ],
    }


def _row(d: Difference) -> Json:
    kept = ("verdict", "n_a", "n_b", "method", "obstacle", "primary", "raw", "mix", "judge_step")
    return {
        **(d.segment._asdict() if d.segment else {}),
        "metric": name_of(d.series),
        "source": d.series.source,
        "a": d.a,
        "b": d.b,
        **interval("difference", d.estimate),
        **{name: getattr(d, name) for name in kept},
        "higher_is_better": d.series.higher_is_better,
        "detectable": d.reach and d.reach.detectable,
        "more_needed": d.reach and d.reach.more,
        "note": phrases.note(d),
    }


def as_text(result: Comparison) -> None:
    show(f"{verdict.headline(result)}\n")
    for line in verdict.details(result):
        show(f"- {line}")
    for line in verdict.cautions(result):
        show(f"! {line}")
    show(f"\n{verdict.method(result)}\n{phrases.FIGURES_EXPLAINED}\n{phrases.NOTES_EXPLAINED}\n")
    print_table(
        ["", *(f">{heading}" for heading in phrases.FIGURES), "B is", ""],
        (
            [d.series.title, *phrases.figures(d), direction(d), phrases.note(d)]
            for d in result.differences
        ),
    )
