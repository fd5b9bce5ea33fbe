"""Keeps the alerts, and the daily sums that they are found in, beside the warehouse."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import polars as pl
from pydantic import TypeAdapter, ValidationError

from pipeline.jobs.publish import warehouse_folder
from pipeline.project import Project

T = TypeVar("T")


def remembered(
    project: Project, source: object, name: str, kind: type[T], derive: Callable[[], T]
) -> T:
    """The result is kept until `source` or the release changes."""
    path, shape = _path(project, name, source), TypeAdapter(kind)
    with suppress(OSError, ValidationError):
        return shape.validate_json(path.read_bytes())
    result = derive()
    # Pydantic's own JSON would turn an infinite bound into null.
    _keep(project, name, path, json.dumps(shape.dump_python(result), default=str).encode())
    return result


def remembered_by_day(
    project: Project,
    source: object,
    name: str,
    states: Mapping[date, str],
    derive: Callable[[Sequence[date]], pl.DataFrame],
) -> pl.DataFrame:
    """A day's rows are kept until its state changes too. `derive` gets those days; none for all."""
    path, kept = _path(project, name, source), []
    now = pl.DataFrame([*states.items()], {"day": pl.Date, "state": pl.String}, orient="row")
    with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        kept = [pl.read_parquet(path.read_bytes()).join(now, on=now.columns, how="semi")]
    missing = states.keys() - (kept[0]["day"].unique() if kept else ())
    if kept and not missing:
        return kept[0].drop("state")
    fresh = derive(sorted(missing) if len(missing) < len(states) else ())
    rows = pl.concat([*kept, fresh.join(now, on="day")])
    rows.write_parquet(content := BytesIO(), compression="lz4", statistics=False)
    _keep(project, name, path, content.getvalue())
    return rows.drop("state")


def forget_alerts(project: Project, name: str = "") -> None:
    """They name intents, which can be made of users' words."""
    for path in warehouse_folder(project).glob(f"alerts-{name}*"):
        path.unlink(missing_ok=True)


def _path(project: Project, name: str, source: object) -> Path:
    digest = sha256(repr((version("chatgauge"), source)).encode()).hexdigest()
    return warehouse_folder(project) / f"alerts-{name}-{digest}"


def _keep(project: Project, name: str, path: Path, content: bytes) -> None:
    """A reader may lack the right to write, or the room. It then derives them each time."""
    draft = path.with_name(f"alerts-{name}-{uuid4().hex}.new")
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        forget_alerts(project, name)
        draft.write_bytes(content)
        draft.replace(path)
