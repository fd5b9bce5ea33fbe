"""The batch commands' jobs. Those for submitting by hand need neither a key nor a network."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pipeline.jobs.account import Account
from pipeline.jobs.batches.requests import drafts, record
from pipeline.jobs.batches.results import Results
from pipeline.jobs.batches.server import BatchServer
from pipeline.jobs.judging.verdicts import count_pending
from pipeline.jobs.publish import publish
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store.batches import close_batch, count_outcomes, read_batches
from pipeline.store.runs import finish_run, spend_of_run, start_run

# A day on the server, and time enough for a person to submit it and fetch the results.
BY_HAND_LASTS = timedelta(days=7)


def submit(project: Project, progress: Progress) -> Account:
    """Collects first: that frees what was set aside, and what did not run."""
    _require_judge(project)
    with (
        _job(project, "submit", progress) as (run_id, account),
        closing(BatchServer(project, run_id, account)) as server,
    ):
        server.collect(progress)
        publish(project, progress)
        for draft in drafts(project, account, progress):
            server.send(draft)
    return account


def collect(project: Project, progress: Progress) -> Account:
    with (
        _job(project, "collect", progress) as (run_id, account),
        closing(BatchServer(project, run_id, account)) as server,
    ):
        server.collect(progress)
    return account


def cancel(project: Project, ids: Sequence[str] | None, progress: Progress) -> Account:
    """By our ids or the server's. With None, every open batch."""
    known = {id_ for one in read_batches(project.store) for id_ in (one.id, one.remote_id)}
    if unknown := [id_ for id_ in ids or () if id_ not in known]:
        raise ChatgaugeError(f"There is no batch {unknown[0]}. chatgauge batch list shows them.")
    with (
        _job(project, "cancel", progress) as (run_id, account),
        closing(BatchServer(project, run_id, account)) as server,
    ):
        for batch in read_batches(project.store, only_open=True):
            if ids is not None and batch.id not in ids and batch.remote_id not in ids:
                continue
            if batch.is_by_hand:
                close_batch(project.store, batch.id, "cancelled")
                account.notices.append(
                    f"Batch {batch.id}: cancelled. If you submitted it, stop it on the server too."
                )
            else:
                server.cancel(batch)
        if not account.notices:
            account.notices.append("There was no open batch to cancel.")
    return account


def write(project: Project, path: Path, progress: Progress) -> Account:
    """What does not fit in one file goes to NAME-2, NAME-3 and so on."""
    _require_judge(project)
    with _job(project, "write", progress) as (_, account):
        publish(project, progress)
        awaited = {one.destination: one.id for one in read_batches(project.store, only_open=True)}
        for number, draft in enumerate(drafts(project, account, progress), 1):
            target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
            destination = str(target.resolve())
            if destination in awaited and target.exists():
                raise ChatgaugeError(
                    f"{target} holds batch {awaited[destination]}, which is open. Use another name."
                )
            # It gets its name only once it is recorded, or its results could not be read.
            unfinished = target.with_name(f"{target.name}.part")
            try:
                with unfinished.open("wb") as file:
                    shutil.copyfileobj(draft.file, file)
                expiry = datetime.now(UTC) + BY_HAND_LASTS
                batch = record(
                    project, draft, destination=destination, status="written", expires_at=expiry
                )
                unfinished.replace(target)
            finally:
                unfinished.unlink(missing_ok=True)
            account.submitted += len(draft.requests)
            account.notices.append(f"Batch {batch.id} is in {target}.")
    return account


def read(
    project: Project, paths: Sequence[Path], progress: Progress, *, keep_open: bool = False
) -> Account:
    """Ends the hand-written batches that the files answer: what they lack is pending again."""
    with _job(project, "read", progress) as (run_id, account):
        results = Results(project, run_id, account)
        for done, path in enumerate(paths):
            progress("Reading results", done, len(paths))
            with path.open("rb") as file:
                answers, damaged = results.save(str(path), file)
            if not answers and path.read_bytes().strip():
                fault = f"{path} holds no results of this project's batches."
                account.fault, keep_open = account.fault or fault, True
            keep_open |= bool(damaged)  # a download that was cut short can be repeated
        outcomes = count_outcomes(project.store)
        for batch in read_batches(project.store):
            is_over = not keep_open or (batch.id, None) not in outcomes
            is_answered = batch.id in results.batch_ids and batch.status != "completed"
            if batch.is_by_hand and is_answered and is_over:
                close_batch(project.store, batch.id, "completed")
    return account


@contextmanager
def _job(project: Project, name: str, progress: Progress) -> Iterator[tuple[int, Account]]:
    with project.only_run():
        run_id, account = start_run(project.store, f"batch {name}"), Account()
        try:
            yield run_id, account
        except ChatgaugeError as error:
            if account.fault:
                account.notices.append(account.fault)
            account.fault = str(error)
        publish(project, progress)
        account.pending, account.in_batches = count_pending(project)
        account.spend = spend_of_run(project.store, run_id)
        finish_run(project.store, run_id, asdict(account))


def _require_judge(project: Project) -> None:
    if project.judge_version is None:
        raise ChatgaugeError(f"No judge is set up. Set model under [judge] in {SETTINGS_FILE}.")
