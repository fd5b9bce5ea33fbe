"""A stand-in for a project, on which the real steps of a run can be taken without effect."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.jobs.erasing import erase_scratch_folders, scratch_folder
from pipeline.jobs.publish import PUBLISH_LOCK, warehouse_folder
from pipeline.model.engine_settings import DatabaseSettings
from pipeline.project import Project
from pipeline.store.rehearsal import Rehearsal


@contextmanager
def rehearsal(project: Project) -> Iterator[Project]:
    with ExitStack() as stack:
        stand_in = copy(project)
        # The stand-in must not publish to a server, so it derives files of its own.
        stand_in.settings = project.settings.model_copy(update={"warehouse": DatabaseSettings()})
        if not project.has_store:
            stand_in.data_folder = Path(stack.enter_context(TemporaryDirectory()))
            yield stand_in
            return
        stack.enter_context(project.only_run())
        erase_scratch_folders(project)
        stand_in.data_folder = Path(stack.enter_context(scratch_folder(project)))
        if project.key_path.exists():
            stand_in.key = project.key
        store = Rehearsal(project.store, stand_in.sqlite_path)
        stand_in.store = stack.enter_context(closing(store))
        if warehouse_folder(project).exists():
            with project.store.lock(PUBLISH_LOCK):  # a publisher deletes files
                shutil.copytree(warehouse_folder(project), warehouse_folder(stand_in))
        yield stand_in
