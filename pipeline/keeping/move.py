"""Moves a project's store from SQLite to PostgreSQL."""

from pipeline.model.database_url import database_url, secrets_in
from pipeline.model.engine_settings import DatabaseSettings
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.settings_file import save_store_address
from pipeline.store.copying import copy_store, is_in_use
from pipeline.store.database import Store
from pipeline.store.engines.sqlite import moved_marker


def move_store(
    project: Project, address: DatabaseSettings | None, progress: Progress, *, replace: bool = False
) -> str:
    """To `address`, or else to the one in the settings. Return the name of the new store."""
    if not project.has_store or not project.sqlite_path.exists() or project.has_moved:
        raise ChatgaugeError(
            f"There is no SQLite store in use in {project.folder}. "
            "To go from one server to another, use backup and restore."
        )
    wanted, zone = address or project.settings.store, project.settings.zone
    if not wanted.is_server:
        raise ChatgaugeError("Give the URL of the PostgreSQL database, or --url-env.")
    url = database_url(None if address else "store", wanted.url, wanted.url_env)
    if address and address.url and secrets_in(url):
        raise ChatgaugeError(
            "This URL holds a password, which would be written to the settings. "
            "Put the URL in an environment variable, and name that with --url-env."
        )
    source, target = Store(project.sqlite_path, zone), Store(url, zone)
    # The write lock keeps a label from reaching the old store after it was read.
    with source.only_run(), target.only_run(), source.write() as old:
        if not replace and is_in_use(target):
            raise ChatgaugeError(
                f"{target.name} holds a project already. "
                "Name an empty database, or add --replace to erase that project."
            )
        with target.write() as new:
            copy_store(old, new, progress)
        if address:
            save_store_address(project.folder, address)
        moved_marker(project.sqlite_path).touch()
    return target.name
