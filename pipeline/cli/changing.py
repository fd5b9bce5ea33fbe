"""The commands that change a project."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.options import ProjectOption, open_project, project_folder
from pipeline.model.errors import ChatgaugeError


class Importable(StrEnum):
    labels = "labels"
    verdicts = "verdicts"
    surveys = "surveys"
    intents = "intents"


def init(context: typer.Context, project: ProjectOption = None) -> None:
    """Write a commented chatgauge.toml."""
    from pipeline.project import write_settings_template

    path = write_settings_template(project_folder(context, project))
    print(f"Wrote {path}. Next: chatgauge run YOUR_FILE.jsonl")


def run(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Files, folders or patterns. With none, the SQL source is read."),
    ] = None,
    relearn_intents: Annotated[
        bool, typer.Option("--relearn-intents", help="Learn intents afresh, and reassign all.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """The daily job: read, de-identify, measure, judge and publish."""
    from pipeline.cli.accounts import print_run
    from pipeline.cli.output import progress_display
    from pipeline.ingest.sources import find_sources
    from pipeline.run import run as daily_job

    opened = open_project(context, project)
    sources = find_sources(files or [], opened.settings)
    with progress_display() as progress:
        account = daily_job(opened, sources, relearn_intents=relearn_intents, progress=progress)
    print_run(opened, account)


def import_(
    context: typer.Context,
    what: Importable,
    file: Annotated[Path, typer.Argument(help="CSV, TSV, XLSX, Parquet or JSON Lines.")],
    random: Annotated[
        bool, typer.Option("--random", help="The labelled conversations are a random sample.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """Import labels, another judge's verdicts, surveys or intents."""
    if random and what is not Importable.labels:
        raise typer.BadParameter("--random is for labels only.")
    if not file.is_file():
        raise ChatgaugeError(f"There is no file {file}.")
    from pipeline.cli.accounts import print_import
    from pipeline.cli.output import progress_display
    from pipeline.jobs.imports import import_intents, import_labels, import_surveys, import_verdicts

    opened = open_project(context, project)
    with progress_display() as progress:
        if what is Importable.labels:
            account = import_labels(opened, file, progress, random=random)
        else:
            jobs = {
                "verdicts": import_verdicts,
                "surveys": import_surveys,
                "intents": import_intents,
            }
            account = jobs[what](opened, file, progress)
    print_import(account)
