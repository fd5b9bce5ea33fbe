"""Writes chatgauge.toml. What the user wrote there, comments included, is kept."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit

from pipeline.model.database_url import without_secrets
from pipeline.model.engine_settings import DatabaseSettings
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.source_settings import SourceSettings
from pipeline.project import Project
from pipeline.saving import save_whole


def write_settings_template(folder: Path) -> Path:
    path = folder / SETTINGS_FILE
    if path.exists():
        raise ChatgaugeError(f"{path} exists already, and was left as it is.")
    save_whole(path, (files("pipeline") / "settings_template.toml").read_bytes())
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


def draft_with_judge(project: Project, **settings: object) -> Project:
    document = _read(project.folder)
    _put(document.setdefault("judge", tomlkit.table()), settings)
    return Project(project.folder, tomlkit.dumps(document))


def save_judge_settings(folder: Path, **settings: object) -> None:
    with _editing(folder, "judge") as judge:
        _put(judge, settings)


def _put(section: Any, settings: Mapping[str, object]) -> None:
    """None takes a setting out."""
    for name, value in settings.items():
        if value is None:
            section.pop(name, None)
        else:
            section[name] = value


def save_store_address(folder: Path, address: DatabaseSettings) -> None:
    with _editing(folder, "store") as store:
        for name, value in address:
            if value:
                store[name] = value
            else:
                store.pop(name, None)


def portable_settings(folder: Path) -> str:
    """The settings without what is secret, or would lead a copy to the original's servers."""
    document = _read(folder)
    for section in ("store", "warehouse", "cluster"):
        document.pop(section, None)
    document.get("alerts", {}).pop("urls", None)
    if "url" in (source := document.get("source", {})):
        source["url"] = without_secrets(source["url"])
    # A line that is commented out may hold an old password.
    lines = tomlkit.dumps(document).splitlines(keepends=True)
    return "".join(line for line in lines if not re.match(r"\s*#.*://", line))


def add_missing_settings(folder: Path, text: str, policy_file: str | None) -> list[str]:
    """Add the sections of `text` that the folder lacks. Return those that it sets otherwise."""
    own, given = _read(folder), tomlkit.parse(text)
    if policy_file:
        given.get("judge")["policy_file"] = policy_file  # type: ignore[index]
    present = {name: value for name, value in own.unwrap().items() if value != {}}
    missing = {name: value for name, value in given.items() if name not in present}
    if missing:
        own.update(missing)
        _write(folder, own if (folder / SETTINGS_FILE).exists() else given)
    portable = tomlkit.parse(portable_settings(folder)).unwrap()
    return [name for name, value in given.unwrap().items() if value and value != portable.get(name)]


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
    save_whole(folder / SETTINGS_FILE, text.encode())
