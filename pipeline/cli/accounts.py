"""The short account that ends a run or an import."""

from collections.abc import Sequence

from pipeline.cli.output import say, show
from pipeline.jobs.account import Account
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project


def print_run(project: Project, account: Account) -> None:
    _print_rows(account)
    show(
        f"Judged {account.judged:,}, failed {account.failed:,}, pending {account.pending:,}; "
        f"spent {account.spend}."
    )
    _raise_fault(account)
    if account.limit_reached:
        show(f"Today's {account.limit_reached}. Run again tomorrow, or raise it in chatgauge.toml.")
    if account.failed:
        show("chatgauge status says why the judge failed. The next run tries those again.")
    if not project.judge_version:
        show(
            "No judge is set up. For scores, set model under [judge] in chatgauge.toml "
            "(chatgauge init writes one)."
        )
    show(f"Next: {project.command('dashboard')}")


def print_import(account: Account) -> None:
    _print_rows(account)
    _raise_fault(account)
    if account.unmatched:
        show(
            f"{account.unmatched:,} match no conversation yet. "
            "They are kept, and attach when it arrives."
        )


def rejection_lines(rows: Sequence[Rejected], count: int) -> list[str]:
    lines = [f"{row.file}, line {row.line}: {row.cause}" for row in rows]
    if count > len(rows):
        lines.append(f"And {count - len(rows):,} more: chatgauge status --json lists them.")
    return lines


def _print_rows(account: Account) -> None:
    for line in rejection_lines(account.first_rejected, account.rejected):
        say(line)
    show(
        f"Read {account.read:,}: {account.new:,} new, {account.revised:,} revised, "
        f"{account.duplicates:,} already known, {account.rejected:,} rejected."
    )


def _raise_fault(account: Account) -> None:
    if account.fault:
        raise ChatgaugeError(f"{account.fault}.")
