from dataclasses import asdict

from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json, interval
from pipeline.reports import wording
from pipeline.reports.compare import Comparison


def as_json(result: Comparison) -> Json:
    metrics = [
        {
            "metric": d.series.metric,
            "source": d.series.source,
            "a": d.a,
            "b": d.b,
            **interval("difference", d.estimate),
            **{name: getattr(d, name) for name in ("verdict", "n_a", "n_b", "method", "note")},
        }
        for d in result.differences
    ]
    return {
        **asdict(result.sides),
        "n_a": result.n_a,
        "n_b": result.n_b,
        "paired": result.paired,
        "metrics": metrics,
    }


def as_text(result: Comparison) -> None:
    show(f"A: {result.sides.a}, {result.n_a:,} conversations. B: {result.sides.b}, {result.n_b:,}.")
    show(f"{wording.method_of(result)}\n")
    rows = [
        (
            d.series.title,
            d.series.format(d.a),
            d.series.format(d.b),
            d.series.format_change(d.estimate.value),
            wording.change_interval(d.series, d.estimate),
            f"{d.n_a:,} / {d.n_b:,}",
            f"{d.verdict}. {d.note}" if d.note else d.verdict,
        )
        for d in result.differences
    ]
    print_table(["", ">A", ">B", ">B − A", ">95% interval", ">n", "B is"], rows)
