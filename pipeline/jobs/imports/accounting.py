"""What every import does around its saving: it keeps out the forgotten, and counts each row."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from typing import TypeVar

from pipeline.ingest.items import SetAside
from pipeline.jobs.account import LISTED_REJECTIONS, Account
from pipeline.jobs.forgetting.gate import FORGOTTEN
from pipeline.jobs.forgetting.marks import Tombstones
from pipeline.model.conversation import Rejected
from pipeline.project import Project
from pipeline.store.runs import clear_rejected, finish_run, save_rejected, start_run

T = TypeVar("T")


def admit(
    project: Project, rows: Iterable[T | Rejected | SetAside], id_of: Callable[[T], str]
) -> tuple[list[T], list[Rejected | SetAside]]:
    """The whole file is read before anything is written, so a broken file changes nothing."""
    good: list[T] = []
    others: list[Rejected | SetAside] = []
    for row in rows:
        if isinstance(row, Rejected | SetAside):
            others.append(row)
        else:
            good.append(row)
    key = project.key
    with project.store.read() as connection:
        tombstones = Tombstones(connection, key)
    kept = [row for row in good if not tombstones.has_id(id_of(row))]
    return kept, others + [SetAside(FORGOTTEN)] * (len(good) - len(kept))


def record_import(
    project: Project,
    command: str,
    file: str,
    good_rows: int,
    others: Sequence[Rejected | SetAside],
    save: Callable[[Account], None],
) -> Account:
    run_id = start_run(project.store, command)
    rejected = [replace(row, file=file) for row in others if isinstance(row, Rejected)]
    account = Account(read=good_rows + len(rejected), rejected=len(rejected))
    account.first_rejected = rejected[:LISTED_REJECTIONS]
    account.set_aside = dict(Counter(row.what for row in others if isinstance(row, SetAside)))
    clear_rejected(project.store, file)
    save_rejected(project.store, run_id, rejected)
    save(account)
    account.duplicates = good_rows - account.new - account.revised
    if rejected and not (good_rows or FORGOTTEN in account.set_aside):
        account.fault = f"No row of {file} could be read."
    finish_run(project.store, run_id, asdict(account))
    return account
