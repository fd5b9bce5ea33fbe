from collections.abc import Sequence
from typing import Any

from pipeline.cli.accounts import rejection_lines
from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import show_coverage, show_traffic
from pipeline.jobs.account import LISTED_REJECTIONS
from pipeline.model.metric import title_of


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
        counts = ["read", "new", "revised", "rejected", "judged", "failed"]
        headings = [
            "Started (UTC)",
            "Command",
            *(f">{title_of(name)}" for name in counts),
            "Result",
        ]
        print_table(headings, (_run_row(run, counts) for run in report["runs"]))
    if report["rejected"]:
        show(f"\nRejected rows: {report['rejected']:,}")
        for line in rejection_lines(
            report["rejected_rows"][:LISTED_REJECTIONS], report["rejected"]
        ):
            show(line)


def _run_row(run: dict[str, Any], counts: Sequence[str]) -> list[str]:
    account = run["account"] or {}
    result = account.get("fault") or account.get("limit_reached") or "done"
    figures = (f"{account[name]:,}" if account else "" for name in counts)
    return [
        f"{run['started_at']:%Y-%m-%d %H:%M}",
        run["command"],
        *figures,
        result if account else "not finished",
    ]
