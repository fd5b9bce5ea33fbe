"""What the judge has yet to be asked, and the saving of what it answered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import polars as pl
from sqlalchemy import Connection

from pipeline.jobs.publish import open_warehouse
from pipeline.judge.rubric import Rubric
from pipeline.judge.scorer import Scorecard
from pipeline.model.conversation import Message
from pipeline.model.metric import NOT_APPLICABLE
from pipeline.model.rating import MAX_FAILED_RUNS, Rating, Selection
from pipeline.project import Project
from pipeline.store.batches import held_by_batches
from pipeline.store.conversations import read_conversation
from pipeline.store.database import Store
from pipeline.store.exemplars import record_shown
from pipeline.store.ratings import llm_versions, read_ratings, register_judge, save_ratings
from pipeline.warehouse.queries.judge_queue import judge_queue


@dataclass(frozen=True)
class Task:
    conversation_id: str
    revision: int
    selection: Selection
    rubric: Rubric  # with only the metrics that are open, so that none is paid for twice
    messages: Sequence[Message]


def unasked_queue(project: Project) -> pl.DataFrame:
    """The judge's queue as last published, less what open batches hold."""
    queue = judge_queue(open_warehouse(project), str(project.judge_version))
    with project.store.read() as connection:
        return queue.filter(~pl.col("id").is_in(list(held_by_batches(connection))))


def count_pending(project: Project) -> tuple[int, int]:
    """Conversations that await the judge, and how many of those are in open batches."""
    with project.store.read() as connection:
        held = len(held_by_batches(connection))
    return held + (unasked_queue(project).height if project.judge_version else 0), held


def open_tasks(project: Project, queue: pl.DataFrame) -> Iterator[Task]:
    """From the rows of `judge_queue`, read from the store one at a time."""
    rubrics: dict[frozenset[str], Rubric] = {}
    version = project.judge_version
    with project.store.read() as connection:
        any_llm, held = llm_versions(connection), held_by_batches(connection)
    for id_, selection in queue.iter_rows():
        with project.store.read() as connection:
            stored, ratings = (
                read_conversation(connection, id_),
                read_ratings(connection, [id_], "judge"),
            )
        if stored is None or id_ in held:
            continue
        # A bridge is there to ask again what an earlier version answered.
        counts = {version} if selection == "bridge" else any_llm
        settled = {
            r.metric
            for r in ratings
            if r.revision == stored.revision
            and r.judge_version in counts
            and (
                r.status != "failed"
                or (r.judge_version == version and r.failed_runs >= MAX_FAILED_RUNS)
            )
        }
        if names := frozenset(metric.name for metric in project.judged_metrics) - settled:
            rubric = rubrics.setdefault(names, project.rubric.only(names))
            yield Task(id_, stored.revision, selection, rubric, stored.messages)


def register_configured_judge(project: Project) -> None:
    version, model = str(project.judge_version), str(project.settings.judge.model)
    with project.store.write() as connection:
        register_judge(connection, version, model, project.base_rubric.messages([]))
        shown = {one.conversation_id for one in project.rubric.exemplars}
        record_shown(project.store, connection, version, str(project.base_version), shown)


def save_verdicts(project: Project, task: Task, card: Scorecard, model: str, version: str) -> None:
    with project.store.write() as connection:
        write_verdicts(project.store, connection, task, card, model, version)


def write_verdicts(
    store: Store, connection: Connection, task: Task, card: Scorecard, model: str, version: str
) -> None:
    earlier = {
        rating.metric: rating
        for rating in read_ratings(connection, [task.conversation_id], "judge")
        if rating.judge_version == version and rating.revision >= task.revision
    }
    ratings, why_not = [], card.fault.reason if card.fault else None
    for metric in task.rubric.metrics:
        before, answer = earlier.get(metric.name), card.answers.get(metric.name)
        if before and (before.status != "failed" or before.revision > task.revision):
            continue
        applies = answer is not None and answer.value != NOT_APPLICABLE
        ratings.append(
            Rating(
                conversation_id=task.conversation_id,
                metric=metric.name,
                source="judge",
                rater=model,
                judge_version=version,
                revision=task.revision,
                status="scored" if applies else "not_applicable" if answer else "failed",
                value=answer.value if answer and applies else None,
                fine_value=answer.fine_value if answer else None,
                confidence=answer.confidence if answer else None,
                reason=answer.reasoning if answer else why_not,
                turn=answer.turn if answer else None,
                flaw=answer.flaw if answer else None,
                selection=task.selection,
                failed_runs=(before.failed_runs if before else 0) + (answer is None),
                rated_at=datetime.now(UTC),
            )
        )
    save_ratings(store, connection, ratings)
