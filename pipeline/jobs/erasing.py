"""Removes from the disks what has been deleted or replaced, on any engine."""

from shutil import rmtree
from tempfile import TemporaryDirectory

from pipeline.jobs.alert_cache import forget_alerts
from pipeline.jobs.publish import PUBLISH_LOCK, storage_of, warehouse_folder
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.store import search
from pipeline.store.engines import sqlite
from pipeline.store.tombstones import end_steps
from pipeline.warehouse.engines.files import Files

_SCRATCH = "scratch-"


def scratch_folder(project: Project) -> TemporaryDirectory[str]:
    """For a copy of the store. Should a kill leave it behind, erasing finds it here."""
    return TemporaryDirectory(prefix=_SCRATCH, dir=project.data_folder)


def erase_scratch_folders(project: Project) -> None:
    for folder in project.data_folder.glob(f"{_SCRATCH}*"):
        rmtree(folder)


def erase_replaced_text(project: Project) -> None:
    """Publish first. Every engine keeps old rows a while, for open readers or as free space."""
    with project.store.lock(PUBLISH_LOCK):
        is_erased = storage_of(project).erase_replaced()
        if project.settings.warehouse.is_server:
            Files(warehouse_folder(project)).discard()
    forget_alerts(project)
    erase_scratch_folders(project)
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
