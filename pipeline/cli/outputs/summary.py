from typing import Any

from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json, interval, show_coverage, show_traffic
from pipeline.cli.outputs.corrected import corrected_json, show_corrected
from pipeline.reports import wording

LISTED_INTENTS = 10


def as_json(report: Json) -> Json:
    metrics = [
        {
            "metric": figure.series.metric,
            "source": figure.series.source,
            "n": figure.estimate.n,
            **interval("mean", figure.estimate),
            "of_all_traffic": figure.series.of_all_traffic,
            "change": figure.change
            and {**interval("difference", figure.change), "verdict": figure.verdict},
            "note": figure.note,
            "corrected": corrected_json(report["corrected"].get(figure.series.metric))
            if figure.series.source == "judge"
            else None,
        }
        for figure in report["metrics"]
    ]
    return {**{k: v for k, v in report.items() if k != "corrected"}, "metrics": metrics}


def as_text(report: dict[str, Any]) -> None:
    show_traffic(report)
    if not report["conversations"]:
        return
    show()
    rows = [
        (
            figure.series.title,
            figure.series.format(figure.estimate.value),
            wording.interval(figure.series, figure.estimate),
            f"{figure.estimate.n:,}",
            f"{figure.series.format_change(figure.change.value)}, {figure.verdict}"
            if figure.change
            else "",
        )
        for figure in report["metrics"]
    ]
    has_change = any(row[-1] for row in rows)
    print_table(["", ">Mean", ">95% interval", ">n", "From previous period" * has_change], rows)
    show_corrected([figure.series for figure in report["metrics"]], report["corrected"])
    show_coverage(report["coverage"])
    show()
    largest = list(report["intents"].items())[:LISTED_INTENTS]
    print_table(
        ["Intent", ">Share"], ((i, f"{n / report['conversations']:.1%}") for i, n in largest)
    )
