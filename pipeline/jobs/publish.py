"""Brings the warehouse up to date with the store, and opens it."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from secrets import token_hex

from pydantic_core import to_json
from sqlalchemy import Connection

from pipeline.model.database_url import database_url
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store.local_judge import read_findings
from pipeline.store.publications import project_id, read_stamps, save_stamps
from pipeline.store.snapshot import clear_dirty_days, read_all_days, read_dirty_days, read_snapshots
from pipeline.warehouse.derive.facts import Recipe, derive_facts
from pipeline.warehouse.engines.files import DamagedWarehouse, Files
from pipeline.warehouse.engines.storage import server_at
from pipeline.warehouse.reader import Manifest, Month, Storage, Warehouse
from pipeline.warehouse.tables import FORMAT

PUBLISH_LOCK = "publish"


def publish(project: Project, progress: Progress = no_progress) -> Manifest:
    """Rebuild the dirty days; every day, if the warehouse is missing or the settings changed."""
    with project.store.lock(PUBLISH_LOCK):
        try:
            return _publish(project, progress)
        except DamagedWarehouse:
            return _publish(project, progress)


def current_manifest(project: Project) -> Manifest:
    """What was last published. Readers do not wait for a run, unless there is nothing to read."""
    manifest = _usable_manifest(project, storage_of(project))
    if manifest and (project.settings.store.is_server or project.settings.warehouse.is_server):
        # Another machine may have published since, or to another place.
        with project.store.read() as connection:
            is_behind = manifest.stamps != read_stamps(connection)
        return publish(project) if is_behind else manifest
    return manifest or publish(project)


def open_warehouse(project: Project) -> Warehouse:
    return storage_of(project).open(current_manifest(project))


def storage_of(project: Project) -> Storage:
    if not (settings := project.settings.warehouse).is_server:
        return Files(warehouse_folder(project))
    warehouse_folder(project).mkdir(exist_ok=True)  # alerts are still kept there
    url = database_url("warehouse", settings.url, settings.url_env)
    return server_at(url, project.metrics.values(), partial(project_id, project.store))


def warehouse_folder(project: Project) -> Path:
    return project.data_folder / "warehouse"


def _publish(project: Project, progress: Progress) -> Manifest:
    store, storage = project.store, storage_of(project)
    old = _usable_manifest(project, storage)
    with store.read() as connection:
        dirty, stamps = read_dirty_days(connection), read_stamps(connection)
        if old and not dirty and old.stamps == stamps:
            return old
        if old:
            days = {*dirty.values(), *(day for day, _ in old.stamps.items() ^ stamps.items())}
        else:
            days = read_all_days(store, connection)
        changed = {day: token_hex(6) for day in {*dirty.values()} | days - stamps.keys()}
        new = Manifest(recipe=_hash(_recipe(project)), stamps=stamps | changed)
        manifest = storage.replace(old, new, _months(project, connection, sorted(days), progress))
    save_stamps(store, changed)
    clear_dirty_days(store, list(dirty))
    if project.settings.warehouse.is_server:
        # Files from before the server would pass for current, should it be given up.
        Files(warehouse_folder(project)).discard()
    return manifest


def _months(
    project: Project, connection: Connection, days: Sequence[date], progress: Progress
) -> Iterator[Month]:
    recipe, findings = _recipe(project), read_findings(connection)
    for _, group in groupby(days, lambda day: (day.year, day.month)):
        its_days = list(group)
        progress("Publishing", days.index(its_days[0]), len(days))
        snapshots = read_snapshots(project.store, connection, its_days)
        yield its_days, (derive_facts(snapshot, recipe, findings) for snapshot in snapshots)


def _usable_manifest(project: Project, storage: Storage) -> Manifest | None:
    manifest = storage.read_manifest()
    return manifest if manifest and manifest.recipe == _hash(_recipe(project)) else None


def _recipe(project: Project) -> Recipe:
    return Recipe(
        project.settings.timezone,
        project.metrics,
        project.base_version,
        project.settings.judge.model,
        [metric.name for metric in project.judged_metrics],
        project.settings.judge.daily_sample,
    )


def _hash(recipe: Recipe) -> str:
    return sha256(to_json([FORMAT, recipe])).hexdigest()
