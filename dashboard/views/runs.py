"""Is the data fresh and whole, and what has it cost?"""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from dashboard.components.coverage import coverage_table
from dashboard.components.links import next_step
from dashboard.components.pending import show_pending
from dashboard.components.tables import show_table
from dashboard.components.text import counted, plain
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.reports.status import freshness, runs_table, status


def render(data: Data, filters: Filters) -> None:
    report = status(data.view)
    words, is_well = freshness(data.view, report)
    st.subheader(plain(words), anchor=False)
    if not is_well:
        next_step("Import newer conversations", "import")
    _figures(data, report)
    show_pending(data)
    if report["coverage"]:
        with st.card("The judge's coverage", caption="Each conversation is in one column."):
            coverage_table(data, report["coverage"], filters=Filters())
    if failures := report["failures"]:
        with st.card("Why the judge failed", caption="Each is tried in three runs at most."):
            rows = [[reason, f"{count:,}"] for reason, count in failures.items()]
            show_table(["Reason", ">Conversations"], rows, "failures")
    if rejected := report["rejected_rows"]:
        with st.card(
            f"{counted(report['rejected'], 'row')} could not be read",
            caption="Mend the file and import it again: what is known is not added twice.",
        ):
            rows = [[row.file, row.line or "", row.cause] for row in rejected]
            with st.container(height=300 if len(rows) > 8 else "content", border=False):
                show_table(["File", ">Row", "Cause"], rows, "rejected rows")
    with st.card("Recent runs and imports"):
        show_table(*runs_table(report), "runs")


def _figures(data: Data, report: Mapping[str, Any]) -> None:
    today, total = report["spend"]["today"], report["spend"]["total"]
    budget = data.project.settings.judge.daily_budget_usd
    waiting = report["unmatched_ratings"]
    cards = [
        ("Conversations", f"{report['conversations']:,}", f"since {report['first_day']:%b %d, %Y}"),
        (
            "Rejected rows",
            f"{report['rejected']:,}",
            f"{counted(waiting, 'rating')} with no conversation yet" if waiting else "",
        ),
        *(
            (
                title,
                "Unknown" if spend.unpriced_calls else str(spend),
                f"{counted(spend.calls, 'call')}{limit}",
            )
            for title, spend, limit in (
                ("Spent today", today, f"; the budget is ${budget:,.2f}"),
                ("Spent in all", total, ""),
            )
        ),
    ]
    with st.grid(len(cards), min_column_width=150, border=True) as grid:
        for title, value, detail in cards:
            with grid.cell():
                st.metric(title, plain(value))
                st.caption(plain(detail))
