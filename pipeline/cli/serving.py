"""The commands that open the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.options import ProjectOption, open_view

DEMO_FOLDER = Path("chatgauge-demo")

PortOption = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
]
HostOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Default: 127.0.0.1. Another address needs login."),
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


def dashboard(
    context: typer.Context,
    host: HostOption = None,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
    project: ProjectOption = None,
) -> None:
    """Open the dashboard, for this machine only unless login is set up."""
    from pipeline.cli.hosting.launch import serve

    serve(open_view(context, project).project, host, port, not no_browser)


def demo(
    no_dashboard: Annotated[bool, typer.Option("--no-dashboard", help="Only build it.")] = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Build a project of simulated data in chatgauge-demo/, and open it."""
    from pipeline.cli.output import progress_display
    from pipeline.demo import build_demo
    from pipeline.sample.generate import Scenario

    with progress_display() as progress:
        project = build_demo(DEMO_FOLDER, Scenario(), progress)
    print(f"The demo is in {DEMO_FOLDER}/. All of its data is simulated.")
    if no_dashboard:
        print(f"Next: chatgauge dashboard --project {DEMO_FOLDER}")
    else:
        from pipeline.cli.hosting.launch import serve

        serve(project, None, port, not no_browser)
