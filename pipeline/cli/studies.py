"""`chatgauge study`: blind pairwise studies, from design to recorded decision."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import study_design
from pipeline.cli.options import JsonOption, ProjectOption, open_view
from pipeline.model.errors import ChatgaugeError

app = typer.Typer(no_args_is_help=True, help="Blind pairwise studies.", rich_markup_mode=None)
app.command()(study_design.create)
app.command()(study_design.prompts)

NewFile = Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)]
Reason = Annotated[str, typer.Option(help="Why, for the record.")]


@app.command("list")
def list_(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """List the studies."""
    from pipeline.cli.outputs.studies import print_list
    from pipeline.reports.studies.blind import list_studies

    print_list(list_studies(open_view(context, project).project), as_json)


@app.command()
def show(
    context: typer.Context, name: str, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """Show an open study's checklist, or a closed one's result."""
    from pipeline.cli.outputs.studies import print_study

    print_study(open_view(context, project), name, as_json)


@app.command()
def workbook(
    context: typer.Context,
    name: str,
    file: NewFile,
    evaluator: Annotated[str, typer.Option(help="Put in this person's answers so far.")] = "",
    project: ProjectOption = None,
) -> None:
    """Write a blinded .xlsx for an outside evaluator."""
    from pipeline.reports.studies.blind import blinded_workbook

    _write(file, ".xlsx", blinded_workbook(open_view(context, project).project, name, evaluator))


@app.command("import")
def import_(
    context: typer.Context,
    name: str,
    file: Annotated[Path, typer.Argument(dir_okay=False)],
    evaluator: Annotated[str, typer.Option(help="Default: the name in the workbook.")] = "",
    project: ProjectOption = None,
) -> None:
    """Take back a filled-in workbook, and list what it still lacks."""
    from pipeline.cli import output
    from pipeline.jobs.studies.evaluating import import_workbook

    opened = open_view(context, project).project
    person, cases, problems = import_workbook(opened, name, file, evaluator)
    output.show(f"Saved {person}'s answers on {cases:,} cases.")
    output.show("\n".join(["Not handed in yet:", *problems]) if problems else "They are handed in.")


@app.command()
def judge(context: typer.Context, name: str, project: ProjectOption = None) -> None:
    """Have the LLM judge take each case in both orders. It is reported apart from people."""
    from pipeline.cli import output
    from pipeline.jobs.studies.judging import judge_study

    with output.progress_display() as progress:
        done, total = judge_study(open_view(context, project).project, name, progress)
    if done < total:
        raise ChatgaugeError(
            f"The judge gave {done:,} of {total:,} answers; the others were too long for it, or "
            "did not fit the schema. Do the same again to ask for those."
        )
    output.show(f"The judge gave all {total:,} answers.")


@app.command("set-aside")
def set_aside(
    context: typer.Context, name: str, evaluator: str, reason: Reason, project: ProjectOption = None
) -> None:
    """Leave out the work of someone who left, or who learned which side is which."""
    from pipeline.cli import output
    from pipeline.jobs.studies import closing

    closing.set_aside(open_view(context, project).project, name, evaluator, reason)
    output.show(f"The work of {evaluator} stays in the record, and is not counted.")


@app.command()
def close(
    context: typer.Context,
    name: str,
    without_second: Annotated[
        bool, typer.Option("--without-second", help="Do without a second evaluator, on record.")
    ] = False,
    as_json: JsonOption = False,
    project: ProjectOption = None,
) -> None:
    """Close a study whose checklist holds, and show its result."""
    from pipeline.cli.outputs.studies import print_study
    from pipeline.jobs.studies.closing import close_study

    view = open_view(context, project)
    close_study(view.project, name, without_second=without_second)
    print_study(view, name, as_json)


@app.command()
def decide(
    context: typer.Context,
    name: str,
    side: Annotated[str, typer.Argument(help="A side's name, or neither.")],
    reason: Reason,
    owner: Annotated[str, typer.Option(help="Who decided. Default: your login name.")] = "",
    project: ProjectOption = None,
) -> None:
    """Record what was decided after a closed study."""
    from getpass import getuser

    from pipeline.cli import output
    from pipeline.jobs.studies import closing

    chosen = None if side.casefold() == "neither" else side
    closing.decide(open_view(context, project).project, name, chosen, reason, owner or getuser())
    output.show(f"Recorded the decision for {side}.")


@app.command()
def export(context: typer.Context, name: str, file: NewFile, project: ProjectOption = None) -> None:
    """Write the whole record as a .zip, with a readable report. An open study's stays blind."""
    from pipeline.export.studies import study_archive

    _write(file, ".zip", study_archive(open_view(context, project), name))


@app.command()
def discard(
    context: typer.Context,
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    project: ProjectOption = None,
) -> None:
    """Delete an open study, with all the work on it."""
    from pipeline.cli import output
    from pipeline.jobs.studies import closing

    if not yes:
        typer.confirm(f"Delete {name} and every evaluation in it?", abort=True, err=True)
    closing.discard(open_view(context, project).project, name)
    output.show(f"Deleted {name}.")


def _write(file: Path, suffix: str, content: bytes) -> None:
    from pipeline.cli import output
    from pipeline.saving import save_whole

    if file.suffix.lower() != suffix:
        raise ChatgaugeError(f"Cannot write {file.name}. End its name in {suffix}.")
    save_whole(file, content)
    output.show(f"Wrote {file}.")
