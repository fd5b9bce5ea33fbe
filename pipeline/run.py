"""The daily job."""

from collections.abc import Sequence
from dataclasses import asdict

from pipeline.ingest.sources import Source
from pipeline.jobs.account import Account
from pipeline.jobs.intents import assign_intents
from pipeline.jobs.load import load
from pipeline.jobs.publish import open_warehouse, publish
from pipeline.model.progress import Progress, no_progress
from pipeline.prepare.workers import PROCESSES_FROM_BYTES
from pipeline.project import Project
from pipeline.store.intents import latest_intent_model
from pipeline.store.runs import (
    clear_rejected,
    finish_run,
    read_cursor,
    save_cursor,
    spend_of_run,
    start_run,
)
from pipeline.warehouse.queries.judge_queue import judge_queue


def run(
    project: Project,
    sources: Sequence[Source] = (),
    *,
    relearn_intents: bool = False,
    progress: Progress = no_progress,
) -> Account:
    """Each step picks up what is outstanding in the store, so a killed run needs only a rerun."""
    with project.only_run():
        run_id = start_run(project.store, "run")
        if not sources and project.settings.source.is_sql:
            account = _load_from_sql(project, run_id, progress)
        else:
            account = load(project, sources, run_id, progress)
        assign_intents(project, progress, relearn=relearn_intents)
        publish(project, progress)
        _judge_sample(project, run_id, account, progress)
        _name_topics(project, run_id, account)
        account.spend = spend_of_run(project.store, run_id)
        finish_run(project.store, run_id, asdict(account))
    return account


def _load_from_sql(project: Project, run_id: int, progress: Progress) -> Account:
    from pipeline.ingest.tables.sql import SqlSource

    query = SqlSource(project.settings, project.folder, read_cursor(project.store))
    # Its size is unknown, so it is taken to be large. Its name holds the run, since rows are
    # numbered anew each time and an earlier run's rejected rows are not read again.
    source = Source(f"{query.name}, run {run_id}", PROCESSES_FROM_BYTES, lambda _: query.items())
    account = load(project, [source], run_id, progress)
    if account.fault:
        clear_rejected(project.store, source.name)  # the next run reads the same rows again
    else:
        save_cursor(project.store, query.cursor)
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
        Judging(project, run_id, account, progress).judge(queue)
    finally:
        publish(project, progress)


def _name_topics(project: Project, run_id: int, account: Account) -> None:
    with project.store.read() as connection:
        model = latest_intent_model(connection)
    if project.judge_version and model and model.wants_names and not account.fault:
        from pipeline.jobs.topic_naming import name_topics

        name_topics(project, run_id)
