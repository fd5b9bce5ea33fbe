"""The daily job."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from pipeline.jobs.account import LISTED_REJECTIONS, Account
from pipeline.jobs.intents import assign_intents
from pipeline.jobs.load import load_files
from pipeline.jobs.publish import open_warehouse, publish
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store.runs import finish_run, read_rejected, spend_of_run, start_run
from pipeline.warehouse.queries.judge_queue import judge_queue


def run(
    project: Project,
    files: Sequence[Path] = (),
    *,
    relearn_intents: bool = False,
    progress: Progress = no_progress,
) -> Account:
    """Each step picks up what is outstanding in the store, so a killed run needs only a rerun."""
    with project.only_run():
        run_id = start_run(project.store, "run")
        account = Account()
        vars(account).update(load_files(project, files, run_id, progress))
        with project.store.read() as connection:
            _, account.first_rejected = read_rejected(connection, LISTED_REJECTIONS, run_id)
        assign_intents(project, progress, relearn=relearn_intents)
        publish(project, progress)
        _judge_sample(project, run_id, account, progress)
        if account.read and account.rejected == account.read:
            account.fault = (
                "No line could be read. chatgauge expects JSON Lines in UTF-8: one object with "
                '"messages" on each line'
            )
        account.spend = spend_of_run(project.store, run_id)
        finish_run(project.store, run_id, asdict(account))
    return account


def _judge_sample(project: Project, run_id: int, account: Account, progress: Progress) -> None:
    if project.judge_version is None:
        return
    queue = judge_queue(open_warehouse(project), project.judge_version)
    if queue.is_empty():
        return
    # Imported here: the LLM client takes a second to load, and many runs never call it.
    from pipeline.jobs.judging import Judging

    try:
        Judging(project, run_id, account, progress).judge(queue.iter_rows(), queue.height)
    finally:
        publish(project, progress)
