"""Options that several commands share."""

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.names import PROJECT_VARIABLE

if TYPE_CHECKING:
    from pipeline.project import Project
    from pipeline.reports.view import View


ProjectOption = Annotated[
    Path | None,
    typer.Option(
        "--project",
        metavar="DIR",
        file_okay=False,
        help=f"The project's folder. Default: ${PROJECT_VARIABLE}, else the current folder.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FromOption = Annotated[
    datetime | None,
    typer.Option("--from", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The first day."),
]
ToOption = Annotated[
    datetime | None,
    typer.Option("--to", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The last day."),
]


def project_folder(context: typer.Context, option: Path | None) -> Path:
    """`--project` may stand before the command or after it."""
    return Path(option or context.obj or os.environ.get(PROJECT_VARIABLE) or ".")


def open_project(context: typer.Context, option: Path | None) -> "Project":
    from pipeline.project import Project

    return Project(project_folder(context, option))


def open_existing(context: typer.Context, option: Path | None) -> "Project":
    if not (folder := project_folder(context, option)).is_dir():
        raise ChatgaugeError(f"There is no project at {folder}.")
    return open_project(context, option)


def open_view(context: typer.Context, option: Path | None) -> "View":
    from pipeline.reports.view import View

    return View(open_existing(context, option))


def date_filters(first: datetime | None, last: datetime | None) -> Filters:
    if first and last and first > last:
        raise typer.BadParameter("--from is after --to.")
    return Filters(first.date() if first else None, last.date() if last else None)
