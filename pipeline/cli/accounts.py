"""The short account that ends a run or an import."""

from collections.abc import Sequence

from pipeline.cli.output import say, show
from pipeline.jobs.account import Account
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.reports import wording


def print_run(project: Project, account: Account) -> None:
    _print(account, wording.run_account(account))
    if not project.judge_version:
        show(
            "No judge is set up. For scores, set model under [judge] in chatgauge.toml "
            "(chatgauge init writes one)."
        )
    show(f"Next: {project.command('dashboard')}")


def print_import(account: Account) -> None:
    _print(account, wording.rows_account(account))


def rejection_lines(rows: Sequence[Rejected], count: int) -> list[str]:
    lines = list(map(str, rows))
    if count > len(rows):
        lines.append(f"And {count - len(rows):,} more: chatgauge export rejected FILE lists them.")
    return lines


def _print(account: Account, lines: Sequence[str]) -> None:
    for line in rejection_lines(account.first_rejected, account.rejected):
        if line != account.fault:
            say(line)
    for line in lines:
        show(line)
    if account.fault:
        raise ChatgaugeError(account.fault)
