"""The short account that ends a run or an import."""

from collections.abc import Sequence

from pipeline.cli.output import say, show
from pipeline.jobs.account import Account
from pipeline.jobs.judging.forecast import Forecast
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.reports import wording


def print_run(project: Project, account: Account) -> None:
    _print(account, [*wording.run_account(account), *_held(account)])
    if not project.judge_version:
        show(
            "No judge is set up. For scores, set model under [judge] in chatgauge.toml "
            "(chatgauge init writes one)."
        )
    show(f"Next: {project.command('dashboard')}")


def print_dry_run(project: Project, account: Account, forecast: Forecast) -> None:
    say("Dry run: nothing was stored and no LLM was called.")
    judging = forecast.lines() if project.judge_version else ["No judge is set up: 0 calls, $0.00."]
    for rejected in account.first_rejected:
        if str(rejected) != account.fault:
            say(str(rejected))
    _show(account, [*(wording.rows_account(account) if account.read else []), *judging])


def print_batch(account: Account, sent: str) -> None:
    """`sent` is the verb for requests that left, if the command sends any."""
    s = "" if account.submitted == 1 else "s"
    requests = [f"{sent} {account.submitted:,} request{s}."] if sent else []
    _print(account, [*requests, *wording.judge_account(account), *_held(account)])


def print_import(account: Account) -> None:
    _print(account, wording.rows_account(account))


def rejection_lines(rows: Sequence[Rejected], count: int) -> list[str]:
    lines = list(map(str, rows))
    if count > len(rows):
        lines.append(f"And {count - len(rows):,} more: chatgauge export rejected FILE lists them.")
    return lines


def _held(account: Account) -> list[str]:
    if not account.in_batches:
        return []
    why = " Until collected, each counts at the most it can cost." if account.limit_reached else ""
    return [f"Open batches hold {account.in_batches:,} of those pending.{why}"]


def _print(account: Account, lines: Sequence[str]) -> None:
    for line in rejection_lines(account.first_rejected, account.rejected):
        if line != account.fault:
            say(line)
    _show(account, lines)


def _show(account: Account, lines: Sequence[str]) -> None:
    for notice in account.notices:
        say(notice)
    for line in lines:
        show(line)
    if account.fault:
        raise ChatgaugeError(account.fault)
