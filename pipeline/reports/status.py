"""The state of a project: what it holds, its runs, its rejected rows and its spending."""

from typing import Any

from pipeline.model.filters import Filters
from pipeline.reports.summary import coverage
from pipeline.reports.view import View
from pipeline.store.conversations import count_waiting
from pipeline.store.ratings import count_unmatched, failure_reasons
from pipeline.store.runs import read_rejected, recent_runs, spend_in_all, spend_today
from pipeline.warehouse.queries.traffic import totals

LISTED_RUNS = 10
LISTED_REJECTIONS = 1_000


def status(view: View) -> dict[str, Any]:
    project = view.project
    traffic = totals(view.warehouse, Filters())
    with project.store.read() as connection:
        rejected, rejected_rows = read_rejected(connection, LISTED_REJECTIONS)
        stored = {
            "runs": recent_runs(connection, LISTED_RUNS),
            "failures": failure_reasons(connection, project.judge_version),
            "rejected": rejected,
            "rejected_rows": rejected_rows,
            "unmatched_ratings": count_unmatched(connection),
            "waiting_for_messages": count_waiting(connection),
        }
    return {
        **{name: traffic[name] for name in ("conversations", "first_day", "last_day", "flagged")},
        "judge": project.settings.judge.model,
        "judge_version": project.judge_version,
        "coverage": coverage(view, Filters()),
        **stored,
        "spend": {"today": spend_today(project.store), "total": spend_in_all(project.store)},
    }
