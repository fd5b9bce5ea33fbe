"""What the harness's commands print."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pipeline.cli.output import print_json, print_table, say, show
from pipeline.jobs.account import Account
from pipeline.jobs.harness.estimate import Estimate
from pipeline.model.errors import ChatgaugeError
from pipeline.model.harness import Goldset
from pipeline.reports.harness import wording
from pipeline.reports.harness.goldsets import Listed
from pipeline.reports.harness.report import HarnessReport

LISTED_FLIPS = 5


def print_report(report: HarnessReport, as_json: bool) -> None:
    if as_json:
        print_json(vars(report) | {"goldset": _goldset(report.goldset)})
        return
    for line in (wording.headline(report), wording.scope(report), *wording.gaps(report)):
        show(line)
    first = report.variants[0].name
    tables = {
        "Variants, with what their answers cost when first asked": wording.variants_table(report),
        "Agreement with people": wording.agreement_table(report),
        f"Differences from {first}": wording.differences_table(report),
        "Does confidence predict being right?": wording.confidence_table(report.scores),
    }
    for title, (headings, rows) in tables.items():
        if rows:
            show(f"\n{title}")
            print_table(headings, rows)
    if report.flips:
        show(f"\nFlipped: {len(report.flips):,}. The Harness page and --json have them all.")
    for flip in sorted(report.flips, key=lambda flip: flip.change)[:LISTED_FLIPS]:
        people = ", ".join(flip.people)
        show(f"{flip.conversation_id}, {flip.metric} ({flip.change}). People: {people}")
        show(f"  {first}: {flip.first_value}. {flip.first_reason}")
        show(f"  {flip.variant}: {flip.value}. {flip.reason}")


def say_account(account: Account) -> None:
    say(f"This run made {account.spend.calls:,} calls and spent {account.spend}.")
    if account.fault:
        raise ChatgaugeError(f"The harness stopped. {account.fault}.")
    if account.limit_reached:
        say(
            f"Stopped short: {account.limit_reached}, with {account.pending:,} answers pending. "
            "Run it again tomorrow, or with a higher --budget or --call-limit. "
            "What was answered is not paid for again."
        )


def enforce(
    report: HarnessReport, min_kappa: float | None, min_exact: float | None, variant: str | None
) -> None:
    if min_kappa is None and min_exact is None:
        return
    if any(math.isnan(least or 0) for least in (min_kappa, min_exact)):
        raise ChatgaugeError("A threshold must be a number.")
    if found := wording.shortfalls(report, min_kappa, min_exact, variant):
        raise ChatgaugeError("\n  ".join(["The thresholds are not met.", *found]))
    say("The thresholds are met.")


def print_estimate(estimate: Estimate, as_json: bool) -> None:
    if as_json:
        print_json(asdict(estimate))
        return
    usages = [*estimate.variants.items(), ("In all", estimate.total)]
    headings = ["Variant", ">Calls", ">Tokens in", ">Tokens out", ">Cost"]
    print_table(headings, ([name, *wording.usage(used)] for name, used in usages))
    show("Nothing was asked. Cached replies, retries and a model's hidden reasoning are left out.")
    if estimate.needs_call_limit:
        show(f"That passes today's call limit: add --call-limit {estimate.needs_call_limit}")
    if estimate.needs_budget_usd:
        show(f"That passes today's budget: add --budget {estimate.needs_budget_usd}")


def print_goldsets(listed: Sequence[Listed], as_json: bool) -> None:
    rows = [
        _goldset(one.goldset) | {"variants": [v.name for v in one.run.variants] if one.run else []}
        for one in listed
    ]
    if as_json:
        print_json(rows)
    elif not rows:
        show("There are no goldsets. Make one with chatgauge harness freeze NAME.")
    else:
        print_table(
            ["Goldset", "Frozen (UTC)", ">Conversations", ">Labels", "Metrics", "Latest run"],
            (
                [
                    row["name"],
                    f"{row['frozen_at']:%Y-%m-%d}",
                    f"{row['conversations']:,}",
                    f"{row['labels']:,}",
                    ", ".join(row["metrics"]),
                    ", ".join(row["variants"]) or "none",
                ]
                for row in rows
            ),
        )


def _goldset(goldset: Goldset) -> dict[str, Any]:
    return vars(goldset) | {"metrics": [metric.name for metric in goldset.metrics]}
