"""The daily job."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict

from pipeline.alerting.sending import raise_alerts
from pipeline.ingest.sources import Source
from pipeline.jobs.account import Account
from pipeline.jobs.forgetting.retention import apply_retention, forecast_retention
from pipeline.jobs.forgetting.sweep import sweep
from pipeline.jobs.intents.assigning import assign_intents
from pipeline.jobs.intents.naming import name_topics
from pipeline.jobs.judging.exemplars import maintain_exemplars
from pipeline.jobs.judging.forecast import Forecast, forecast
from pipeline.jobs.judging.scoring import Judging
from pipeline.jobs.judging.verdicts import unasked_queue
from pipeline.jobs.load import load
from pipeline.jobs.local_judge import score_locally, update_local_judge
from pipeline.jobs.publish import publish
from pipeline.jobs.rehearsal import rehearsal
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress, no_progress
from pipeline.prepare.workers import PROCESSES_FROM_BYTES
from pipeline.project import Project
from pipeline.store.batches import held_by_batches, read_batches
from pipeline.store.intents import latest_intent_model
from pipeline.store.runs import (
    clear_rejected,
    finish_run,
    read_cursor,
    save_cursor,
    spend_of_run,
    start_run,
)


def run(
    project: Project,
    sources: Sequence[Source] = (),
    *,
    relearn_intents: bool = False,
    judge: bool = True,
    progress: Progress = no_progress,
) -> Account:
    """Each step picks up what is outstanding in the store, so a killed run needs only a rerun."""
    with project.only_run():
        run_id = start_run(project.store, "run")
        account = _load(project, sources, run_id, progress)
        sweep(project, progress)
        assign_intents(project, progress, relearn=relearn_intents)
        score_locally(project, progress)
        publish(project, progress)
        maintain_exemplars(project)
        try:
            if judge and project.judge_version:
                _judge(project, run_id, account, progress)
        except ChatgaugeError:  # a judge that stays broken must not keep old text
            apply_retention(project, progress)
            raise
        update_local_judge(project, progress)
        # Last, so that an old file's conversations get their scores before they lose their text.
        account.notices += apply_retention(project, progress)
        may_have_expired = account.pending and project.settings.privacy.retention_days
        if project.judge_version and (not judge or may_have_expired):
            account.pending = unasked_queue(project).height
        with project.store.read() as connection:
            account.in_batches = len(held_by_batches(connection))
        account.pending += account.in_batches
        account.notices += raise_alerts(project)
        account.spend = spend_of_run(project.store, run_id)
        finish_run(project.store, run_id, asdict(account))
    return account


def rehearse(
    project: Project, sources: Sequence[Source] = (), progress: Progress = no_progress
) -> tuple[Account, Forecast]:
    """What `run` would read, and then ask of the judge. The project is left as it was."""
    with rehearsal(project) as stand_in:
        account = Account()
        if sources or project.settings.source.is_sql:
            account = _load(stand_in, sources, start_run(stand_in.store, "run"), progress)
        publish(stand_in, progress)
        maintain_exemplars(stand_in)
        account.notices += forecast_retention(stand_in)
        return account, forecast(stand_in)


def _load(project: Project, sources: Sequence[Source], run_id: int, progress: Progress) -> Account:
    if not sources and project.settings.source.is_sql:
        return _load_from_sql(project, run_id, progress)
    return load(project, sources, run_id, progress)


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


def _judge(project: Project, run_id: int, account: Account, progress: Progress) -> None:
    batch_fault = _collect_batches(project, run_id, account, progress)
    _judge_sample(project, run_id, account, progress)
    _name_topics(project, run_id, account)
    account.fault = account.fault or batch_fault


def _collect_batches(
    project: Project, run_id: int, account: Account, progress: Progress
) -> str | None:
    """Return the fault, if any: a batch that failed is no reason to leave today's work undone."""
    if all(batch.is_by_hand for batch in read_batches(project.store, only_open=True)):
        return None
    from pipeline.jobs.batches.server import BatchServer

    collected = Account(notices=account.notices)
    with closing(BatchServer(project, run_id, collected)) as server:
        server.collect(progress)
    publish(project, progress)
    account.judged, account.failed = collected.judged, collected.failed
    return collected.fault


def _judge_sample(project: Project, run_id: int, account: Account, progress: Progress) -> None:
    queue = unasked_queue(project)
    if queue.is_empty():
        return
    try:
        Judging(project, run_id, account, progress).judge(queue)
    finally:
        publish(project, progress)


def _name_topics(project: Project, run_id: int, account: Account) -> None:
    with project.store.read() as connection:
        model = latest_intent_model(connection)
    if model and model.wants_names and not account.fault:
        name_topics(project, run_id)
