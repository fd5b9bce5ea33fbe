from typing import Any

from pipeline.analysis.estimates import Estimate
from pipeline.cli.output import counted, print_table, show
from pipeline.model.metric import title_of
from pipeline.reports.summary import CELL_STATUSES

Json = dict[str, Any]


def interval(name: str, estimate: Estimate) -> Json:
    return {name: estimate.value, "low": estimate.low, "high": estimate.high}


def show_traffic(report: dict[str, Any]) -> None:
    if report["conversations"]:
        show(
            f"{counted(report['conversations'], 'conversation')} from {report['first_day']} to "
            f"{report['last_day']}; {report['flagged']:,} flagged."
        )
    else:
        show("No conversations here. Add some with chatgauge run FILE.")


def show_coverage(coverage: dict[str, dict[str, int]]) -> None:
    if coverage:
        show()
        rows = (
            [title_of(name), *(f"{n:,}" for n in cells.values())]
            for name, cells in coverage.items()
        )
        print_table(["Judge's coverage", *(f">{title_of(s)}" for s in CELL_STATUSES)], rows)
