"""The project's batches, as last heard of. This asks no server."""

from dataclasses import dataclass
from datetime import datetime

from pipeline.project import Project
from pipeline.store.batches import count_outcomes, read_batches


@dataclass(frozen=True)
class ListedBatch:
    id: str
    remote_id: str | None
    created_at: datetime
    status: str
    is_open: bool
    model: str
    judge_version: str
    destination: str
    requests: int
    judged: int
    failed: int
    reason: str | None


def list_batches(project: Project) -> list[ListedBatch]:
    """Newest first."""
    open_ids = {batch.id for batch in read_batches(project.store, only_open=True)}
    counts = count_outcomes(project.store)
    listed = []
    for batch in reversed(read_batches(project.store)):
        judged, failed, too_long, not_run, unread = (
            counts[batch.id, outcome]
            for outcome in ("judged", "failed", "too_long", "not_run", None)
        )
        is_open = batch.id in open_ids
        listed.append(
            ListedBatch(
                id=batch.id,
                remote_id=batch.remote_id,
                created_at=batch.created_at,
                status=batch.status if is_open or batch.closed_at else "expired",
                is_open=is_open,
                model=batch.model,
                judge_version=batch.judge_version,
                destination=batch.destination,
                requests=judged + failed + too_long + not_run + unread,
                judged=judged,
                failed=failed + too_long,
                reason=batch.reason,
            )
        )
    return listed
