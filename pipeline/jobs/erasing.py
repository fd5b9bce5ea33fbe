"""Removes from the disks what has been deleted or replaced, on any engine."""

from pipeline.jobs.alert_cache import forget_alerts
from pipeline.jobs.publish import PUBLISH_LOCK, storage_of, warehouse_folder
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.store import search
from pipeline.store.engines import sqlite
from pipeline.store.tombstones import end_steps
from pipeline.warehouse.engines.files import Files


def erase_replaced_text(project: Project) -> None:
    """Publish first. Every engine keeps old rows a while, for open readers or as free space."""
    with project.store.lock(PUBLISH_LOCK):
        is_erased = storage_of(project).erase_replaced()
        if project.settings.warehouse.is_server:
            Files(warehouse_folder(project)).discard()
    forget_alerts(project)
    is_erased &= search.erase_unindexed(project.store)
    if project.settings.store.is_server and project.has_moved:
        sqlite.delete(project.sqlite_path)  # the copy from before the move has the old text too
    if not (project.store.erase_replaced() and is_erased):
        raise ChatgaugeError(
            "The change is made, but another program is reading the database, so the old text is "
            "still on disk. Close that program and run this command again."
        )
    with project.store.write() as connection:
        end_steps(connection, "disks", "expired")
