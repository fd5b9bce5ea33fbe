"""The commands that open the dashboard."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.options import ProjectOption, open_view
from pipeline.model.names import PROJECT_VARIABLE

DEMO_FOLDER = Path("chatgauge-demo")

PortOption = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]

# Given as flags, which neither a config file nor a variable can loosen.
_STREAMLIT_FLAGS = [
    "--server.address=127.0.0.1",
    "--server.allowedHosts=127.0.0.1",
    "--server.allowedHosts=localhost",
    "--server.fileWatcherType=none",
    "--server.showEmailPrompt=false",
    "--browser.gatherUsageStats=false",
    "--client.showErrorDetails=none",
    "--client.showErrorLinks=false",
    "--client.toolbarMode=viewer",
]


def dashboard(
    context: typer.Context,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
    project: ProjectOption = None,
) -> None:
    """Open the dashboard, on this machine only."""
    _serve(open_view(context, project).project.folder, port, no_browser)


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
        _serve(project.folder, port, no_browser)


def _serve(folder: Path, port: int | None, no_browser: bool) -> None:
    from streamlit.web.cli import main as streamlit

    os.environ[PROJECT_VARIABLE] = str(folder)
    # In a checkout, Streamlit finds the theme in the working folder.
    os.chdir(root := Path(__file__).parents[2])
    flags = [*_STREAMLIT_FLAGS, f"--server.headless={no_browser}"]
    if port:
        flags.append(f"--server.port={port}")
    with redirect_stdout(sys.stderr):
        streamlit(["run", str(root / "dashboard" / "app.py"), *flags], prog_name="streamlit")
