"""Drops the text of old conversations, and keeps all that trends are made of."""

from datetime import UTC, datetime, timedelta

from pipeline.jobs.erasing import erase_replaced_text
from pipeline.jobs.publish import publish
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store import erasing
from pipeline.store.database import IDS_PER_QUERY
from pipeline.store.tombstones import leave_step, read_steps

# Rewriting the files takes time in step with the whole store, so a large one waits for a week.
REWRITE_AFTER = timedelta(days=6, hours=20)
SMALL_STORE = 20_000  # conversations
LARGE_SHARE = 0.1  # of them, expiring at once


def apply_retention(project: Project, progress: Progress) -> list[str]:
    """Also finish any erasing that was left undone. Return what the user should know."""
    dropped = _expire(project, progress)
    notices = [f"Dropped {_text_of(project, dropped)}."] if dropped else []
    if _is_rewrite_due(project, dropped):
        if cutoff := _cutoff(project):
            with project.store.write() as connection:
                erasing.expire_stray_notes(connection, cutoff)
        publish(project, progress)
        progress("Rewriting the files", 0, 1)
        try:
            erase_replaced_text(project)
        except ChatgaugeError as error:  # the next run tries again
            notices.append(str(error))
    return notices


def forecast_retention(project: Project) -> list[str]:
    due = _count_due(project)
    return [f"A run would drop {_text_of(project, due)}."] if due else []


def _expire(project: Project, progress: Progress) -> int:
    cutoff, total = _cutoff(project), _count_due(project)
    if not (cutoff and total):
        return 0
    for done in range(0, total, IDS_PER_QUERY):
        progress("Dropping old text", done, total)
        with project.store.write() as connection:
            ids = erasing.with_text_before(connection, cutoff, IDS_PER_QUERY)
            erasing.expire_text(project.store, connection, ids)
            leave_step(connection, "expired")
    project.reread_exemplars()
    publish(project, progress)
    return total


def _is_rewrite_due(project: Project, dropped: int) -> bool:
    with project.store.read() as connection:
        steps = read_steps(connection)
        if "disks" in steps or "expired" not in steps:
            return "disks" in steps
        if datetime.now(UTC) - steps["expired"] >= REWRITE_AFTER:
            return True
        stored = erasing.count_conversations(connection)
    return stored <= SMALL_STORE or dropped >= LARGE_SHARE * stored


def _cutoff(project: Project) -> datetime | None:
    """A day expires as a whole, since it is sampled as a whole."""
    if (days := project.settings.privacy.retention_days) is None:
        return None
    store = project.store
    return store.span_of(store.day_of(datetime.now(UTC)) - timedelta(days))[0]


def _count_due(project: Project) -> int:
    if (cutoff := _cutoff(project)) is None:
        return 0
    with project.store.read() as connection:
        return erasing.count_with_text_before(connection, cutoff)


def _text_of(project: Project, count: int) -> str:
    return (
        f"the text of {count:,} conversation{'s' * (count > 1)}, as privacy.retention_days is "
        f"{project.settings.privacy.retention_days}"
    )
