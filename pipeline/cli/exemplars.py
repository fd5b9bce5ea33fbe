"""`chatgauge exemplars`: the rated conversations that the judge is shown."""

from typing import TYPE_CHECKING

import typer

from pipeline.cli.options import JsonOption, ProjectOption, open_view

if TYPE_CHECKING:
    from pipeline.project import Project

app = typer.Typer(
    name="exemplars",
    help="See, refresh and remove the rated conversations that the judge is shown.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command("list")
def list_(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """List the exemplars in use."""
    _show(open_view(context, project).project, as_json)


@app.command()
def refresh(context: typer.Context, project: ProjectOption = None) -> None:
    """Pick from the newest labels now. Each run does so once a week."""
    from pipeline.jobs.judging.exemplars import refresh_exemplars
    from pipeline.jobs.publish import publish

    publish(opened := open_view(context, project).project)
    refresh_exemplars(opened)
    _show(opened)


@app.command()
def remove(context: typer.Context, conversation_id: str, project: ProjectOption = None) -> None:
    """Stop showing a conversation to the judge, now and at later refreshes."""
    from pipeline.jobs.judging.exemplars import remove_exemplar

    remove_exemplar(opened := open_view(context, project).project, conversation_id)
    _show(opened)


@app.command()
def allow(context: typer.Context, conversation_id: str, project: ProjectOption = None) -> None:
    """Let a removed conversation be picked again."""
    from pipeline.jobs.judging.exemplars import allow_exemplar

    allow_exemplar(open_view(context, project).project, conversation_id)
    print("It can be picked again at the next refresh.")


def _show(project: "Project", as_json: bool = False) -> None:
    from pipeline.cli.output import print_json, print_table, show
    from pipeline.reports.exemplars import exemplar_report

    report = exemplar_report(project)
    fields = ("conversation_id", "metric", "value", "note")
    rows = [[getattr(one, f) for f in fields] for its in report.conversations for one in its]
    if as_json:
        print_json([dict(zip(fields, row, strict=True)) for row in rows])
        return
    show(report.in_words)
    if rows:
        print_table(["Conversation", "Metric", "Value", "Note"], rows)
