"""Writes chatgauge.toml. What the user wrote there, comments included, is kept."""

from importlib.resources import files
from pathlib import Path

import tomlkit

from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.source_settings import SourceSettings


def write_settings_template(folder: Path) -> Path:
    path = folder / SETTINGS_FILE
    if path.exists():
        raise ChatgaugeError(f"{path} exists already, and was left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes((files("pipeline") / "settings_template.toml").read_bytes())
    return path


def save_table_layout(folder: Path, settings: SourceSettings) -> None:
    path = folder / SETTINGS_FILE
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    layout = settings.model_dump(
        mode="json", include={"day_first", "columns", "roles"}, exclude_defaults=True
    )
    document.setdefault("source", tomlkit.table()).update(layout)
    path.write_text(tomlkit.dumps(document), encoding="utf-8")
