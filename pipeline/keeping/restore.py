"""Puts a backup into a project, in whichever store that project's settings name."""

import os
import shutil
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path
from secrets import token_hex
from zipfile import BadZipFile, ZipFile

from sqlalchemy import select

from pipeline.jobs.erasing import erase_replaced_text, scratch_folder
from pipeline.jobs.forgetting.forget import finish_forgetting
from pipeline.jobs.forgetting.retention import apply_retention
from pipeline.jobs.publish import publish, warehouse_folder
from pipeline.keeping.backup import KEY, POLICY, STORE
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import KEY_VARIABLE, SETTINGS_FILE
from pipeline.model.progress import Progress
from pipeline.model.settings import parse_settings
from pipeline.project import Project, key_from
from pipeline.settings_file import add_missing_settings
from pipeline.store.copying import copy_store, is_in_use
from pipeline.store.database import Store
from pipeline.store.engines import sqlite
from pipeline.store.tables import key_check
from pipeline.store.tombstones import copy_tombstones, read_marks
from pipeline.warehouse.engines.files import Files


def restore(project: Project, path: Path, progress: Progress, *, replace: bool) -> list[str]:
    """Return what the user should know. Nothing changes until the backup has proved whole."""
    if not path.is_file():
        raise ChatgaugeError(f"There is no file {path}.")
    with scratch_folder(project) as scratch:
        unpacked = _unpack(path, Path(scratch))
        backup = Store(unpacked / STORE, project.settings.zone)
        try:
            notices = _restore_store(project, backup, unpacked, progress, replace=replace)
        finally:
            backup.disconnect()
        notices += _restore_settings(project, unpacked)
    restored = Project(project.folder)
    with restored.only_run():
        finish_forgetting(restored, progress)
        publish(restored, progress)
        notices += apply_retention(restored, progress)
        if replace:
            erase_replaced_text(restored)
    return notices


def _unpack(path: Path, folder: Path) -> Path:
    try:
        with ZipFile(path) as zipped:
            # Only these names, so that no archive can choose where it is written.
            extras = [name for name in (KEY, POLICY) if name in zipped.namelist()]
            zipped.extractall(folder, [STORE, SETTINGS_FILE, *extras])
    except (BadZipFile, KeyError, EOFError, NotImplementedError, zlib.error):
        raise ChatgaugeError(
            f"{path} is damaged, or is not a chatgauge backup. Nothing was changed."
        ) from None
    return folder


def _restore_store(
    project: Project, backup: Store, unpacked: Path, progress: Progress, *, replace: bool
) -> list[str]:
    with ExitStack() as stack:
        store = _present_store(project, replace=replace)
        if store:
            stack.enter_context(store.only_run())
            if not replace and is_in_use(store):
                raise ChatgaugeError(
                    f"{store.name} holds a project already. Restore into another folder, or add "
                    "--replace to erase that project and all that it gained since the backup."
                )
        notices = _keep_tombstones(store, backup)
        if store and project.settings.store.is_server:
            with backup.read() as source, store.write() as target:
                copy_store(source, target, progress)
        else:
            Files(warehouse_folder(project)).discard()
            sqlite.overwrite(project.sqlite_path, unpacked / STORE)
            sqlite.moved_marker(project.sqlite_path).unlink(missing_ok=True)
        return notices + _restore_key(project, backup, unpacked / KEY)


def _keep_tombstones(present: Store | None, backup: Store) -> list[str]:
    """What was forgotten since the backup stays forgotten. They go into the unpacked copy, so that
    an interrupted restore cannot lose them."""
    if present:
        with suppress(ChatgaugeError), present.read() as source, backup.write() as target:
            if not read_marks(source):
                return []
            if source.scalar(select(key_check.c.digest)) == target.scalar(
                select(key_check.c.digest)
            ):
                copy_tombstones(source, target)
                return []
    return ["Whatever was forgotten after this backup was made is back. Forget it again."]


def _present_store(project: Project, *, replace: bool) -> Store | None:
    """None for a file that cannot be opened, which is often the reason for restoring."""
    try:
        return project.store
    except ChatgaugeError as error:
        if project.settings.store.is_server:
            raise
        if not replace:
            raise ChatgaugeError(f"{error} To overwrite it, add --replace.") from None
        return None


def _restore_key(project: Project, backup: Store, saved: Path) -> list[str]:
    with backup.read() as connection:
        expected = connection.scalar(select(key_check.c.digest))

    def fits(secret: str) -> bool:
        return expected in (None, key_from(secret).digest("check", ""))

    path = project.key_path
    if path.exists() and fits(path.read_text(encoding="utf-8")):
        return []
    if saved.exists() and fits(saved.read_text(encoding="utf-8")):
        notices = []
        if path.exists():  # other backups may depend on it
            aside = path.rename(path.with_name(f"key-replaced-{token_hex(4)}"))
            notices.append(f"The key that was here is another one. It is now {aside}.")
        saved.chmod(0o600)
        saved.replace(path)
        return notices
    if fits(os.environ.get(KEY_VARIABLE, "")):
        return []
    return [
        "The backup does not hold the project's key. Reports work without it. "
        f"To add data, put the key in {path}, or in ${KEY_VARIABLE}."
    ]


def _restore_settings(project: Project, unpacked: Path) -> list[str]:
    """What the folder has of its own stays."""
    saved = (unpacked / SETTINGS_FILE).read_text(encoding="utf-8")
    is_own_judge = "judge" in project.settings.model_fields_set
    policy = None if is_own_judge else parse_settings(saved).judge.policy_file
    renamed = None
    if policy and not (path := project.folder / policy).exists():
        if Path(policy).name != policy or policy.startswith("."):  # an archive chooses no folder
            path = project.folder / (renamed := f"policy-{token_hex(4)}.txt")
        shutil.copyfile(unpacked / POLICY, path)
    if differing := add_missing_settings(project.folder, saved, renamed):
        return [f"{SETTINGS_FILE} keeps its own {', '.join(differing)}; the backup's differs."]
    return []
