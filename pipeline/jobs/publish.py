"""Brings the warehouse up to date with the store, and opens it."""

from hashlib import sha256
from itertools import groupby
from pathlib import Path

from filelock import FileLock
from pydantic_core import to_json

from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store.local_judge import read_findings
from pipeline.store.snapshot import clear_dirty_days, read_all_days, read_dirty_days, read_snapshots
from pipeline.warehouse.facts import Recipe, derive_facts
from pipeline.warehouse.files import Manifest, read_manifest, switch_to, write_month
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import FORMAT


def publish(project: Project, progress: Progress = no_progress) -> Manifest:
    """Rebuild the dirty days; every day, if the warehouse is missing or the settings changed."""
    folder, store, recipe = warehouse_folder(project), project.store, _recipe(project)
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "publish.lock"):
        old = read_manifest(folder, _hash(recipe))
        months = dict(old.months) if old else {}
        with store.read() as connection:
            dirty = read_dirty_days(connection)
            if old and not dirty:
                return old
            days = sorted(set(dirty.values()) if old else read_all_days(store, connection))
            findings = read_findings(connection)
            for month, group in groupby(days, lambda day: f"{day:%Y-%m}"):
                its_days = list(group)
                progress("Publishing", days.index(its_days[0]), len(days))
                facts = (
                    derive_facts(s, recipe, findings)
                    for s in read_snapshots(store, connection, its_days)
                )
                months[month] = write_month(folder, months.get(month, {}), its_days, facts)
        manifest = switch_to(folder, _hash(recipe), months, old)
        clear_dirty_days(store, list(dirty))
    return manifest


def current_manifest(project: Project) -> Manifest:
    """What was last published. Readers do not wait for a run, unless there is nothing to read."""
    return read_manifest(warehouse_folder(project), _hash(_recipe(project))) or publish(project)


def open_warehouse(project: Project) -> Warehouse:
    return Warehouse(warehouse_folder(project), current_manifest(project))


def warehouse_folder(project: Project) -> Path:
    return project.data_folder / "warehouse"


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
