"""Picks the judge's exemplars. Each change is a new judge version, so they change seldom."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from pipeline.jobs.publish import open_warehouse
from pipeline.judge.exemplars import spread, within_tokens
from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import NOT_APPLICABLE
from pipeline.project import Project
from pipeline.store import exemplars as stored
from pipeline.warehouse.queries.lessons import exemplar_candidates

PER_METRIC = 8
# Short of a week by some hours, or a daily job that starts a minute early would wait a day more.
REFRESH_AFTER = timedelta(days=6, hours=20)


def maintain_exemplars(project: Project) -> None:
    """Refresh them weekly. In between, only drop those whose label no longer stands."""
    with project.store.read() as connection:
        picked_at, current = stored.last_picked(connection), stored.read_exemplars(connection)
    if picked_at is None or datetime.now(UTC) - picked_at >= REFRESH_AFTER:
        refresh_exemplars(project)
        return
    labels = exemplar_candidates(
        open_warehouse(project), project.metrics, {one.conversation_id for one in current}
    )
    standing = set(labels.select("conversation_id", "metric", "value").iter_rows())
    if stale := [x for x in current if (x.conversation_id, x.metric, x.value) not in standing]:
        with project.store.write() as connection:
            stored.drop_exemplars(connection, stale)
    project.reread_exemplars()


def refresh_exemplars(project: Project) -> None:
    """The newest ratings, by the facts as published."""
    metrics = {metric.name: metric for metric in project.base_rubric.metrics}
    candidates = exemplar_candidates(open_warehouse(project), metrics)
    with project.store.read() as connection:
        if candidates.is_empty() and stored.last_picked(connection) is None:
            return  # a dry run copies the store if anything writes
    now = datetime.now(UTC)
    with project.store.write() as connection:
        removed = stored.read_removed(connection)
        usable = (
            SimpleNamespace(**row)
            for row in candidates.iter_rows(named=True)
            if row["conversation_id"] not in removed
            and not (row["value"] == NOT_APPLICABLE and metrics[row["metric"]].scale)
        )
        rows = [
            {**vars(one), "position": position, "picked_at": now}
            for position, one in enumerate(spread(usable, PER_METRIC))
        ]
        stored.replace_exemplars(connection, rows)
        picked = stored.read_exemplars(connection)
        kept = within_tokens(picked, project.settings.judge.exemplar_tokens)
        stored.drop_exemplars(connection, [one for one in picked if one not in kept])
    project.reread_exemplars()


def remove_exemplar(project: Project, id_: str) -> None:
    """It is not picked again, and its place stays empty until the next refresh."""
    with project.store.write() as connection:
        its = [one for one in stored.read_exemplars(connection) if one.conversation_id == id_]
        if not its:
            raise ChatgaugeError(f"{id_} is not an exemplar. chatgauge exemplars list names them.")
        stored.drop_exemplars(connection, its)
        stored.set_removed(connection, id_, True)
    project.reread_exemplars()


def allow_exemplar(project: Project, id_: str) -> None:
    with project.store.write() as connection:
        if id_ not in stored.read_removed(connection):
            raise ChatgaugeError(f"{id_} was not removed from the exemplars.")
        stored.set_removed(connection, id_, False)
