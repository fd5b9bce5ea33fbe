"""The commands that change a project."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.options import ProjectOption, open_project, open_view, project_folder
from pipeline.model.errors import ChatgaugeError


class Importable(StrEnum):
    labels = "labels"
    verdicts = "verdicts"
    surveys = "surveys"
    intents = "intents"


def init(context: typer.Context, project: ProjectOption = None) -> None:
    """Write a commented chatgauge.toml."""
    from pipeline.settings_file import write_settings_template

    path = write_settings_template(project_folder(context, project))
    print(f"Wrote {path}. Next: chatgauge run YOUR_FILE")


def run(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Files, folders or patterns. With none, the SQL source is read."),
    ] = None,
    relearn_intents: Annotated[
        bool, typer.Option("--relearn-intents", help="Learn intents afresh, and reassign all.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print calls, tokens and dollars; change nothing.")
    ] = False,
    no_judge: Annotated[
        bool, typer.Option("--no-judge", help="Leave the sample pending, as for chatgauge batch.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """The daily job: read, de-identify, measure, judge and publish."""
    if dry_run and no_judge:
        raise typer.BadParameter("--dry-run prices the judging that --no-judge leaves out.")
    from pipeline.prepare.workers import head_start

    context.with_resource(head_start(files or []))
    from pipeline.cli.accounts import print_dry_run, print_run
    from pipeline.cli.output import progress_display
    from pipeline.ingest.sources import find_sources
    from pipeline.run import rehearse
    from pipeline.run import run as daily_job

    opened = open_project(context, project)
    sources = find_sources(files or [], opened.settings)
    if dry_run:
        with progress_display() as progress:
            account, forecast = rehearse(opened, sources, progress)
        print_dry_run(opened, account, forecast)
        return
    with progress_display() as progress:
        account = daily_job(
            opened, sources, relearn_intents=relearn_intents, judge=not no_judge, progress=progress
        )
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


def remask(context: typer.Context, project: ProjectOption = None) -> None:
    """Apply today's [privacy] settings to what is already stored."""
    from pipeline.cli.output import counted, progress_display
    from pipeline.jobs.remask import remask as mask_again

    opened = open_view(context, project).project
    with progress_display() as progress:
        changed = mask_again(opened, progress)
    print(f"Masked again: {counted(changed, 'conversation')} changed.")


def rename_intent(
    context: typer.Context,
    old: Annotated[list[str], typer.Argument(help="One intent, or several to merge.")],
    new: str,
    project: ProjectOption = None,
) -> None:
    """Rename an intent. Intents that get the same name are merged."""
    from pipeline.cli.output import progress_display, show
    from pipeline.jobs.intents.edits import rename_intents

    opened = open_view(context, project).project
    with progress_display() as progress:
        rename_intents(opened, old, new, progress)
    show(f"{', '.join(old)}: now {new}.")
