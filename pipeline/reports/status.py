"""The state of a project: what it holds, its runs, its rejected rows and its spending."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from pipeline.model.filters import Filters
from pipeline.reports.summary import coverage
from pipeline.reports.view import View
from pipeline.store.conversations import count_waiting
from pipeline.store.ratings import count_unmatched, failure_reasons
from pipeline.store.runs import Spend, read_rejected, recent_runs, spend_in_all, spend_today
from pipeline.warehouse.queries.traffic import totals

LISTED_RUNS = 30
LISTED_REJECTIONS = 1_000
STALE_AFTER_DAYS = 2
DONE = "done"


def status(view: View) -> dict[str, Any]:
    project = view.project
    traffic = totals(view.warehouse, Filters())
    with project.store.read() as connection:
        rejected, rejected_rows = read_rejected(connection, LISTED_REJECTIONS)
        stored = {
            "runs": recent_runs(connection, LISTED_RUNS),
            "failures": failure_reasons(connection, project.judge_version)
            if project.judge_version
            else {},
            "rejected": rejected,
            "rejected_rows": rejected_rows,
            "unmatched_ratings": count_unmatched(connection),
            "waiting_for_messages": count_waiting(connection),
        }
    return {
        **{name: traffic[name] for name in ("conversations", "first_day", "last_day", "flagged")},
        "timezone": project.settings.timezone,
        "judge": project.settings.judge.model,
        "judge_version": project.judge_version,
        "coverage": coverage(view, Filters()),
        **stored,
        "spend": {"today": spend_today(project.store), "total": spend_in_all(project.store)},
    }


def spending_mark(view: View) -> object:
    store = view.project.store
    return store.day_of(datetime.now(UTC)), spend_today(store)


def freshness(view: View, report: Mapping[str, Any]) -> tuple[str, bool]:
    """In a sentence, and whether all is well."""
    store, now = view.project.store, datetime.now(UTC)
    age = (store.day_of(now) - report["last_day"]).days
    words = f"The newest conversation is from {_days_ago(age)}."
    last = next((run for run in report["runs"] if run["command"] == "run"), None)
    if last is None:
        return words, age <= STALE_AFTER_DAYS
    when = _days_ago((store.day_of(now) - store.day_of(last["started_at"])).days)
    result = run_result(last)
    how = "finished" if result == DONE else f"did not finish its work: {result.rstrip('.')}"
    return f"{words} The last run, {when}, {how}.", age <= STALE_AFTER_DAYS and result == DONE


def run_result(run: Mapping[str, Any]) -> str:
    if not (account := run["account"]):
        return "still running, or interrupted"
    return str(account.get("fault") or account.get("limit_reached") or DONE)


def runs_table(report: Mapping[str, Any]) -> tuple[list[str], list[list[str]]]:
    """A heading that starts with > is of a column of numbers."""
    counts = ["read", "new", "revised", "rejected", "judged", "failed"]
    zone, rows = ZoneInfo(report["timezone"]), []
    for run in report["runs"]:
        figures = [""] * (len(counts) + 1)
        if account := run["account"]:
            spend = Spend(**account["spend"])
            spent = "unknown" if spend.unpriced_calls else str(spend)
            figures = [*(f"{account[name]:,}" for name in counts), spent]
        started = f"{run['started_at'].astimezone(zone):%Y-%m-%d %H:%M}"
        rows.append([started, run["command"], *figures, run_result(run)])
    numbers = (f">{name.title()}" for name in (*counts, "spent"))
    return [f"Started ({zone.key})", "Command", *numbers, "Result"], rows


def _days_ago(days: int) -> str:
    return "today" if days <= 0 else "yesterday" if days == 1 else f"{days:,} days ago"
