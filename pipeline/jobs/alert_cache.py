"""Keeps the alerts beside the warehouse manifest that they were derived from."""

import json
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from typing import TypeVar
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError

from pipeline.jobs.publish import warehouse_folder
from pipeline.project import Project

T = TypeVar("T")


def remembered(
    project: Project, source: object, name: str, kind: type[T], derive: Callable[[], T]
) -> T:
    """The result is kept until `source`, the settings or the release changes."""
    sources = (version("chatgauge"), source, project.settings.model_dump_json())
    digest = sha256(repr(sources).encode()).hexdigest()
    path = warehouse_folder(project) / f"alerts-{name}-{digest}.json"
    shape = TypeAdapter(kind)
    with suppress(OSError, ValidationError):
        return shape.validate_json(path.read_bytes())
    result = derive()
    # A reader may lack the right to write. It then derives them each time.
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        forget_alerts(project, name)
        draft = path.with_name(f"alerts-{name}-{uuid4().hex}.new")
        # Pydantic's own JSON would turn an infinite bound into null.
        draft.write_text(json.dumps(shape.dump_python(result), default=str), encoding="utf-8")
        draft.replace(path)
    return result


def forget_alerts(project: Project, name: str = "") -> None:
    """They name intents, which can be made of users' words."""
    for path in warehouse_folder(project).glob(f"alerts-{name}*"):
        path.unlink(missing_ok=True)
