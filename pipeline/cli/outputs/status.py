from typing import Any

from pipeline.cli.accounts import rejection_lines
from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import show_coverage, show_traffic
from pipeline.jobs.account import LISTED_REJECTIONS
from pipeline.reports.status import runs_table


def as_text(report: dict[str, Any]) -> None:
    show_traffic(report)
    show(f"Judge: {report['judge'] or 'none; set model under [judge] in chatgauge.toml'}.")
    show(f"Spent today {report['spend']['today']}; in all {report['spend']['total']}.")
    show_coverage(report["coverage"])
    for reason, count in report["failures"].items():
        show(f"Failed on {count:,}: {reason}")
    if report["unmatched_ratings"]:
        show(f"{report['unmatched_ratings']:,} ratings wait for their conversation.")
    if report["waiting_for_messages"]:
        show(f"{report['waiting_for_messages']:,} conversations have details but no messages yet.")
    if report["runs"]:
        show()
        print_table(*runs_table(report))
    if report["rejected"]:
        show(f"\nRejected rows: {report['rejected']:,}")
        for line in rejection_lines(
            report["rejected_rows"][:LISTED_REJECTIONS], report["rejected"]
        ):
            show(line)
