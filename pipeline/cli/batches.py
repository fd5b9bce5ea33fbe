"""The `chatgauge batch` commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.options import JsonOption, ProjectOption, open_existing
from pipeline.model.errors import ChatgaugeError

if TYPE_CHECKING:
    from pipeline.jobs.account import Account
    from pipeline.project import Project

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def batch(context: typer.Context, project: ProjectOption = None) -> None:
    """Judge through the Batch API: half the price, and results within a day."""
    context.obj = project or context.obj


@app.command()
def submit(context: typer.Context, project: ProjectOption = None) -> None:
    """Collect what has ended, then send what is pending."""
    opened = open_existing(context, project)
    from pipeline.jobs.batches import commands as batches

    _do(opened, batches.submit, sent="Submitted", then="batch collect")


@app.command()
def collect(context: typer.Context, project: ProjectOption = None) -> None:
    """Save the results of batches that have ended. chatgauge run does so too."""
    opened = open_existing(context, project)
    from pipeline.jobs.batches import commands as batches

    _do(opened, batches.collect)


@app.command("list")
def list_(context: typer.Context, json: JsonOption = False, project: ProjectOption = None) -> None:
    """List the batches as last heard of, newest first."""
    from pipeline.cli.output import print_json, print_table, show
    from pipeline.jobs.batches.listing import list_batches

    opened = open_existing(context, project)
    listed, zone = list_batches(opened), opened.settings.zone
    if json:
        print_json(listed)
    elif not listed:
        show("There are no batches.")
    else:
        headings = ["Batch", "Made", "Status", ">Requests", ">Judged", ">Failed", "Note"]
        rows = [
            [
                one.id,
                f"{one.created_at.astimezone(zone):%Y-%m-%d %H:%M}",
                one.status,
                *(f"{count:,}" for count in (one.requests, one.judged, one.failed)),
                one.reason or one.remote_id or one.destination,
            ]
            for one in listed
        ]
        print_table(headings, rows)


@app.command()
def cancel(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(help="As chatgauge batch list shows.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every open batch.")] = False,
    project: ProjectOption = None,
) -> None:
    """Stop batches. What they finished is kept, and the rest is pending again."""
    if bool(ids) == every:
        raise typer.BadParameter("Give the ids of batches, or --all.")
    opened = open_existing(context, project)
    from pipeline.jobs.batches import commands as batches

    _do(opened, partial(batches.cancel, ids=ids or None))


@app.command()
def write(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The request file, in JSON Lines.")],
    project: ProjectOption = None,
) -> None:
    """Write what is pending as a request file, to submit by hand."""
    if not file.parent.is_dir():
        raise ChatgaugeError(f"There is no folder {file.parent}.")
    opened = open_existing(context, project)
    from pipeline.jobs.batches import commands as batches

    _do(opened, partial(batches.write, path=file), sent="Wrote", then="batch read RESULTS…")


@app.command()
def read(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="A batch's output file and error file.")],
    keep_open: Annotated[
        bool, typer.Option("--keep-open", help="More results will follow: keep holding the rest.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """Save the results of a batch that was submitted by hand."""
    if missing := [file for file in files if not file.is_file()]:
        raise ChatgaugeError(f"There is no file {missing[0]}.")
    opened = open_existing(context, project)
    from pipeline.jobs.batches import commands as batches

    _do(opened, partial(batches.read, paths=files, keep_open=keep_open))


def _do(project: "Project", job: Callable[..., "Account"], sent: str = "", then: str = "") -> None:
    from pipeline.cli.accounts import print_batch
    from pipeline.cli.output import progress_display, show

    with progress_display() as progress:
        account = job(project, progress=progress)
    print_batch(account, sent)
    if account.submitted:
        show(f"Next: {project.command(then)}")
