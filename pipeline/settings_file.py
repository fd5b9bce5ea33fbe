"""Writes chatgauge.toml. What the user wrote there, comments included, is kept."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.source_settings import SourceSettings
from pipeline.project import Project


def write_settings_template(folder: Path) -> Path:
    path = folder / SETTINGS_FILE
    if path.exists():
        raise ChatgaugeError(f"{path} exists already, and was left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes((files("pipeline") / "settings_template.toml").read_bytes())
    return path


def save_table_layout(folder: Path, settings: SourceSettings) -> None:
    layout = settings.model_dump(
        mode="json", include={"day_first", "columns", "roles"}, exclude_defaults=True
    )
    with _editing(folder, "source") as source:
        source.update(layout)


def draft_project(project: Project, name: str, fields: Mapping[str, object]) -> Project:
    """The project as it would be with this metric saved. Raises if it could not be."""
    document = _read(project.folder)
    _put_metric(document, name, fields)
    return Project(project.folder, tomlkit.dumps(document))


def save_metric(project: Project, name: str, fields: Mapping[str, object]) -> None:
    """It is scored from now on, whether or not [judge] lists the metrics."""
    scored = [metric.name for metric in draft_project(project, name, fields).base_rubric.metrics]
    _put_metric(document := _read(project.folder), name, fields)
    _write(project.folder, document)
    if name not in scored:
        save_judge_settings(project.folder, metrics=[*scored, name])


def save_judge_settings(folder: Path, **settings: str | Sequence[str]) -> None:
    with _editing(folder, "judge") as judge:
        judge.update(settings)


def _put_metric(document: tomlkit.TOMLDocument, name: str, fields: Mapping[str, object]) -> None:
    metrics = document.setdefault("metrics", tomlkit.table(is_super_table=True))
    spelt = next((key for key in metrics if key.lower() == name), name)
    metrics[spelt] = {field: value for field, value in fields.items() if value}


@contextmanager
def _editing(folder: Path, section: str) -> Iterator[Any]:
    document = _read(folder)
    yield document.setdefault(section, tomlkit.table())
    _write(folder, document)


def _read(folder: Path) -> tomlkit.TOMLDocument:
    path = folder / SETTINGS_FILE
    return tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")


def _write(folder: Path, document: tomlkit.TOMLDocument) -> None:
    text = tomlkit.dumps(document)
    Project(folder, text)  # settings that cannot be read would lock the user out of every page
    (folder / SETTINGS_FILE).write_text(text, encoding="utf-8")
