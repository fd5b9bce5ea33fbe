"""Writes a project to one file: a zip with its store as SQLite, its settings and its key."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.settings_file import portable_settings
from pipeline.store.copying import is_in_use, snapshot

STORE, KEY, POLICY = "store.sqlite", "key", "policy.txt"


def back_up(
    project: Project, path: Path, progress: Progress, *, with_key: bool, replace: bool = False
) -> bool:
    """Return whether it holds the key. One from the environment never reaches a disk."""
    if path.is_dir() or not path.parent.is_dir():
        raise ChatgaugeError(f"Cannot write {path}. Name a file in a folder that exists.")
    if path.exists() and not replace:
        raise ChatgaugeError(f"{path} exists already. Name another file, or add --replace.")
    if not project.has_store or not is_in_use(project.store):
        raise ChatgaugeError(f"There is nothing to back up in {project.folder}.")
    files = {KEY: project.key_path} if with_key and project.key_path.exists() else {}
    if policy := project.settings.judge.policy_file:
        files[POLICY] = project.folder / policy
    # Beside the backup: that disk has room, and only there is the last step a rename.
    with TemporaryDirectory(prefix=".chatgauge-backup-", dir=path.parent) as scratch:
        files[STORE], draft = Path(scratch, STORE), Path(scratch, "backup.zip")
        snapshot(project.store, files[STORE], progress)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(
                file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as zipped:
                zipped.writestr(SETTINGS_FILE, portable_settings(project.folder))
                for name, source in files.items():
                    zipped.write(source, name)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return KEY in files
