"""Keeps the local judge in step with the ratings, and has it score every conversation."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import polars as pl
from sqlalchemy import Row

from pipeline.jobs.publish import open_warehouse, publish
from pipeline.learn.conduct import Conduct, conduct_of
from pipeline.learn.local_judge import LocalJudge
from pipeline.model.local_judge import FEWEST_RATINGS, Finding
from pipeline.model.measures import Measures
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store import local_judge as stored
from pipeline.store.erasing import any_expired, count_conversations
from pipeline.store.model_sources import record_sources
from pipeline.store.snapshot import mark_all_dirty
from pipeline.warehouse.queries.lessons import count_lessons, lessons
from pipeline.warehouse.reader import Warehouse

BATCH_ROWS = 2_000
# Each new version scores the whole history. Waiting for this much news keeps that cost in step.
RELEARN_AFTER_CHANGE = 0.25
MOST_RESCORED_FOR_A_LABEL = 1_000


def update_local_judge(
    project: Project, progress: Progress = no_progress, *, relearn: bool = False
) -> None:
    """Learn from the facts as published, if there is enough that is new; then score and publish."""
    warehouse = open_warehouse(project)
    counts = _counts(project, warehouse)
    with project.store.read() as connection:
        model = stored.read_local_model(connection)
    is_due = relearn or _has_changed(model.counts if model else {}, counts)
    if is_due and (counts or model):
        progress("Teaching the local judge", 0, 1)
        _learn(project, warehouse, counts)
    score_locally(project, progress)
    publish(project, progress)


def is_worth_relearning(project: Project, new_labels: int) -> bool:
    with project.store.read() as connection:
        conversations = count_conversations(connection) if new_labels else 0
    return 0 < conversations <= new_labels * MOST_RESCORED_FOR_A_LABEL


def score_locally(project: Project, progress: Progress) -> None:
    with project.store.read() as connection:
        model = stored.read_local_model(connection)
        total = stored.count_unscored(connection, model.id) if model and model.weights else 0
    if model is None or not total:
        return
    judge = LocalJudge.from_bytes(model.weights)
    for done in range(0, total, BATCH_ROWS):
        progress("Scoring locally", done, total)
        with project.store.read() as connection:
            rows = stored.read_unscored(connection, model.id, BATCH_ROWS)
        if rows:
            scores = judge.score(_conducts(rows))
            with project.store.write() as connection:
                stored.save_local_scores(project.store, connection, model.id, rows, scores)


def _counts(project: Project, warehouse: Warehouse) -> dict[str, int]:
    """A metric's values are in its key: with other values it is another metric."""
    return {
        repr((name, by_people, project.metrics[name].values)): ratings
        for name, by_people, ratings in count_lessons(warehouse).iter_rows()
        if ratings >= FEWEST_RATINGS
    }


def _has_changed(before: Mapping[str, int], now: Mapping[str, int]) -> bool:
    return before.keys() != now.keys() or any(
        abs(now[key] / count - 1) >= RELEARN_AFTER_CHANGE for key, count in before.items()
    )


def _learn(project: Project, warehouse: Warehouse, counts: Mapping[str, int]) -> None:
    # Imported here: most runs learn nothing, and scipy's solvers are slow to load.
    from pipeline.learn.imitate import Lesson, imitate

    store, ratings = project.store, lessons(warehouse)
    rated = sorted(set(ratings["conversation_id"]))
    with store.read() as connection:
        rows = stored.read_conducts(connection, rated)
    ids = pl.DataFrame({"conversation_id": [row.id for row in rows]}, {"conversation_id": str})
    ratings = ratings.join(ids.with_row_index("row"), on="conversation_id").sort("row")
    groups = ratings.unique("row", maintain_order=True)["user_key"].to_numpy()
    lesson = (
        imitate(_conducts(rows), groups, ratings, project.metrics) if rows else Lesson(None, [], [])
    )
    with store.write() as connection:
        lost = _scored(stored.read_findings(connection)) - _scored(lesson.findings)
        if len(rows) < len(rated) and lost & project.metrics.keys():
            # Its lessons have expired. Falling silent would take its past scores out of the trends.
            stored.keep_local_model(connection, counts)
            return
        weights = lesson.judge.to_bytes() if lesson.judge else None
        if not record_sources(connection, "local", [row.id for row in rows] if weights else []):
            return
        model_id = stored.replace_local_model(connection, counts, lesson.findings, weights)
        if weights:
            stored.save_local_scores(store, connection, model_id, rows, lesson.scores)
        else:
            stored.clear_local_scores(store, connection)
        if any_expired(connection):  # their days get no new scores, but do get the new findings
            mark_all_dirty(store, connection)


def _scored(findings: Sequence[Finding]) -> set[str]:
    return {finding.metric for finding in findings if finding.speaks or finding.calibrates}


def _conducts(rows: Sequence[Row[Any]]) -> list[Conduct]:
    return [conduct_of(row.messages, cast(Measures, row)) for row in rows]
