"""A stand-in for a project, on which the real steps of a run can be taken without effect."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.jobs.publish import warehouse_folder
from pipeline.model.engine_settings import DatabaseSettings
from pipeline.project import Project
from pipeline.store.rehearsal import Rehearsal


@contextmanager
def rehearsal(project: Project) -> Iterator[Project]:
    """The store may be large, so its writes are rolled back. The warehouse is small, and copied."""
    with ExitStack() as stack:
        stand_in = copy(project)
        # A server's tables cannot be rolled back, so the stand-in derives files of its own.
        stand_in.settings = project.settings.model_copy(update={"warehouse": DatabaseSettings()})
        stand_in.data_folder = Path(stack.enter_context(TemporaryDirectory(prefix="chatgauge-")))
        if project.has_store:
            stack.enter_context(project.only_run())
            if project.key_path.exists():
                stand_in.key = project.key
            stand_in.store = stack.enter_context(closing(Rehearsal(project.store)))
            if warehouse_folder(project).exists():
                shutil.copytree(warehouse_folder(project), warehouse_folder(stand_in))
        yield stand_in
