"""The commands about alerts and the timeline. `report alerts` lists the alerts."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from pipeline.cli.options import JsonOption, ProjectOption, open_project, open_view
from pipeline.model.errors import ChatgaugeError

app = typer.Typer()


@app.command()
def acknowledge(
    context: typer.Context,
    alert: Annotated[str, typer.Argument(help="Its id, from chatgauge report alerts.")],
    by: Annotated[str, typer.Option(metavar="NAME", help="Who accepts it.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Open it again.")] = False,
    project: ProjectOption = None,
) -> None:
    """Accept an alert's level, and take it off the Overview."""
    from pipeline.alerting.acknowledging import acknowledge as accept
    from pipeline.cli.output import show
    from pipeline.reports.alerts.wording import headline

    found = accept(open_view(context, project), alert, None if undo else by)
    show(f"{'No longer acknowledged' if undo else 'Acknowledged'}. {headline(found)}.")


@app.command()
def note(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(help="What changed.")] = None,
    day: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Default: today."),
    ] = None,
    remove: Annotated[int | None, typer.Option(metavar="NUMBER", help="Remove a note.")] = None,
    project: ProjectOption = None,
) -> None:
    """Put a note on the timeline. Trends mark it, and alerts from around then name it."""
    from pipeline.jobs.timeline_notes import add_note, remove_note

    if (text is None) == (remove is None):
        raise typer.BadParameter("Give a note's text, or --remove NUMBER.")
    opened = open_view(context, project).project
    if text is not None:
        on = day.date() if day else opened.store.day_of(datetime.now(UTC))
        print(f"Note {add_note(opened, on, text)} is on {on}.")
    elif remove is not None:
        remove_note(opened, remove)
        print(f"Removed note {remove}.")


@app.command()
def timeline(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """List what changed when: models, judges and notes."""
    from pipeline.cli.output import print_json, print_table, show
    from pipeline.reports.timeline import timeline as all_marks

    marks = all_marks(open_view(context, project))
    if as_json:
        print_json(marks)
    elif marks:
        print_table(["Day", "What", ">Note"], ((m.day, m.text, m.id or "") for m in marks))
    else:
        show('Nothing is on the timeline. Add to it with chatgauge note "WHAT CHANGED".')


@app.command()
def send_test_alert(context: typer.Context, project: ProjectOption = None) -> None:
    """Send a test message to each destination under [alerts]."""
    from pipeline.alerting.destinations import destinations

    targets = destinations(open_project(context, project).settings.alerts)
    if not targets:
        raise ChatgaugeError("There is nowhere to send to. Set url_envs under [alerts].")
    faults = []
    for target in targets:
        if why := target.send("chatgauge: a test", "Alerts will arrive here."):
            faults.append(f"Could not send to {target.name}: {why}.")
        else:
            print(f"Sent to {target.name}.")
    if faults:
        raise ChatgaugeError(" ".join(faults))
